"""`doorbuster deny`."""

import json


def listed(node):
    return json.loads(node.run("deny", "list", "--json").stdout)["denied"]


def test_the_operator_denies_lists_and_allows(start_node):
    node = start_node()
    sale = node.sale()
    ann = sale.buyer("ann")

    node.run("deny", "add", "--buyer", "a&b,c 机", "--buyer", "bo", "--address", "127.0.7.0/24",
             "--note", "scripted")

    sale.buyer("a&b,c 机").ask_path().expect(403, "not_eligible")
    ann.call("POST", sale.url + "/path", source="127.0.7.1").expect(403, "not_eligible")
    ann.call("POST", sale.url + "/path", headers={"X-Forwarded-For": "127.0.7.1"}).expect(200)
    table = node.run("deny", "list").stdout
    assert all(text in table for text in ("a&b,c 机", "127.0.7.0/24", "scripted"))

    node.run("deny", "remove", "--buyer", "a&b,c 机", "--address", "127.0.7.0/24")

    assert [each["buyer"] for each in listed(node)] == ["bo"]
    ann.call("POST", sale.url + "/path", source="127.0.7.1").expect(200)


def test_a_long_list_is_shown_whole(start_node):
    node = start_node()
    for batch in "a", "b":
        node.admin("POST", "/denied", {"buyers": [f"{batch}{n}" for n in range(600)]}).expect(200)
    assert len(listed(node)) == 1200


def test_a_bad_range_is_refused(node):
    assert "address" in node.run("deny", "add", "--address", "10.0.0.0/33", exits=1).stderr
