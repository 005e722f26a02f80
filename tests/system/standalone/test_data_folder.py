"""The files that a node keeps, and what it makes of files that were changed behind its back."""

import json
import stat

import pytest

from tests.harness import ADMIN_TOKEN, BUYER_SECRET, eventually, together

NO_SECRETS = {"DOORBUSTER_ADMIN_TOKEN": None, "DOORBUSTER_BUYER_SECRET": None}


def contents(node):
    return {file.name: file.read_bytes() for file in node.data.iterdir()}


def test_secrets_are_made_at_the_first_start_and_kept_private(start_node):
    node, other = start_node(env=NO_SECRETS), start_node(env=NO_SECRETS)
    files = [each.data / name for each in (node, other) for name in ("admin-token", "buyer-secret")]
    secrets = [file.read_text().strip() for file in files]
    assert {stat.S_IMODE(file.stat().st_mode) for file in files} == {0o600}
    assert len(set(secrets)) == 4 and min(map(len, secrets)) >= 32

    node.restart()
    node.admin_token = secrets[0]
    node.sale().buyer(secret=secrets[1]).buy().expect(201)
    assert not any(secret in node.log for secret in secrets)


def test_secrets_that_were_given_are_not_written_down(start_node):
    node = start_node()
    node.sale().order()
    files = contents(node)
    assert not {"admin-token", "buyer-secret"} & files.keys()
    for secret in ADMIN_TOKEN, BUYER_SECRET:
        assert not any(secret.encode() in data for data in files.values())


def test_a_second_process_is_refused_and_disturbs_nothing(start_node):
    node = start_node()
    sale = node.sale()
    addresses = (node.data / "addresses.json").read_text()
    assert str(node.data) in node.fail_to_start(exits=1)
    assert (node.data / "addresses.json").read_text() == addresses
    sale.buyer().buy().expect(201)


def test_a_newer_schema_is_refused_untouched(start_node):
    node = start_node()
    node.sale().order()
    node.stop()
    with node.database() as database:
        database.execute("UPDATE doorbuster_meta SET schema_version = 9999")
    before = contents(node)["doorbuster.db"]
    complaint = node.fail_to_start(exits=1)
    assert "9999" in complaint and "newer" in complaint
    after = contents(node)
    assert after["doorbuster.db"] == before and not after.get("doorbuster.db-wal")


def test_a_file_that_is_no_database_is_refused_untouched(start_node):
    node = start_node()
    node.stop()
    file = node.data / "doorbuster.db"
    file.write_text("a shopping list\n" * 500)
    assert "doorbuster.db" in node.fail_to_start(exits=1)
    assert file.read_text() == "a shopping list\n" * 500


def test_a_shop_can_query_the_tables_while_the_sale_runs(start_node):
    node = start_node()
    sale = node.sale(stock=5, limit_per_buyer=2)
    order = sale.order("ann", quantity=2)
    order.pay().expect(200)
    with node.database() as database:
        database.execute("BEGIN")  # a long read
        assert database.execute("SELECT id, buyer, sku, quantity, amount, status FROM doorbuster_orders"
                                ).fetchall() == [(order["id"], "ann", "boots", 2, 500, "paid")]
        assert database.execute("SELECT sku, total, available, held, sold FROM doorbuster_stock"
                                ).fetchall() == [("boots", 5, 3, 0, 2)]
        sale.buyer("bo").buy().expect(201)


@pytest.mark.parametrize("tampering, clue", [
    ("UPDATE doorbuster_stock SET available = available + 1, total = total + 1", "boots"),
    ("UPDATE doorbuster_orders SET status = 'paid' WHERE buyer = 'bo'", "{order}"),
    ("UPDATE doorbuster_orders SET amount = 1 WHERE buyer = 'bo'", "{order}"),
    ("UPDATE doorbuster_orders SET buyer = 'eve' WHERE buyer = 'bo'", "{order}"),
    ("DELETE FROM doorbuster_orders WHERE buyer = 'bo'", "{order}"),
])
def test_the_audit_finds_tables_that_differ_from_the_ledger(start_node, tampering, clue):
    node = start_node()
    sale = node.sale(stock=5)
    orders = [sale.order(name) for name in ("ann", "bo", "cy")]
    node.stop()
    with node.database() as database:
        assert database.execute(tampering).rowcount == 1
    node.start()
    audit = sale.admin("GET", "/audit").expect(200)
    assert audit["ok"] is False
    assert clue.format(order=orders[1]["id"]) in audit["problems"][0]
    assert audit["problems"][0] in node.run("audit", exits=1).stdout
    assert json.loads(node.run("audit", sale.id, "--json", exits=1).stdout)["ok"] is False


@pytest.mark.parametrize("tampering", [
    "DELETE FROM doorbuster_ledger WHERE entries LIKE '%victim%'",
    "UPDATE doorbuster_ledger SET entries = 'nonsense' WHERE entries LIKE '%victim%'",
])
def test_a_damaged_ledger_stops_its_own_sale_only(start_node, tampering):
    node = start_node()
    damaged, sound = node.sale(stock=5), node.sale()
    for name in "ann", "victim", "cy":
        damaged.order(name)
    late = damaged.buyer("late")
    late.path()
    node.stop()
    with node.database() as database:
        assert database.execute(tampering).rowcount == 1
    node.start()
    late.buy().expect(503, "busy")
    assert damaged.admin("GET", "/audit").expect(200)["ok"] is False
    assert damaged.id in node.log and damaged.id in node.run("audit", exits=1).stdout
    assert node.admin("GET", "/sales").expect(200)["damaged"] == [damaged.id]
    assert f"{damaged.id} is damaged" in node.run("sale", "list").stderr
    sound.buyer().buy().expect(201)


def test_a_purge_leaves_no_buyers_id_in_any_file(start_node):
    node = start_node()
    sale = node.sale(stock=60)
    orders = together(lambda n: sale.order(f"forget-me-{n}@shop.example"), range(60))
    together(lambda order: order.pay().expect(200), orders)
    sale.settle()

    def files_with_ids():
        return [name for name, data in contents(node).items() if b"forget-me" in data]

    assert files_with_ids()
    sale.admin("DELETE").expect(200)
    eventually(lambda: not files_with_ids(), "the ids to be gone")
    assert "forget-me" not in node.log
