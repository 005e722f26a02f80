"""A fleet in mid-upgrade, as its older nodes see it. Edits to the tables stand in for the newer release."""

import json
import time

import pytest

from tests.harness import eventually, seconds_of

OF_THE_SALE = "(SELECT number FROM doorbuster_sales WHERE id = %s)"
LEDGER = f"UPDATE doorbuster_ledger SET {{}} WHERE sale_number = {OF_THE_SALE}"
ROW = "UPDATE doorbuster_sales SET {} WHERE id = %s"
NOVELTIES = {
    "a format": (False, LEDGER.format("format = 99")),
    "a term": (False, LEDGER.format("""entries = REPLACE(entries, '"buckets":', '"wings":2,"buckets":')""")),
    "a stage": (True, ROW.format("stage = 9")),
    "a summary's format": (True, ROW.format("""summary = CONCAT('{"format":99,', SUBSTR(summary, 2))""")),
}


def expect_too_new(node, sale):
    for reply in node.public("GET", f"/v1/sales/{sale.id}"), sale.on(node).admin("POST", "/pause"):
        assert "needs a newer doorbuster" in reply.expect(503, "busy")["detail"]
    listed = node.admin("GET", "/sales").expect(200)
    assert listed["too_new"] == [sale.id] and "damaged" not in listed.body
    assert (node.metric("doorbuster_too_new_sales"), node.metric("doorbuster_damaged_sales")) == (1, 0)
    assert f"{sale.id}: " in node.log and "needs a newer doorbuster" in node.log and "damaged" not in node.log


@pytest.mark.parametrize("novelty", NOVELTIES)
def test_a_sale_that_is_too_new_is_named_and_left_alone(database, start_node, novelty):
    is_settled, change = NOVELTIES[novelty]
    node = start_node("--audit-interval-seconds", 1)
    sale, other = node.sale(), node.sale(campaign="spring")
    sale.order().pay().expect(200)
    if is_settled:
        sale.settle()
    node.stop()
    database.sql(change, sale.id)
    before = database.contents()
    node.start()
    eventually(lambda: node.metric("doorbuster_too_new_sales"), "the node to meet the sale")
    expect_too_new(node, sale)
    for command in ["audit"], ["sale", "list"]:
        assert f"{sale.id} is left out, as it needs a newer doorbuster" in node.run(*command).stderr
    for command in ["audit"], ["sale", "summary", "--campaign", "spring"]:
        assert json.loads(node.run(*command, "--json").stdout)["too_new"] == [sale.id]
    assert database.contents() == before
    other.order()


def test_a_term_that_is_too_new_in_the_middle_of_a_row_is_never_taken_for_damage(database, start_node):
    node = start_node()
    sale = node.sale()
    sale.order()
    sale.patch(title="Renamed").expect(200)
    node.stop()
    *_, (seq, parent, order), (_, _, change) = database.sql(
        "SELECT first_seq, parent, entries FROM doorbuster_ledger ORDER BY last_seq")
    both = order.rstrip("\n") + "\n" + change.replace('"buckets":', '"wings":2,"buckets":')
    database.sql("DELETE FROM doorbuster_ledger WHERE first_seq = %s", seq)
    database.sql("UPDATE doorbuster_ledger SET first_seq = %s, parent = %s, entries = %s WHERE last_seq > %s",
                 seq, parent, both, seq)
    node.start()
    eventually(lambda: node.metric("doorbuster_too_new_sales"), "the node to meet the sale")
    time.sleep(2)  # long enough for it to look again
    expect_too_new(node, sale)


def test_a_running_node_lets_go_of_a_sale_when_a_newer_one_writes_to_it(database, start_node):
    old, new = start_node(), start_node()
    sale = old.sale(stock=3)
    late = sale.on(old).buyer("late")
    late.path()
    with old.frozen():
        sale.on(new).order("early")
        database.sql("UPDATE doorbuster_ledger SET format = 99 WHERE entries LIKE '%early%'")
    late.buy().expect(503, "busy")
    expect_too_new(old, sale)
    sale.on(new).order()
    assert sale.on(new).counts() == (1, 2, 0)


def test_a_node_serves_beside_an_additive_migration_that_it_does_not_know(database, start_node):
    node = start_node()
    sale = node.sale(stock=2)
    database.sql("CREATE TABLE IF NOT EXISTS doorbuster_migrations (version bigint NOT NULL PRIMARY KEY)")
    database.sql("CREATE TABLE doorbuster_wings (number bigint NOT NULL PRIMARY KEY)")
    database.sql("INSERT INTO doorbuster_migrations (version) VALUES (99)")
    sale.order()
    node.restart()
    sale.order("bo")
    sale.expect_counts(held=2)


def test_stored_terms_load_though_the_api_would_refuse_them(database, start_node):
    node = start_node()
    sale = node.sale(hold_seconds=777)
    sale.patch(hold_seconds=10**8).expect(422, "invalid")
    node.stop()
    database.sql(LEDGER.format(f"entries = REPLACE(entries, ':777,', ':{10**8},')"), sale.id)
    node.start()
    order = sale.order()
    assert round(seconds_of(order["expires_at"]) - seconds_of(order["created_at"])) == 10**8
