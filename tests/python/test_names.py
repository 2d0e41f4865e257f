"""The package's public names, as the interpreter and a type checker see them."""

import subprocess
import sys

import cohort
import pytest

RELEASED = """CompileError Operator Policy argmax argmin bounds exclusive_scan fixed_size get_include histogram
inclusive_scan reduce segmented_argmax segmented_argmin segmented_exclusive_scan segmented_inclusive_scan
segmented_reduce"""


def test_a_star_gives_the_released_names_and_only_cohorts_own():
    names = {}
    exec("from cohort import *", names)
    assert set(RELEASED.split()) <= set(cohort.__all__) == names.keys() - {"__builtins__"}
    assert all(names[name].__module__.startswith("cohort") for name in cohort.__all__)


def test_distributed_shows_only_its_functions():
    assert [name for name in dir(cohort.distributed) if name[0] != "_"] == cohort.distributed.__all__


def test_a_strict_type_checker_sees_every_name(tmp_path):
    pytest.importorskip("mypy")
    uses = "".join(f"print({name}, cohort.{name})\n" for name in cohort.__all__)
    program = f"import cohort\nfrom cohort import *\n{uses}reduce([1], tune=Policy(block_threads=64, later=1))"
    subprocess.run([sys.executable, "-m", "mypy", "--strict", "-c", program], cwd=tmp_path, check=True)
