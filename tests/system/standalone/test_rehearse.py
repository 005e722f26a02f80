"""`doorbuster rehearse`, against a sound node and against a proxy that lies to buyers."""

import http.client
import json
import re
import signal
import subprocess
from contextlib import closing
from http.server import BaseHTTPRequestHandler

import pytest

from tests.harness import ADMIN_TOKEN, BUYER_SECRET, HOST, Sale, eventually, in_background, reserve_port
from tests.harness.feeds import Feed, listening_receiver, settings_file
from tests.harness.serving import serving

BUYERS, STOCK = 120, 30


def rehearse(node, report, *flags, exits=0):
    """Returns the JSON result, and the progress."""
    done = node.run("rehearse", "--buyers", BUYERS, "--stock", STOCK, "--seconds", 1, "--connections", 4,
                    "--seed", 1, "--report", report, "--json", *flags, exits=exits)
    return json.loads(done.stdout), done.stderr


def proxy_to(port, retell):
    """Serves what `retell(status, body)` makes of each reply that is an order or a refusal."""
    class Handler(BaseHTTPRequestHandler):
        protocol_version, disable_nagle_algorithm = "HTTP/1.1", True

        def forward(self):
            sent = self.rfile.read(int(self.headers.get("Content-Length", 0)))
            with closing(http.client.HTTPConnection(port.host, port.number)) as upstream:
                upstream.request(self.command, self.path, sent, dict(self.headers))
                reply = upstream.getresponse()
                status, body = retell(reply.status, json.load(reply))
            content = json.dumps(body).encode()
            self.send_response(status)
            self.send_header("Content-Length", len(content))
            self.end_headers()
            self.wfile.write(content)

        do_GET = do_POST = forward

        def log_message(self, *arguments):
            pass

    return serving(Handler)


@pytest.mark.threaded
def test_a_sound_node_passes_and_is_left_as_it_was(start_node, tmp_path):
    with listening_receiver() as shop:
        node = start_node(env=settings_file(tmp_path, shop))
        running = in_background(rehearse, node, tmp_path / "report.html")
        [shown] = eventually(lambda: node.admin("GET", "/sales")["sales"], "the rehearsal's sale")
        sale = Sale(node, shown["id"])
        assert shown["rehearsal"] and sale.id.startswith("rehearsal-")
        for reply in node.public("GET", sale.url), sale.page(), sale.buyer().ask_path():
            reply.expect(404)
        result, progress = running.result()
        assert (shop.deliveries, Feed(node).show()["lag"]) == ([], 0)

    assert result.items() >= {"sale": sale.id, "ok": True, "problems": [], "buyers": BUYERS, "unanswered": 0,
                              "report": str(tmp_path / "report.html")}.items()
    assert result["won"] + result["refused"] == BUYERS
    assert 0 < result["paid"] <= STOCK <= result["won"] and 0 < result["p50_ms"] <= result["p99_ms"]
    assert result["won"] == node.metric("doorbuster_entries_total", type="order.reserved")
    assert result["paid"] == node.metric("doorbuster_entries_total", type="order.paid")
    assert node.metric("doorbuster_entries_total", type="order.expired") > 0, "some buyers never pay"
    assert node.metric("doorbuster_entries_total", type="payment.refund_due") == 0, "it sets off no alert"
    assert progress.strip() and sale.show()["purged_at"]

    report = (tmp_path / "report.html").read_text()
    assert sale.id in report and "<svg" in report
    assert not re.search(r"<script|<link|\bsrc=", report), "the report is one file"


@pytest.mark.parametrize("flags, entry_type", [
    (["--draw"], "draw.lost"), (["--waiting-list", 20], "waiter.joined"),
    (["--draw", "--waiting-list", 20], "draw.lost"),
    (["--lines", 3, "--holds-per-second", 15], "waiter.joined"),
    (["--draw", "--holds-per-second", 15], "draw.lost"),
], ids=["draw", "waiting list", "both", "paced baskets", "paced draw"])
def test_it_rehearses_other_ways_of_selling(start_node, tmp_path, flags, entry_type):
    node = start_node()
    result, _ = rehearse(node, tmp_path / "report.html", *flags)
    assert result["ok"] and result["unanswered"] == 0
    assert result["won"] == node.metric("doorbuster_entries_total", type="order.reserved")
    assert node.metric("doorbuster_entries_total", type=entry_type) > 0
    if "--waiting-list" in flags:
        assert result["won"] > STOCK, "units that return are offered to those who wait"


def hide_wins(status, body):
    if status == 201 or body.get("status") == "won":
        return 409, {"code": "sold_out", "detail": "sold out", "may_return": False}
    return status, body


def misname_orders(status, body):
    return status, body | {"id": body["id"][:-6] + "<b>NOT"} if status == 201 else body


def turn_everyone_away(status, body):
    return (409, {"code": "ended", "detail": "the sale has ended"}) if "path" in body else (status, body)


@pytest.mark.parametrize("lie", [hide_wins, misname_orders, turn_everyone_away])
def test_a_proxy_that_lies_to_buyers_fails_it(node, tmp_path, lie):
    with proxy_to(node.buyer_port, lie) as url:
        result, _ = rehearse(node, tmp_path / "report.html", "--url", url, exits=1)
    assert result["ok"] is False and result["problems"]
    assert "<b>NOT" not in (tmp_path / "report.html").read_text()
    assert Sale(node, result["sale"]).show()["purged_at"]


def test_a_buyers_port_out_of_reach_fails_it_and_leaves_no_sale_open(start_node, tmp_path):
    node = start_node()
    with reserve_port() as deaf:
        address = f"{HOST}:{deaf.getsockname()[1]}"
        done = node.run("rehearse", "--url", f"http://{address}", "--buyers", 5, "--seconds", 1,
                        "--report", tmp_path / "report.html", exits=1)
    assert address in done.stdout + done.stderr
    assert all(sale["phase"] == "ended" for sale in node.admin("GET", "/sales")["sales"])


def test_ctrl_c_still_clears_the_sale_away(start_node, tmp_path):
    node = start_node()
    command = [node.program.binary, "rehearse", "--seconds", "30", "--data", node.data]
    secrets = {"DOORBUSTER_ADMIN_TOKEN": ADMIN_TOKEN, "DOORBUSTER_BUYER_SECRET": BUYER_SECRET}
    with subprocess.Popen(command, cwd=tmp_path, env=secrets, stderr=subprocess.PIPE) as rehearsal:
        assert b"buyers" in rehearsal.stderr.readline(), "its progress"
        rehearsal.send_signal(signal.SIGINT)
        assert b"interrupted" in rehearsal.stderr.read()
    assert rehearsal.returncode == 1
    [sale] = node.admin("GET", "/sales")["sales"]
    assert sale["purged_at"]


@pytest.mark.parametrize("flag, value", [
    ("--buyers", 0), ("--buyers", 1_000_001), ("--seconds", 0), ("--seconds", 601), ("--stock", 0),
    ("--connections", 0), ("--url", "not a url"),
])
def test_a_rehearsal_is_bounded(node, flag, value):
    assert flag in node.run("rehearse", flag, value, exits=2).stderr
