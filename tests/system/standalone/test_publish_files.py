"""How published files are written: their order, their form, the purge hook, and a folder that fails."""

import gzip
import json
import stat
from pathlib import Path

import pytest

from support import Page, Watcher
from tests.harness import eventually, from_now, seconds_of

ORDER = ["sale.json", "index.html", "state.json"]


@pytest.fixture
def start_publisher(start_node, published, tmp_path):
    """start_publisher(hook) takes the hook's shell script, which runs in `tmp_path`."""
    def start_publisher(hook=None):
        script = tmp_path / "purge hook"
        script.write_text(f"cd '{tmp_path}'\n{hook}\n")
        return start_node("--publish-dir", published.folder,
                          env={"DOORBUSTER_PURGE_HOOK": hook and f"sh '{script}'"})

    return start_publisher


def await_text(file, wanted):
    return eventually(lambda: file.exists() and wanted in (text := file.read_text()) and text, wanted)


def placed(watcher):
    """The files that were put in place, none of which may have been seen half written or missing."""
    events = watcher.events()
    renamed = [path for kind, path in events if kind == "renamed"]
    assert [kind for kind, path in events if path in renamed] == ["renamed"] * len(renamed)
    return renamed


def test_files_appear_whole_and_each_after_those_it_needs(start_node, published):
    node = start_node()
    sale = node.sale(starts_at=from_now(3600))
    assets = (published.folder / Page(sale.page().body).assets[0].lstrip("/")).parent
    folders = [assets, published.of(sale)]
    for folder in folders:
        folder.mkdir(parents=True, exist_ok=True)
    with Watcher(*folders) as watcher:
        node.restart({"DOORBUSTER_PUBLISH_DIR": published.folder})
        published.await_state(sale)
        files = placed(watcher)
    assert sorted(files[:-3]) == sorted(assets.rglob("*.*"))
    assert [file.name for file in files[-3:]] == ORDER
    assert sorted(file.name for file in published.of(sale).iterdir()) == sorted(ORDER)


def test_only_what_changed_is_written_again(start_publisher, published):
    node = start_publisher()
    sale = node.sale(stock=5, starts_at=from_now(3600))
    published.await_state(sale)
    with Watcher(published.of(sale), published.folder / "assets/v1") as watcher:
        sale.command("start").expect(200)
        published.await_state(sale, phase="open")
        for n in range(5):
            sale.order(n)
        published.await_state(sale, items={"boots": "all_held"})
        assert [file.name for file in placed(watcher)] == ["state.json"] * 2


def test_a_web_server_can_read_everything_whatever_the_umask(start_node, published):
    node = start_node()
    sale = node.sale()
    node.stop()
    node.start({"DOORBUSTER_PUBLISH_DIR": published.folder}, under=["sh", "-c", 'umask 077; exec "$@"', "sh"])
    published.await_state(sale, phase="open")
    for path in published.folder, *published.folder.rglob("*"):
        assert stat.S_IMODE(path.stat().st_mode) == (0o755 if path.is_dir() else 0o644), path


def test_the_assets_and_their_cache_rules_are_the_nodes_own(start_publisher, published):
    node = start_publisher()
    published.await_state(node.sale())
    files = [file for file in published.folder.glob("assets/*/**/*.*") if file.suffix != ".gz"]
    assert len({file.relative_to(published.folder).parts[1] for file in files}) == 2
    rules = (published.folder / "_headers").read_text()
    for file in files:
        served = node.public("GET", f"/{file.relative_to(published.folder)}").expect(200)
        assert file.read_bytes() == gzip.decompress(Path(f"{file}.gz").read_bytes()) == served.raw
        assert f"Cache-Control: {served.headers['Cache-Control']}\n" in rules
    assert "Cache-Control: public, max-age=1\n" in rules


def test_the_signal_keeps_each_sales_jitter_and_never_comes_early(start_publisher, published):
    node = start_publisher()
    starts_at = from_now(1)
    for sale in [node.sale(starts_at=starts_at, start_jitter_seconds=1) for _ in range(6)]:
        published.await_state(sale, phase="open")
        sale.buyer().ask_path().expect(200)
        written_at = (published.of(sale) / "state.json").stat().st_mtime + 0.02  # a file's clock is coarse
        assert written_at >= seconds_of(sale.show()["opened_at"]) >= seconds_of(starts_at)


@pytest.mark.threaded
def test_the_hook_is_told_the_changed_paths_once_they_are_in_place(start_publisher, published, tmp_path):
    node = start_publisher('env > env; echo "$* $(cat public/s/*/state.json)" >> calls')
    sale = node.sale(starts_at=from_now(3600))
    first_paths = await_text(tmp_path / "calls", f"/s/{sale.id}/state.json").split()
    assert {f"/s/{sale.id}/{name}" for name in ORDER} <= set(first_paths)

    sale.command("start").expect(200)

    *paths, state = await_text(tmp_path / "calls", '"open"').splitlines()[-1].split()
    assert (paths, json.loads(state)["phase"]) == ([f"/s/{sale.id}/state.json"], "open")
    environment = (tmp_path / "env").read_text()
    assert "PATH=" in environment and "DOORBUSTER_" not in environment
    assert node.metric("doorbuster_purge_hook_failures_total") == 0


def test_a_hook_that_fails_is_counted_and_logged(start_publisher, published):
    node = start_publisher("exit 7")
    published.await_state(node.sale(), phase="open")
    eventually(lambda: node.metric("doorbuster_purge_hook_failures_total"), "the failure to be counted")
    eventually(lambda: "hook" in node.log, "the failure to be logged")


def test_a_hook_that_hangs_holds_up_no_signal_and_is_killed(start_publisher, published, tmp_path):
    node = start_publisher('[ -e hung ] || { sleep 50 & echo "$! hangs" > hung; wait; }\n'
                           'echo "$*" >> calls')
    sale = node.sale(starts_at=from_now(3600))
    child = Path("/proc", await_text(tmp_path / "hung", "hangs").split()[0], "cmdline")
    sale.command("start").expect(200)
    published.await_state(sale, phase="open")
    assert node.metric("doorbuster_purge_hook_failures_total") == 0

    await_text(tmp_path / "calls", f"/s/{sale.id}/state.json")
    assert node.metric("doorbuster_purge_hook_failures_total") == 1
    assert not child.exists() or not child.read_bytes(), "the hook's child lives on"


def test_a_folder_that_cannot_be_written_holds_up_no_sale_and_is_caught_up(start_publisher, published):
    node = start_publisher()
    sale = node.sale(visible_from=from_now(3600))
    published.of(sale).parent.mkdir(parents=True, exist_ok=True)
    published.of(sale).touch()  # a file in the folder's place stops root too
    sale.patch(visible_from=None).expect(200)
    eventually(lambda: node.metric("doorbuster_publish_failures_total"), "the failure to be counted")
    eventually(lambda: str(published.of(sale)) in node.log, "the failure to be logged")
    sale.order()
    published.await_state(node.sale(), phase="open")

    published.of(sale).unlink()
    published.await_state(sale, phase="open", items={"boots": "all_held"})


def test_a_publish_folder_that_cannot_be_made_is_named_at_the_start(start_node, tmp_path):
    node = start_node()
    node.stop()
    (tmp_path / "file").touch()
    node.env["DOORBUSTER_PUBLISH_DIR"] = tmp_path / "file/public"
    assert str(tmp_path / "file") in node.fail_to_start(exits=1)


def test_a_finished_sales_page_follows_the_public_url_even_to_a_shorter_one(start_node, published):
    node = start_node("--publish-dir", published.folder,
                      env={"DOORBUSTER_PUBLIC_URL": "https://api.shop.example:8443"})
    sale = node.sale()
    sale.settle()
    published.await_state(sale, phase="ended")
    node.restart({"DOORBUSTER_PUBLIC_URL": "https://api.shop.example"})
    await_text(published.of(sale) / "index.html", 'data-api="https://api.shop.example"')
