"""The ways to install the package."""

import os
import shutil
import subprocess

import pytest
from installs import ROOT, check_install


def test_the_wheel(tmp_path):
    (wheel,) = ROOT.glob("build/wheels/*manylinux*.whl")
    check_install(tmp_path, wheel.as_uri(), ["jax"])


def test_a_git_url(tmp_path, monkeypatch):
    source = tmp_path / "source"
    shutil.copytree(ROOT, source, symlinks=True, ignore=shutil.ignore_patterns(".*", "build", "__pycache__"))
    for command in (["init"], ["add", "."], ["-c", "user.name=test", "-c", "user.email=", "commit", "-m", "All"]):
        subprocess.run(["git", *command], cwd=source, check=True)
    # With the wheel's own paths and flags, ./test's ccache has the objects.
    monkeypatch.setenv("TMPDIR", str(tmp_path))
    monkeypatch.setenv("CCACHE_BASEDIR", str(tmp_path))
    settings = ["-Cbuild-dir=build/python", "-Ccmake.define.CMAKE_COMPILE_WARNING_AS_ERROR=ON"]
    # Older versions of pip take extras only with a URL that names a host.
    check_install(tmp_path, "git+" + source.as_uri().replace("file://", "file://localhost"), ["jax"], *settings)


def test_the_wheels_for_release(tmp_path):
    """Only the first interpreter of each kind builds a wheel, so the later ones try the stable ABI."""
    pythons = os.environ.get("COHORT_PYTHONS", "").split()
    if not pythons:
        pytest.skip("COHORT_PYTHONS names no interpreters")
    wheels = {}
    for number, python in enumerate(pythons):
        version = subprocess.check_output([python, "--version"], text=True)
        tag = "cp311-cp311" if version.startswith("Python 3.11.") else "cp312-abi3"
        if tag not in wheels:
            subprocess.run([ROOT / "scripts/make_wheel.sh", python], check=True)
            wheels[tag] = max(ROOT.glob(f"build/dist/*-{tag}-manylinux*.whl"), key=os.path.getmtime)
        (folder := tmp_path / str(number)).mkdir()
        check_install(folder, wheels[tag].as_uri(), ["cu13", "jax", "torch"], python=python)
