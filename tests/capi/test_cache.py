"""The disk cache, as processes of the C example meet it. They run on the simulator, whose compiler can be watched."""

import os
import shutil
import stat
import subprocess
from pathlib import Path

import pytest

EXAMPLE = Path(__file__).resolve().parents[2] / "build/c/bin/segment_sums"

# It compiles once for all tests: later calls copy the first one's output.
COMPILER = """#!/usr/bin/env bash
[[ $1 == -std=* ]] || { echo "${COMPILER_VERSION-1}"; exit; }
echo >>"$COMPILER_CALLS"
[[ -e $0.so ]] && exec cp "$0.so" "${@: -1}"
c++ "$@" && cp "${@: -1}" "$0.$$" && mv "$0.$$" "$0.so"
"""


@pytest.fixture(scope="session")
def compiler(tmp_path_factory):
    path = tmp_path_factory.mktemp("a compiler; $(false)") / "c++"
    path.write_text(COMPILER)
    path.chmod(0o700)
    return path


class User:
    def __init__(self, folder, compiler):
        self.cache = folder / "home/.cache/cohort"
        self.calls = folder / "calls"
        self.calls.touch()
        self.variables = {
            "PATH": os.environ["PATH"],
            "HOME": folder / "home",
            "COHORT_SIMULATE": "1",
            "COHORT_CXX": compiler,
            "COMPILER_CALLS": self.calls,
        }

    def start(self, **variables):
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True}
        return subprocess.Popen([EXAMPLE], env=self.variables | variables, **pipes)

    def compiles(self, **variables):
        """Whether a run, which must give the right sums, calls the compiler."""
        before = self.calls.read_text()
        assert self.start(**variables).communicate()[0] == "5 0 10\n"
        return self.calls.read_text() != before


@pytest.fixture
def user(tmp_path, compiler):
    return User(tmp_path, compiler)


def test_a_second_process_compiles_nothing(user):
    assert user.compiles()
    assert not user.compiles()
    (entry,) = user.cache.iterdir()
    assert [stat.S_IMODE(path.stat().st_mode) for path in (user.cache, entry)] == [0o700, 0o600]


def test_another_compiler_has_its_own_entry(user):
    assert user.compiles()
    assert user.compiles(COMPILER_VERSION="2")
    assert not user.compiles()


@pytest.mark.parametrize(
    "damage", [lambda _: b"", lambda old: old[:-1], lambda old: old[:5000] + bytes([old[5000] ^ 1]) + old[5001:]]
)
def test_a_damaged_entry_is_replaced(user, damage):
    assert user.compiles()
    (entry,) = user.cache.iterdir()
    entry.write_bytes(damage(entry.read_bytes()))
    assert user.compiles()
    assert not user.compiles()


def test_an_entry_under_the_wrong_name_is_a_miss(user):
    assert user.compiles()
    assert user.compiles(COMPILER_VERSION="2")
    shutil.copy(*sorted(user.cache.iterdir(), key=lambda path: -path.stat().st_mtime_ns))
    assert user.compiles()


def test_processes_may_fill_the_cache_at_once(user):
    processes = [user.start() for _ in range(4)]
    assert [process.communicate()[0] for process in processes] == ["5 0 10\n"] * 4
    assert len(list(user.cache.iterdir())) == 1
    assert not user.compiles()


def test_a_folder_that_cannot_be_made_only_costs_time(user):
    assert user.compiles(COHORT_CACHE_DIR=user.calls / "below a file")


def test_a_folder_that_others_can_write_is_refused(user):
    user.cache.mkdir(parents=True)
    user.cache.chmod(0o777)
    assert "other users can write to the cache folder" in user.start().communicate()[0]


def test_a_missing_compiler_says_what_to_install(user):
    process = user.start(COHORT_CXX="no-such-compiler")
    assert "Install g++" in process.communicate()[0]
    assert process.returncode == 1
