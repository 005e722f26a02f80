"""Failovers and switchovers to a real standby."""

import socket
import time

import pytest

from tests.harness import (HOST, MariaDbPair, PgBouncer, PostgresPair, Proxy, eventually, fresh_database,
                           in_background, until_decided)


@pytest.fixture
def synchronous():
    return False


@pytest.fixture
def pair(kind, synchronous):
    with (PostgresPair if kind == "postgres" else MariaDbPair)(synchronous) as pair:
        yield pair


@pytest.fixture
def database(pair):
    return fresh_database(pair.primary)


@pytest.fixture
def url(kind, pair, database):
    """On PostgreSQL it names both servers. On MySQL it names an address that moves with `database.server`."""
    if kind == "postgres":
        yield database.url(address=pair.address)
        return
    with Proxy(database) as moving_address:
        yield moving_address.url()


def fail_over_once_copied(pair):
    [[written]] = pair.primary.sql("SELECT pg_current_wal_flush_lsn()")
    eventually(lambda: pair.standby.sql(f"SELECT pg_last_wal_replay_lsn() >= '{written}'") == [["t"]],
               "a copy")
    pair.fail_over()


def expect_no_win_for_a_while(buyer):
    for _ in range(4):
        assert buyer.buy("k", wait=1).status in (202, 503)
        assert buyer.orders().body.get("orders", []) == []
        time.sleep(0.5)


@pytest.mark.only("postgres")
@pytest.mark.threaded
def test_an_old_primary_that_boots_again_is_never_followed(pair, url, start_node, new_node):
    node = start_node(url=url)
    sale = node.sale()
    fail_over_once_copied(pair)
    order = sale.buyer("ann").buy_until_decided("k").expect(201)
    pair.standby.start()  # it takes writes, comes first in the URL, and has the unit free

    pair.primary.sql("SELECT pg_terminate_backend(pid) FROM pg_stat_activity "
                     "WHERE application_name = 'doorbuster'")
    newcomer = start_node(url=url)
    for each in node, newcomer:
        sale.on(each).buyer("bo").buy_until_decided("k").expect(409, "sold_out")
    eventually(lambda: "superseded primary and still takes writes" in node.log + newcomer.log, "the warning")

    with pair.primary.killed():
        node.await_unready()
        assert "superseded" in new_node(url=url).fail_to_start(exits=1)
        assert sale.admin("POST", "/pause").status == 503
    node.await_ready()
    listed = until_decided(lambda: sale.admin("GET", "/orders"))["orders"]
    assert [each["id"] for each in listed] == [order["id"]]


@pytest.mark.only("postgres")
def test_an_older_timeline_can_be_gone_back_to_on_purpose(pair, database, url, start_node):
    node = start_node(url=url)
    sale = node.sale()
    fail_over_once_copied(pair)
    sale.buyer("ann").buy_until_decided("k").expect(201)
    pair.standby.start()
    eventually(lambda: "superseded primary" in node.log, "the mark")
    pair.primary.kill()
    node.restart({"DOORBUSTER_DATABASE": database.url()})
    sale.order("bo")
    sale.expect_counts(held=1)


@pytest.fixture(params=["direct", "pooled"])
def one_address(request, pair, proxy):
    """A pooler keeps the node's connections open while the server behind them changes."""
    if request.param == "direct":
        yield proxy.address
        return
    with PgBouncer(pair.primary, pool_size=8, through=proxy.address) as pooler:
        yield pooler.address


@pytest.mark.only("postgres")
def test_one_address_that_leads_to_the_old_primary_is_refused(pair, database, proxy, one_address, start_node):
    node = start_node(url=database.url(address=one_address))
    sale = node.sale()
    fail_over_once_copied(pair)
    database.server = pair.primary
    sale.buyer("ann").buy_until_decided("k").expect(201)
    pair.standby.start()
    with proxy.severed():
        database.server = pair.standby
    node.await_unready()
    expect_no_win_for_a_while(sale.buyer("ann"))
    with proxy.severed():
        database.server = pair.primary
    sale.buyer("bo").buy_until_decided("k").expect(409, "sold_out")


@pytest.mark.only("postgres")
def test_a_silent_first_host_is_waited_for_once(pair, database, start_node):
    with socket.create_server((HOST, 0)) as silent:
        address = f"{HOST}:{silent.getsockname()[1]},{HOST}:{pair.primary.port}"
        began = time.monotonic()
        node = start_node(url=database.url(address=address))
        assert time.monotonic() - began < 15, "each connection waited out its 3 s"
        node.sale().order()


@pytest.mark.only("mysql")
@pytest.mark.threaded
def test_a_switchover_moves_every_connection_of_every_node(pair, database, url, start_node):
    writing, reading = start_node(url=url), start_node(url=url)
    sale = writing.sale()
    first = sale.order("ann")
    sale.on(reading).await_status("all_held")
    first.on(reading).show()

    pair.switch_over()
    reading.await_unready()  # although it has written nothing
    database.server = pair.primary

    until_decided(first.cancel).expect(200)
    sale.on(reading).await_status("available")
    second = sale.buyer("bo").buy_until_decided("k").expect(201)
    assert until_decided(lambda: reading.admin("GET", f"/orders/{second['id']}"))["status"] == "reserved"
    pay = f"/orders/{second['id']}/pay"
    until_decided(lambda: reading.admin("POST", pay, {"payment_ref": "p"})).expect(200)
    sale.expect_counts(sold=1)


@pytest.mark.parametrize("synchronous", [True])
@pytest.mark.parametrize("ending", ["standby_returns", "failover"])
def test_nothing_is_told_that_the_standby_lacks(pair, database, url, start_node, ending):
    node, other = start_node(url=url), start_node(url=url)
    sale = node.sale()
    ann, ann_elsewhere = sale.buyer("ann"), sale.on(other).buyer("ann")
    ann.path(), ann_elsewhere.path()

    pair.cut_off_standby()
    purchase = in_background(ann.buy, "k", wait=1)
    for each in node, other:
        each.await_unready()
        assert each.metric("doorbuster_ready") == 0
    assert purchase.result().status in (202, 503)
    pair.primary.restart()  # which makes a commit visible that was still waiting
    for buyer in ann, ann_elsewhere:
        expect_no_win_for_a_while(buyer)
    other.admin_port.call("GET", "/readyz").expect(503)

    if ending == "failover":
        pair.fail_over()
        database.server = pair.primary
        pair.rebuild_standby()
        sale.buyer("bo").buy_until_decided("k").expect(201)
    else:
        pair.reconnect_standby()
    ann_elsewhere.buy_until_decided("k").expect(409 if ending == "failover" else 201)
    node.await_ready()
    sale.expect_counts(held=1)


@pytest.mark.only("postgres")
@pytest.mark.parametrize("synchronous", [True])
@pytest.mark.parametrize("how", ["pg_cancel_backend", "pg_terminate_backend"])
def test_a_commit_whose_wait_is_cut_short_is_no_win(pair, database, proxy, start_proxied, start_node, how):
    node, other = start_proxied(), start_node()
    sale = node.sale()
    ann, ann_elsewhere = sale.buyer("ann"), sale.on(other).buyer("ann")
    ann_elsewhere.path()
    link, purchase = proxy.catch("^UPDATE doorbuster_stock", ann.buy, "k", wait=5)
    pair.cut_off_standby()
    link.deliver().resume()

    def is_visible():
        pair.primary.sql(f"SELECT {how}(pid) FROM pg_stat_activity WHERE wait_event = 'SyncRep'")
        return database.sql("SELECT 1 FROM doorbuster_orders")

    [(order,)] = eventually(is_visible, "the commit") and database.sql("SELECT id FROM doorbuster_orders")
    assert purchase.result().status in (202, 503)
    expect_no_win_for_a_while(ann_elsewhere)
    other.admin("GET", f"/orders/{order}").expect(503)
    pair.reconnect_standby()
    assert ann_elsewhere.buy_until_decided("k").expect(201)["id"] == order


@pytest.mark.only("postgres")
@pytest.mark.parametrize("synchronous", [True])
def test_a_sale_is_not_gone_until_the_standby_has_its_discard(pair, database, proxy, start_proxied,
                                                              start_node):
    node, other = start_proxied(), start_node()
    sale = node.sale()
    sale.on(other).show()
    link, discard = proxy.catch("^INSERT INTO doorbuster_ledger", sale.admin, "POST", "/discard")
    pair.cut_off_standby()
    link.deliver().resume()

    def is_visible():
        pair.primary.sql("SELECT pg_cancel_backend(pid) FROM pg_stat_activity WHERE wait_event = 'SyncRep'")
        return not database.sql("SELECT 1 FROM doorbuster_sales WHERE id = %s", sale.id)

    eventually(is_visible, "the commit")
    discard.result().expect(503)
    for _ in range(2):
        sale.on(other).admin("POST", "/discard").expect(503)
    pair.reconnect_standby()
    until_decided(lambda: sale.on(other).admin("POST", "/discard")).expect(404)


@pytest.mark.parametrize("synchronous", [True])
def test_a_node_warns_when_commits_stop_waiting_for_the_standby(kind, pair, start_node):
    node = start_node()
    assert "a failover can lose wins" not in node.log
    if kind == "postgres":
        pair.primary.options.remove("--synchronous-standby-names=*")
        pair.primary.restart()
    else:
        pair.primary.sql("SET GLOBAL rpl_semi_sync_master_enabled = OFF")
    eventually(lambda: "no longer waits for a standby" in node.log, "the warning")


@pytest.mark.only("mysql")
@pytest.mark.parametrize("synchronous", [True])
def test_semi_synchronous_replication_that_can_lose_wins_draws_warnings(pair, start_node):
    weak = {"timeout": "10000", "wait_point": "AFTER_COMMIT", "wait_no_slave": "OFF"}
    settings = [f"rpl_semi_sync_master_{name} = {value}" for name, value in weak.items()]
    for setting in settings:
        pair.primary.sql(f"SET GLOBAL {setting}")
    log = start_node().log
    assert [setting for setting in settings if setting not in log] == []
