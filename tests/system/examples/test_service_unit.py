"""A node and a purge hook written in Node, under the seccomp filters of deploy/package/doorbuster.service."""

import json
import sys
from http.server import BaseHTTPRequestHandler

import pytest

from support.whole_sale import run_whole_sale
from tests.harness import REPOSITORY, Node, eventually
from tests.harness.serving import serving

UNIT = (REPOSITORY / "deploy/package/doorbuster.service").read_text()
# fetch needs WebAssembly, so --jitless would be no way out.
HOOK = """import os from "node:os";
os.networkInterfaces();
const [cdn, ...paths] = process.argv.slice(2);
await fetch(cdn, {method: "POST", body: JSON.stringify(paths)});"""


@pytest.fixture
def purged():
    return []


@pytest.fixture
def start_under(program, tmp_path, purged):
    class Cdn(BaseHTTPRequestHandler):
        def do_POST(self):
            purged.extend(json.loads(self.rfile.read(int(self.headers["Content-Length"]))))
            self.send_response(204)
            self.end_headers()

    def start_under(unit):
        (tmp_path / "unit").write_text(unit)
        node.start(under=[sys.executable, "-P", str(REPOSITORY / "tests/harness/as_unit.py"),
                          str(tmp_path / "unit")])
        return node

    (tmp_path / "hook.mjs").write_text(HOOK)
    with serving(Cdn) as cdn:
        node = Node(program, tmp_path, ["--publish-dir", tmp_path / "public",
                                        "--purge-hook", f"ulimit -c 0; node '{tmp_path}/hook.mjs' {cdn}"])
        yield start_under
        node.close()


def test_a_sale_runs_and_its_hook_calls_the_cdn(start_under, purged):
    node = start_under(UNIT)
    sale = run_whole_sale(node)
    eventually(lambda: f"/s/{sale.id}/state.json" in purged, "the hook's call")
    assert node.metric("doorbuster_purge_hook_failures_total") == 0


@pytest.mark.parametrize("edit", [("[Service]", "[Service]\nMemoryDenyWriteExecute=yes"),
                                  (" AF_NETLINK", "")])
def test_a_stricter_unit_would_break_that_hook(start_under, purged, edit):
    node = start_under(UNIT.replace(*edit))
    node.sale().order()
    eventually(lambda: node.metric("doorbuster_purge_hook_failures_total"), "the hook to fail")
    assert purged == []
