"""The disk cache, as processes of the C example meet it. They run on the simulator, whose compiler can be watched."""

import os
import shutil
import stat
import subprocess
import tempfile
from pathlib import Path

import pytest
import strict_cbor

EXAMPLE = Path(__file__).resolve().parents[2] / "build/c/bin/segment_sums"
GUEST = 65534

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
        self.program = EXAMPLE
        self.identity = {}
        self.variables = {
            "PATH": os.environ["PATH"],
            "HOME": folder / "home",
            "COHORT_SIMULATE": "1",
            "COHORT_CXX": compiler,
            "COMPILER_CALLS": self.calls,
        }

    def start(self, **variables):
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True}
        return subprocess.Popen([self.program], env=self.variables | variables, umask=0o022, **pipes, **self.identity)

    def compiles(self, **variables):
        """Whether a run, which must give the right sums, calls the compiler."""
        before = self.calls.read_text()
        assert self.start(**variables).communicate()[0] == "5 0 10\n"
        return self.calls.read_text() != before


@pytest.fixture
def user(tmp_path, compiler):
    return User(tmp_path, compiler)


@pytest.fixture
def root_and_guest(compiler):
    """Two users with one cache. The guest may be unable to enter the build folder, so it gets copies."""
    if os.geteuid() != 0:
        pytest.skip("only root can start a process as another user")
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        folder.chmod(0o755)
        tools = shutil.copytree(compiler.parent, folder / "tools")
        for path in (tools, *tools.iterdir()):
            os.chown(path, GUEST, GUEST)
        root, guest = User(folder, compiler), User(folder, tools / compiler.name)
        guest.program = shutil.copy(EXAMPLE, folder)
        shutil.copy(EXAMPLE.parents[1] / "capi/libcohort.so.0", folder)
        for file in folder.iterdir():
            file.chmod(0o666 if file == guest.calls else 0o755)
        guest.variables["LD_LIBRARY_PATH"] = folder
        guest.identity = {"user": GUEST, "group": GUEST, "extra_groups": []}
        yield root, guest


def test_a_second_process_compiles_nothing(user):
    assert user.compiles()
    assert not user.compiles()


def modes(cache):
    return [stat.S_IMODE(path.stat().st_mode) for path in (cache, *cache.iterdir())]


@pytest.mark.parametrize(("folder", "entry"), [(0o700, 0o600), (0o750, 0o640), (0o755, 0o644)])
def test_an_entry_has_the_readers_of_its_folder(user, folder, entry):
    user.cache.mkdir(parents=True)
    user.cache.chmod(folder)
    assert user.compiles()
    assert modes(user.cache) == [folder, entry]


def test_a_new_folder_is_private(user):
    assert user.compiles()
    assert modes(user.cache) == [0o700, 0o600]


def test_an_entry_is_valid_cbor(user):
    assert user.compiles()
    (path,) = user.cache.iterdir()
    entry = strict_cbor.decode(path.read_bytes()[16:])
    assert entry["image"].startswith(b"\x7fELF")
    version, _, *parts = strict_cbor.decode(entry["key"])
    assert (version, [type(part) for part in parts]) == (2, [bytes] * 4)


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


def add_entry(user, name, kibibytes, used_at):
    (user.cache / name).write_bytes(bytes(kibibytes * 1024))
    os.utime(user.cache / name, (used_at, used_at))


def bytes_in(cache):
    return sum(path.stat().st_size for path in cache.iterdir())


def test_the_entries_that_were_used_longest_ago_make_room(user):
    user.cache.mkdir(parents=True)
    names = [f"{number:016x}" for number in (3, 1, 4, 2)]
    for used_at, name in enumerate(names):
        add_entry(user, name, 3072, used_at)
    assert user.compiles(COHORT_CACHE_MIB="9")
    assert [(user.cache / name).exists() for name in names] == [False, False, True, True]
    assert bytes_in(user.cache) <= 9 << 20
    assert not user.compiles(COHORT_CACHE_MIB="9")


def test_reading_an_entry_is_a_use(user):
    assert user.compiles()
    (entry,) = user.cache.iterdir()
    os.utime(entry, (0, 0))
    add_entry(user, "f" * 16, 4096 - 1 - entry.stat().st_size // 1024, 1)
    assert not user.compiles()
    assert user.compiles(COHORT_CACHE_MIB="4", COMPILER_VERSION="2")
    assert not (user.cache / ("f" * 16)).exists()
    assert not user.compiles()


def test_other_files_are_neither_counted_nor_removed(user):
    user.cache.mkdir(parents=True)
    names = ["notes.txt", "0" * 15, "0" * 17, "g" * 16]
    for name in names:
        add_entry(user, name, 4096, 0)
    (user.cache / ("0" * 16)).mkdir()
    assert user.compiles(COHORT_CACHE_MIB="2")
    assert not user.compiles(COHORT_CACHE_MIB="2")
    assert len(list(user.cache.iterdir())) == len(names) + 2


def test_the_default_limit_is_a_gibibyte(user):
    user.cache.mkdir(parents=True)
    for used_at, (name, size) in enumerate([("a" * 16, 4 << 20), ("b" * 16, 1020 << 20)]):
        (user.cache / name).touch()
        os.truncate(user.cache / name, size)
        os.utime(user.cache / name, (used_at, used_at))
    assert user.compiles(COHORT_CACHE_MIB="")
    assert 1020 << 20 < bytes_in(user.cache) < 1024 << 20


def test_a_limit_of_0_keeps_nothing(user):
    assert user.compiles(COHORT_CACHE_MIB="0")
    assert not list(user.cache.iterdir())


@pytest.mark.parametrize("text", ["-1", "1G", "1.5", "many", str(2**32)])
def test_a_bad_limit_is_named(user, text):
    assert f"COHORT_CACHE_MIB is '{text}'" in user.start(COHORT_CACHE_MIB=text).communicate()[0]


def test_a_folder_that_cannot_be_made_only_costs_time(user):
    assert user.compiles(COHORT_CACHE_DIR=user.calls / "below a file")


@pytest.mark.parametrize("mode", [0o777, 0o775, 0o1777])
def test_a_folder_that_others_can_write_is_refused(user, mode):
    user.cache.mkdir(parents=True)
    user.cache.chmod(mode)
    assert "other users can write to the cache folder" in user.start().communicate()[0]


def test_an_entry_that_others_can_write_is_replaced(user):
    assert user.compiles()
    (entry,) = user.cache.iterdir()
    entry.chmod(0o666)
    assert user.compiles()
    assert not user.compiles()


def test_a_cache_that_root_filled_is_read(root_and_guest):
    root, guest = root_and_guest
    root.cache.mkdir(parents=True, mode=0o755)
    assert root.compiles()
    assert not guest.compiles()
    assert guest.compiles(COMPILER_VERSION="2")
    assert len(list(root.cache.iterdir())) == 1
    root.cache.chmod(0o777)
    assert "other users can write to the cache folder" in guest.start().communicate()[0]


def test_another_users_folder_is_refused(root_and_guest):
    root, _ = root_and_guest
    root.cache.mkdir(parents=True, mode=0o755)
    os.chown(root.cache, GUEST, GUEST)
    assert "other users can write to the cache folder" in root.start().communicate()[0]


def test_a_missing_compiler_says_what_to_install(user):
    process = user.start(COHORT_CXX="no-such-compiler")
    assert "Install g++" in process.communicate()[0]
    assert process.returncode == 1
