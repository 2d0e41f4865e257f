import subprocess
import sys

import numpy as np
import pytest
from cohort import coop
from numba import cuda

block, any_block, wide = coop.block(64), coop.block(), coop.partition(coop.block(256), 96)


def first(a, b):
    return a


def text(a, b):
    return a, b


@pytest.mark.parametrize(
    ("cause", "kernel"),
    [
        ("group must be a group", lambda a: coop.sum(64, a[0])),
        ("kernel itself must call coop.partition", lambda a: coop.sum(wide, a[0])),
        ("threads is 48", lambda a: coop.partition(block, 48)),
        ("parent must be a block or smaller", lambda a: coop.partition(coop.grid(), 32)),
        ("within a block", lambda a: coop.sort(coop.cluster(), a[0])),
        ("unexpected keyword argument 'fill'", lambda a: coop.sum(block, a[0], fill=0)),
        ("items must be a constant integer", lambda a: coop.load(block, a, items=len(a))),
        ("layout must be one of", lambda a: coop.load(block, a, layout="round")),
        ("array must be", lambda a: coop.store(block, a[0], 1)),
        ("valid must be an integer", lambda a: coop.sum(block, a[0], valid=1.5)),
        ("x is an array of unknown length", lambda a: coop.sum(block, a)),
        ("op must be a function, or one of", lambda a: coop.reduce(block, a[0], "total")),
        ("op must be a function of 2", lambda a: coop.reduce(block, a[0], lambda x: x)),
        ("op must give float32", lambda a: coop.store(block, a, coop.reduce(block, a[0], text))),
        ("items are float32", lambda a: coop.reduce(block, a[0], "bit_or")),
        ("needs init", lambda a: coop.exclusive_scan(block, a[0], first)),
        ("x must be blocked", lambda a: coop.inclusive_sum(block, coop.load(block, a, 2, layout="striped"))),
        ("reverse must be the constant", lambda a: coop.inclusive_sum(block, a[0], reverse=a[0] > 0)),
        ("samples must be integers", lambda a: coop.histogram(block, a[0], bins=4)),
        ("bins_per_thread must be", lambda a: coop.histogram(block, 1, bins=200, bins_per_thread=3)),
        ("give bins_per_thread", lambda a: coop.histogram(any_block, 1, bins=2000)),
        ("scratch must be a cuda.shared", lambda a: coop.sum(block, 1, scratch=cuda.local.array(64, np.int64))),
        ("scratch must be a cuda.shared", lambda a: coop.sum(block, 1, scratch=cuda.local.array(64, np.int64)[2:])),
        (
            "values has 2 items, but keys has 4",
            lambda a: coop.sort_by_key(block, cuda.local.array(4, np.int32), cuda.local.array(2, np.int32)),
        ),
        ("flags must be numbers", lambda a: coop.compact(block, a[0], (a[0], 1))),
        ("restart_at must be numbers", lambda a: coop.inclusive_sum(block, a[0], restart_at=(a[0], 1))),
        ("one type, count and layout", lambda a: coop.load(block, a, 2) + coop.load(block, a, 3)),
    ],
)
def test_the_error_names_the_argument(compiler, cause, kernel):
    with pytest.raises(compiler.typing_error, match=cause):
        compiler.cubin(kernel, np.zeros(4, "float32"))


def test_a_collective_is_not_for_the_host():
    with pytest.raises(TypeError, match="only be called in a Numba CUDA kernel"):
        coop.sum(block, 1)
    with pytest.raises(TypeError, match="threads must be a constant integer from 1 to 1024, not 2000"):
        coop.block(2000)


def test_a_missing_numba_says_what_to_install():
    script = "import sys; sys.modules |= dict.fromkeys(['cuda', 'numba_cuda', 'numba_cuda_mlir']); import cohort.coop"
    assert "Numba is missing" in subprocess.run([sys.executable, "-c", script], capture_output=True, text=True).stderr
