"""examples/run-sample.sh, which is what `./dev run` runs."""

import os
import re
import signal
import socket
import subprocess
from contextlib import contextmanager, suppress
from urllib.parse import urlsplit

import pytest

from support.storefront import Storefront, heading, visit
from tests.harness import HOST, PATIENCE_SECONDS, REPOSITORY, eventually

FREE_PORTS = ["--listen", f"{HOST}:0", "--admin-listen", f"{HOST}:0"]
ENVIRONMENT = {"PATH": os.environ["PATH"], "SHOP_PORT": "0", "OPENS_IN_SECONDS": "2"}


class Sample:
    """One run of the script, in a folder that stands for a clone."""

    def __init__(self, process, output):
        self.process, self._output = process, output

    @property
    def output(self):
        return self._output.read_text()

    def printed(self, label):
        eventually(lambda: "Ctrl-C" in self.output or self.process.poll() is not None, "the addresses")
        assert label in self.output
        return re.search(rf"{label} +(.*)", self.output)[1]

    def await_exit(self):
        """Returns its exit code, and checks that it left no process behind."""
        code = self.process.wait(PATIENCE_SECONDS)
        with pytest.raises(ProcessLookupError):
            os.killpg(self.process.pid, 0)
        return code


@pytest.fixture
def clone(program, tmp_path):
    folder = tmp_path / "my clone"
    (folder / "build/release").mkdir(parents=True)
    (folder / "build/release/doorbuster").symlink_to(program.binary)
    return folder


@contextmanager
def running_sample(clone, *flags, **env):
    command = [REPOSITORY / "examples/run-sample.sh", "build/release/doorbuster", *flags]
    with (clone / "output").open("w") as output:
        process = subprocess.Popen(command, cwd=clone, env=ENVIRONMENT | env, stdin=subprocess.DEVNULL,
                                   stdout=output, stderr=output, start_new_session=True)
    try:
        yield Sample(process, clone / "output")
    finally:
        with suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGKILL)
        process.wait()


def shell(clone, script):
    return subprocess.check_output(["bash", "-e", "-c", script], cwd=clone, env=ENVIRONMENT, text=True,
                                   timeout=PATIENCE_SECONDS)


def test_the_readmes_walk_ends_in_a_shipment_on_every_run(clone, code_block):
    walk = code_block("README.md", "sh", "/path")
    for sale_id, stop in ("sample", signal.SIGINT), ("sample-2", signal.SIGTERM):
        with running_sample(clone, *FREE_PORTS) as sample:
            page = urlsplit(sample.printed("Sale's page"))
            assert page.path == f"/s/{sale_id}"
            for label in "Campaign", "Sale's page", "Example shop", "Console":
                visit(sample.printed(label)).expect(200)
            token = shell(clone, sample.printed("Admin token")).strip()
            sale = visit(f"{sample.printed('Console')}admin/v1/sales/{sale_id}",
                         headers={"Authorization": f"Bearer {token}"}).expect(200)
            assert sale["guests"]
            for link in "image_url", "logo_url":
                visit(sale[link]).expect(200)
            assert heading(visit(sale["login_url"])) == "Sign in"

            campaign = sample.printed("Campaign").replace("/c/", "/v1/campaigns/")
            slots = visit(campaign).expect(200)["sales"]
            assert [slot["phase"] for slot in slots] == ["open", "scheduled", "scheduled", "scheduled"]
            assert all(product["taken_percent"] for product in slots[0]["products"])
            for slot in slots:
                assert slot["title"] in visit(slot["login_url"]).expect(200).body
                for shown in slot, *slot["products"]:
                    visit(shown["image_url"]).expect(200)

            assert re.search(r"status +paid", shell(clone, walk.replace("127.0.0.1:8080", page.netloc)))
            if sale_id == "sample":  # later, the walk's key replays this order
                Storefront(sample.printed("Example shop").rstrip("/")).await_journal("order.paid", "buyer-1")
            os.killpg(sample.process.pid, stop)
            assert sample.await_exit() == 0, sample.output


def test_a_port_that_is_taken_is_explained(clone):
    with socket.create_server((HOST, 0)) as squatter:
        port = str(squatter.getsockname()[1])
        with running_sample(clone, *FREE_PORTS, SHOP_PORT=port) as sample:
            assert sample.await_exit() == 1 and "SHOP_PORT" in sample.output
        with running_sample(clone, "--listen", f"{HOST}:{port}", "--admin-listen", f"{HOST}:0") as sample:
            assert sample.await_exit() == 1 and "--listen" in sample.output


def test_a_run_after_an_interrupted_one_takes_new_ids(clone, start_node):
    node = start_node()
    node.sale(id="festival-home")
    node.stop()
    with running_sample(clone, *FREE_PORTS, "--data", node.data) as sample:
        assert sample.printed("Campaign").endswith("/c/festival-2")


def test_a_secret_that_the_shop_would_not_find_is_explained(clone):
    (clone / "mine.toml").write_text(f'admin_token = "{"a" * 32}"\n')
    with running_sample(clone, *FREE_PORTS, "--config", "mine.toml") as sample:
        sample.printed("Console")
        assert "it needs DOORBUSTER_ADMIN_TOKEN" in sample.output
