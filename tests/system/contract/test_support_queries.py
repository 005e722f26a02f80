"""What support staff look up: a buyer's orders, an order's history, and the refunds that are due."""

import uuid
from urllib.parse import urlencode

import pytest


@pytest.fixture
def buyer():
    """An id that no other test has used, with characters that SQL and URLs treat specially."""
    return f"Ann_% '李' &{uuid.uuid4().hex}"


def search(service, **query):
    return service.admin("GET", "/orders?" + urlencode(query))


def find(service, **query):
    """The orders of every page."""
    page = search(service, **query).expect(200)
    assert len(page["orders"]) <= query.get("limit", 100)
    return page["orders"] + (find(service, **query | {"after": page["next"]}) if page["next"] else [])


def ids(orders):
    return [order["id"] for order in orders]


def test_a_buyers_orders_are_found_across_sales_newest_sale_first(service, buyer):
    settled, purged, running = (service.sale(stock=9) for _ in range(3))
    old, gone, new = (sale.order(buyer) for sale in (settled, purged, running))
    for sale, order in (settled, old), (purged, gone):
        order.pay().expect(200)
        sale.settle()
    purged.admin("DELETE").expect(200)
    for lookalike in buyer.lower(), buyer + " ", buyer.replace("_%", "ab"):
        running.order(lookalike)

    assert find(service, buyer=buyer) == [new.show().body, old.show().body]
    assert find(service, buyer=buyer + "?") == []
    gone.admin("GET", "/history").expect(410, "purged")


def test_pages_of_a_search_miss_and_repeat_nothing(service, buyer):
    sales = [service.sale(stock=3, limit_per_buyer=3) for _ in range(2)]
    orders = [sale.order(buyer) for sale in sales for _ in range(3)]
    everything = ids(find(service, buyer=buyer))
    assert sorted(everything) == sorted(ids(orders))
    for limit in 1, 2, 3:
        assert ids(find(service, buyer=buyer, limit=limit)) == everything


def test_a_refund_is_listed_until_it_is_made(service, buyer):
    sale = service.sale(stock=9, limit_per_buyer=9)
    twice, cancelled, innocent = (sale.order(buyer) for _ in range(3))
    cancelled.cancel().expect(200)
    for order, ref in (twice, "first"), (twice, "second"), (cancelled, "late"), (innocent, "refund_due"):
        order.pay(ref).expect(200)

    def due(**query):
        orders = find(service, refund_due="true", **query)
        return {order["id"] for order in orders if order["sale"] == sale.id}

    assert due() == due(buyer=buyer) == {twice["id"], cancelled["id"]}
    assert due(buyer="somebody else") == set()
    twice.refund("second").expect(200)
    assert due() == {cancelled["id"]}


def test_a_bad_search_names_its_fault(service):
    search(service).expect(422, "invalid")
    search(service, refund_due="maybe").expect_invalid("refund_due")
    search(service, buyer="x" * 129).expect_invalid("buyer")
    search(service, buyer="ann", after="nonsense").expect_invalid("after")
    search(service, buyer="ann", limit=0).expect_invalid("limit")


def test_a_history_is_the_orders_part_of_the_ledger(service):
    sale = service.sale(stock=9)
    order, neighbour = sale.order("ann"), sale.order("bo")
    for reply in order.pay(), neighbour.pay(), order.pay("again"), order.refund(), order.refund(restock=True):
        reply.expect(200)

    history = order.admin("GET", "/history").expect(200)["entries"]
    assert [entry["type"] for entry in history] == [
        "order.reserved", "order.paid", "payment.refund_due", "order.refunded", "stock.changed"]
    assert history == [entry for entry in sale.ledger() if entry.get("order", {}).get("id") == order["id"]]


def test_a_guessed_id_has_no_history(service):
    real = service.sale().order()["id"]
    for guess in "NOTHING", real[:-1] + ("1" if real.endswith("0") else "0"):
        service.admin("GET", f"/orders/{guess}/history").expect(404, "not_found")


def test_an_encoded_slash_in_an_id_leads_to_no_other_route(service):
    order = service.sale().order()
    service.admin("GET", f"/orders/{order['id']}%2Fhistory").expect(404, "not_found")
