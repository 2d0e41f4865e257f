"""Each program is a process of its own, with an empty cache."""

import inspect
import os
import shutil
import subprocess
import sys

import cohort
import numpy as np
import pytest

# The check of the offsets is a kernel that only a call with `check` needs.
UNCHECKED = "cohort.segmented_reduce([5, 1, 2, 7], [0, 1, 1, 4], check=False)"
CHECKED = "assert cohort.segmented_reduce([5, 1, 2, 7], [0, 2, 4], check=True).tolist() == [6, 9]"
FOR_CUDA = b"\xbe\x00"  # an ELF file's machine


@pytest.fixture
def run(tmp_path):
    def run(*lines, **variables):
        """Gives the cache's entries."""
        environment = os.environ | {"COHORT_CACHE_DIR": str(tmp_path)} | variables
        subprocess.run([sys.executable, "-c", "\n".join(["import cohort", *lines])], env=environment, check=True)
        return set(tmp_path.iterdir())

    return run


def warm_up():
    # [fill]
    cohort.searchsorted(np.zeros(4, np.float32), np.zeros(2, np.float32))
    cohort.fill_cache()
    # [fill]


def test_a_call_on_more_rows_compiles_nothing(run):
    filled = run("import numpy as np", inspect.getsource(warm_up), "warm_up()")
    large = "keys = np.arange(1 << 20, dtype=np.float32); assert (cohort.searchsorted(keys, keys) == keys).all()"
    assert len(filled) > 1
    assert run("import numpy as np", large) == filled


def test_a_later_check_compiles_nothing(run):
    at_first = run(UNCHECKED)
    filled = run(UNCHECKED, "cohort.fill_cache()")
    assert at_first < filled == run(CHECKED)


@pytest.mark.skipif(shutil.which("nvcc") is None, reason="there is no CUDA toolkit")
def test_the_simulator_fills_it_for_a_gpu(run):
    at_first = run(UNCHECKED, COHORT_SIMULATE="1")
    added = run(UNCHECKED, "cohort.fill_cache(arch=80)", COHORT_SIMULATE="1") - at_first
    images = [entry.read_bytes().partition(b"\x7fELF")[2] for entry in added]
    assert [(image[14:16], image[45]) for image in images] == [(FOR_CUDA, 80)] * 2


def test_before_any_call_it_says_what_to_do(run, capfd):
    with pytest.raises(subprocess.CalledProcessError):
        run("cohort.fill_cache()")
    assert "first make your calls once" in capfd.readouterr().err


@pytest.mark.parametrize("arch", [0, 9, 900, 9.0, "sm_90", True])
def test_a_bad_architecture_is_refused(arch):
    with pytest.raises((TypeError, ValueError), match="arch"):
        cohort.fill_cache(arch=arch)
