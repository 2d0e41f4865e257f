"""Installs into fresh virtual environments, outside the checkout."""

import shutil
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
PROGRAM = """
import pathlib, cohort
print(cohort.segmented_reduce([5, 1, 2, 7], [0, 1, 1, 4]))
print(pathlib.Path(cohort.get_include(), "cohort/coop.hpp").is_file())
"""


def check_install(folder, *arguments):
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", folder / "venv"], check=True)
    python = folder / "venv/bin/python"
    subprocess.run([sys.executable, "-m", "pip", "--python", python, "install", "--no-compile", *arguments], check=True)
    assert subprocess.check_output([python, "-c", PROGRAM], cwd=folder, text=True) == "[ 5  0 10]\nTrue\n"


def test_the_wheel(tmp_path):
    (wheel,) = ROOT.glob("build/wheels/*.whl")
    check_install(tmp_path, wheel)


def test_a_git_url(tmp_path, monkeypatch):
    source = tmp_path / "source"
    shutil.copytree(ROOT, source, symlinks=True, ignore=shutil.ignore_patterns(".*", "build", "__pycache__"))
    for command in (["init"], ["add", "."], ["-c", "user.name=test", "-c", "user.email=", "commit", "-m", "All"]):
        subprocess.run(["git", *command], cwd=source, check=True)
    # With the wheel's own paths and flags, ./test's ccache has the objects.
    monkeypatch.setenv("TMPDIR", str(tmp_path))
    monkeypatch.setenv("CCACHE_BASEDIR", str(tmp_path))
    settings = ["-Cbuild-dir=build/python", "-Ccmake.define.CMAKE_COMPILE_WARNING_AS_ERROR=ON"]
    check_install(tmp_path, f"git+{source.as_uri()}", *settings)
