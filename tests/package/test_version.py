"""The version is written in CMakeLists.txt. test_archive.py checks the parts that CMake builds."""

import json
import sys
import tomllib

from consumers import ROOT, VERSION, output_of


def test_the_wheel_reads_it():
    table = output_of(sys.executable, "-m", "scikit_build_core.build", "project-table", cwd=ROOT)
    assert json.loads(table)["version"] == VERSION


def test_the_crate_repeats_it():
    """Cargo takes a version only from a manifest."""
    assert tomllib.loads((ROOT / "rust/Cargo.toml").read_text())["package"]["version"] == VERSION
