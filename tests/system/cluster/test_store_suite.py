"""The C++ tests of the store and the engine, which use SQLite unless they are given a database."""

import os
import re
import subprocess

import pytest

pytestmark = pytest.mark.store_suite


def test_the_store_suite_passes(program, database):
    suite = program.binary.with_name("engine_tests")
    assert suite.is_file(), f"{suite} is missing: build it, or pass -m 'not store_suite'"
    done = subprocess.run([suite, "--gtest_brief=1"], cwd=program.cwd, timeout=900,
                          env=os.environ | {"DOORBUSTER_TEST_DATABASE": database.url()},
                          stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, errors="replace")
    assert done.returncode == 0, done.stdout[-8000:]
    assert not re.search("Sanitizer|runtime error:", done.stdout), done.stdout[-8000:]
    assert database.sql("SELECT COUNT(*) FROM doorbuster_ledger") != [(0,)], "it used another database"
