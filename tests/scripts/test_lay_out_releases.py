"""Lays out the releases of a small repository."""

import shutil
import subprocess
import sys

import lay_out_releases
import pytest


def git(root, *arguments):
    command = ["git", "-c", "user.name=test", "-c", "user.email=", *arguments]
    return subprocess.check_output(command, cwd=root, text=True).strip()


def commit(root, files):
    for name, text in files.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text(text)
    git(root, "add", ".")
    git(root, "commit", "--message", "A step")
    return git(root, "rev-parse", "HEAD")


def release(root, version, revision, more=""):
    commit(root, {f"tests/release/{version}.toml": f'commit = "{revision}"\ntaken = ["tests/a"]\n{more}'})


def lay_out(root):
    return subprocess.run([sys.executable, lay_out_releases.__file__, root], capture_output=True, text=True)


@pytest.fixture
def root(tmp_path):
    root = tmp_path / "a checkout"
    git(tmp_path, "init", root.name)
    commit(root, {"include/cohort/cohort.h": "old", "tests/a/test": "1\n2\n3\n4\n", "tests/a/harness": "old"})
    git(root, "tag", "first")
    commit(root, dict.fromkeys(["include/cohort/cohort.h", "tests/a/test", "tests/a/harness"], "new"))
    commit(root, {"tests/release/CMakeLists.txt": "top"})
    return root


def test_each_release_has_its_own_tests_around_todays_library(root):
    release(root, "0.1", "first")
    release(root, "0.2", "HEAD")
    assert lay_out(root).returncode == 0
    names = ["0.1/tests/a/test", "0.2/tests/a/test", "0.1/include/cohort/cohort.h"]
    names += ["0.1/released_include/cohort/cohort.h", "0.1/CMakeLists.txt"]
    texts = [(root / "build/released" / name).read_text() for name in names]
    assert texts == ["1\n2\n3\n4\n", "new", "new", "old", "top"]


def test_changes_are_made_and_named(root):
    more = """from_today = ["tests/a/harness"]
        replaced = { '(4)' = '\\1\\1' }
        left_out.some = { why = "it is private", cut = ["tests/a/test:1-2", "tests/a/test:3"] }"""
    release(root, "0.1", "first", more)
    assert lay_out(root).stdout == "Release 0.1\nLeft out: some (it is private)\n"
    assert (root / "build/released/0.1/tests/a/test").read_text() == "\n\n\n44\n"
    assert (root / "build/released/0.1/tests/a/harness").read_text() == "new"


def test_a_second_layout_touches_no_file(root):
    release(root, "0.1", "first")
    lay_out(root)
    before = (root / "build/released/0.1/tests/a/test").stat().st_mtime_ns
    assert lay_out(root).returncode == 0
    assert (root / "build/released/0.1/tests/a/test").stat().st_mtime_ns == before


@pytest.mark.parametrize("place", ["tests/a/test", "tests/b:1", "tests/a/test:0", "tests/a/test:3-5"])
def test_a_cut_that_misses_is_refused(root, place):
    release(root, "0.1", "first", f'left_out.some = {{ why = "", cut = ["{place}"] }}')
    result = lay_out(root)
    assert result.returncode == 1
    assert result.stderr.startswith(f"tests/release/0.1.toml: {place} is not")


def test_missing_history_is_explained(root):
    release(root, "0.1", git(root, "rev-parse", "first"))
    git(root.parent, "clone", "--depth=1", root.as_uri(), "shallow")
    shallow = lay_out(root.parent / "shallow")
    assert (shallow.returncode, "git fetch --unshallow" in shallow.stderr) == (1, True)
    shutil.rmtree(root / ".git")
    archive = lay_out(root)
    assert (archive.returncode, "this copy has none; use a clone" in archive.stderr) == (1, True)
