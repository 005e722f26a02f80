"""Faults that are loaded into a node through its environment."""

import os
from contextlib import contextmanager
from pathlib import Path


class Disk:
    def __init__(self, shim, control):
        assert shim.is_file(), f"{shim} is missing: the build makes it"
        self._control = control
        self.env = {"LD_PRELOAD": shim, "FAILING_DISK_CONTROL": control,
                    "ASAN_OPTIONS": os.environ.get("ASAN_OPTIONS", "") + ":verify_asan_link_order=0"}

    @contextmanager
    def failing(self, how):
        """`full` fails writes, `sync` fails syncs, and `stall` blocks syncs until the `with` ends."""
        self._control.write_text(how)
        try:
            yield
        finally:
            self._control.unlink()


def clock_moved(seconds):
    """An environment whose wall clock is this far ahead. Mark the test `preload`."""
    library = next(Path("/usr/lib").glob("*/faketime/libfaketimeMT.so.1"), None)
    assert library, "libfaketime is missing"
    return {"LD_PRELOAD": library, "FAKETIME": f"{seconds:+d}",
            "FAKETIME_DONT_FAKE_MONOTONIC": 1}
