"""The feed to a real RocketMQ, read back by Apache's Java client, and the Java example that consumes it.

Its servers take many seconds to start, so each test takes them through several chapters.
"""

import sqlite3
from contextlib import closing

import pytest

import brokers
from tests.harness import ADMIN_TOKEN, HOST, Sale, eventually, reserve_port, together
from tests.harness.feeds import Feed, settings_file
from tests.harness.servers import NameServer, RocketMqBroker, RocketMqProxy
from tests.harness.servers.java import JavaServer
from tests.harness.servers.rocketmq import PASSWORD, USER_NAME


class ExampleShop(JavaServer):
    def __init__(self, name_server, node, login):
        super().__init__("example", "example")
        self.environment |= {
            "ROCKETMQ_NAME_SERVERS": name_server.address, "ROCKETMQ_TOPIC": "wins", **login,
            "DOORBUSTER_ADMIN_TOKEN": ADMIN_TOKEN,
            "DOORBUSTER_ADMIN_URL": f"http://{HOST}:{node.admin_port.number}"}

    def command(self):
        return self._java("OrderConsumer")

    def is_ready(self):
        return (self.folder / "shop.db").exists()

    def orders(self):
        with closing(sqlite3.connect(self.folder / "shop.db")) as database:
            return list(database.execute("SELECT doorbuster_id, buyer, 'payment-' || number FROM orders"))


def feeding(start_node, url, topic, *flags):
    return Feed(start_node("--rocketmq-topic", topic, *flags, env={"DOORBUSTER_ROCKETMQ": url}), "rocketmq")


def error_of(feed):
    error = feed.await_failures(feed.service.sale())["last_error"]
    feed.service.stop()
    return error


def delivers_to(broker, topic, feed):
    """Returns the messages."""
    sale = feed.service.sale()
    sale.order().pay().expect(200)
    feed.await_no_lag()
    feed.service.stop()
    messages = broker.messages(topic)
    assert brokers.entries_of(sale, messages)[-1]["type"] == "order.paid"
    return messages


def the_type_is_the_tag_and_the_id_the_key(broker, feed, shop):
    messages, webhooks = brokers.each_sale_keeps_to_one_queue_in_order(broker, "doorbuster", feed, shop)
    assert {each["KEYS"]: (each["sale"], each["TAGS"], each["body"].encode()) for each in messages} == {
        each.id: (each.entry["sale"], each.entry["type"], each.raw) for each in webhooks}


def mistakes_are_named_without_the_secret(broker, start_node):
    feed = feeding(start_node, broker.url.replace(PASSWORD, "hush-hush"), "doorbuster", "--log-level",
                   "debug")
    assert "signature" in error_of(feed) and "hush" not in feed.service.log
    assert "answered 16" in error_of(feeding(start_node, broker.url.replace(f"{USER_NAME}:{PASSWORD}@", ""),
                                             "wins"))
    assert "topic misspelt" in error_of(feeding(start_node, broker.url, "misspelt"))


def a_namespace_and_a_filter_apply_past_a_dead_name_server(broker, start_node):
    with reserve_port() as dead:
        url = broker.url.replace("@", f"@{HOST}:{dead.getsockname()[1]},") + "/MQ_INST_1"
        feed = feeding(start_node, url, "orders", "--rocketmq-type", "order.*")
        messages = delivers_to(broker, "MQ_INST_1%orders", feed)
    assert [each["TAGS"] for each in messages] == ["order.reserved", "order.paid"]


def the_proxy_takes_both_types_of_topic(broker, start_node):
    with RocketMqProxy(broker.name_servers[0]) as proxy:
        assert proxy.listening_hosts() == {"0100007F"}
        delivers_to(broker, "proxied", feeding(start_node, proxy.url, "proxied"))
        assert "FIFO" in error_of(feeding(start_node, proxy.url, "fifo"))
        messages = delivers_to(broker, "fifo", feeding(start_node, proxy.url + "?fifo=true", "fifo"))
        assert all(each["__SHARDINGKEY"] == each["sale"] for each in messages)


def the_example_makes_one_order_however_often_it_hears(broker, start_node, **login):
    feed = feeding(start_node, broker.url, "wins")
    purged, sale = feed.service.sale(), feed.service.sale(stock=10)
    purged.order("gone").cancel().expect(200)
    purged.settle()
    together(sale.order, range(10))
    feed.await_no_lag()
    purged.purge().expect(200)
    feed.command("replay", sale, {"from": 1}).expect(200)
    feed.await_no_lag()
    with ExampleShop(broker.name_servers[0], feed.service, login) as shop:
        eventually(lambda: shop.require_alive() or shop.log.count(": paid") == 20,
                   "each win to be heard twice")
        eventually(lambda: ": refused" in shop.log, "the purged sale's win to be passed over")
        assert sorted(order for order in shop.orders() if order[1] != "gone") == sorted(
            (order["id"], order["buyer"], payment["ref"]) for order in sale.orders()
            for payment in order["payments"])
    sale.expect_counts(sold=10)
    feed.service.stop()


@pytest.mark.broker
def test_a_brokers_life(start_node, shop, tmp_path):
    with NameServer() as name_server, RocketMqBroker([name_server]) as broker:
        broker.create_topics("doorbuster", "MQ_INST_1%orders", "proxied", "fifo", "wins")
        node = start_node(env=settings_file(tmp_path, shop) | {"DOORBUSTER_ROCKETMQ": broker.url})
        feed = Feed(node, "rocketmq")
        the_type_is_the_tag_and_the_id_the_key(broker, feed, shop)
        brokers.a_replay_repeats_the_events_and_one_too_large_is_abridged(broker, "doorbuster", feed)
        mistakes_are_named_without_the_secret(broker, start_node)
        a_namespace_and_a_filter_apply_past_a_dead_name_server(broker, start_node)
        the_proxy_takes_both_types_of_topic(broker, start_node)
        the_example_makes_one_order_however_often_it_hears(
            broker, start_node, ROCKETMQ_ACCESS_KEY=USER_NAME, ROCKETMQ_SECRET=PASSWORD)
        brokers.a_broker_killed_in_mid_stream_loses_nothing(broker, "doorbuster", feed)
        assert feed.show()["kind"] == "rocketmq" and PASSWORD not in f"{feed.show()} {node.log}"
        brokers.a_broker_that_hangs_does_not_keep_the_node(broker, feed)


def a_sale_waits_for_its_broker_and_new_ones_do_not(second, feed):
    """Returns a sale that waits."""
    sales = [feed.service.sale(id=f"sale-{n}", stock=9) for n in range(12)]
    feed.await_no_lag()
    second.kill()
    for sale in sales:
        sale.order()

    def waiting():
        lagging = feed.show()["sales"]
        return all("no master" in (each["last_error"] or "") for each in lagging) and lagging

    stuck = {each["sale"] for each in eventually(waiting, "the route to lose the broker")}
    assert len(stuck) < len(sales)
    for n in range(12):
        feed.service.sale(id=f"new-{n}")
    eventually(lambda: {each["sale"] for each in feed.show()["sales"]} == stuck,
               "the new sales to be delivered")
    return next(sale for sale in sales if sale.id in stuck)


def an_ordered_topic_keeps_the_sale_waiting_through_a_restart(first, feed, sale):
    first.order_topic("doorbuster", "broker-a:4;broker-b:4")
    feed.service.restart()
    feed.command("retry", sale).expect(200)
    assert "broker-b" in feed.await_failures(sale)["last_error"]
    assert brokers.entries_of(sale, first.messages("doorbuster")) == []


@pytest.mark.broker
def test_routes_that_change(start_node):
    with (NameServer(is_binary=True) as name_server,
          RocketMqBroker([name_server], autoCreateTopicEnable="true",
                         authenticationEnabled="false") as first):
        # No ACL, and a topic that is made on first use.
        the_example_makes_one_order_however_often_it_hears(first, start_node)
        with RocketMqBroker([name_server], "broker-b") as second:
            for broker in first, second:
                broker.create_topics("doorbuster")
            feed = feeding(start_node, first.url, "doorbuster")
            sale = a_sale_waits_for_its_broker_and_new_ones_do_not(second, feed)
            an_ordered_topic_keeps_the_sale_waiting_through_a_restart(first, feed, sale)

            second.start()
            for lagging in feed.show()["sales"]:
                feed.command("retry", Sale(feed.service, lagging["sale"])).expect(200)
            feed.await_no_lag()
