"""Times collectives in Numba kernels beside the same kernels in C++, in a dependent loop, and prints CSV rows."""

import argparse
from collections.abc import Callable
from importlib import import_module
from pathlib import Path
from typing import Any

import cohort
import numpy as np
from cohort import coop

ROUNDS = np.int32(500)  # Loops count in 32 bits, as in C++; range() would count in 64.
block = coop.block(256)
cuda: Any = None  # the chosen compiler's


def block_sum(source: Any, target: Any, rounds: np.int32) -> None:
    x = coop.load(block, source[cuda.blockIdx.x], items=4)
    while rounds > 0:
        rounds = np.int32(rounds - 1)
        change = coop.sum(block, x) * np.float32(-(2.0**-20))
        x += (change, change, change, change)
    coop.store(block, target[cuda.blockIdx.x], x)


def compose(f: Any, g: Any) -> Any:
    return f[0] * g[0], f[1] * g[0] + g[1]


def block_scan_user_operator(source: Any, target: Any, rounds: np.int32) -> None:
    x = coop.load(block, source[cuda.blockIdx.x], items=8)
    a, b, c, d = (x[0], x[1]), (x[2], x[3]), (x[4], x[5]), (x[6], x[7])
    while rounds > 0:
        rounds = np.int32(rounds - 1)
        a, b, c, d = coop.inclusive_scan(block, (a, b, c, d), compose)
    coop.store(block, target[cuda.blockIdx.x], (a[0], a[1], b[0], b[1], c[0], c[1], d[0], d[1]))


def block_histogram(source: Any, target: Any, rounds: np.int32) -> None:
    x = coop.load(block, source[cuda.blockIdx.x], items=8)
    while rounds > 0:
        rounds = np.int32(rounds - 1)
        (n,) = coop.histogram(block, x, bins=256, counter=np.uint8)
        x += (n, n, n, n, n, n, n, n)
    coop.store(block, target[cuda.blockIdx.x], x)


def compare(kernel: Callable[..., None], items: int, dtype: str) -> None:
    import cupy
    from timing import gpu_us, record

    blocks = 4 * 8 * cupy.cuda.Device().attributes["MultiProcessorCount"]
    source = cupy.asarray(
        (np.random.default_rng(1).integers(0, 256, (blocks, 256 * items)) | (dtype == "u4")).astype(dtype)
    )
    ours, theirs = cupy.zeros_like(source), cupy.zeros_like(source)
    options = ("-std=c++20", "-DNDEBUG", f"-I{cohort.get_include()}")
    cpp = cupy.RawKernel(Path(__file__).with_suffix(".cu").read_text(), kernel.__name__, options)
    launch = cuda.jit(kernel)[blocks, 256]
    arrays = cuda.as_cuda_array(source, sync=False), cuda.as_cuda_array(ours, sync=False)
    ours_us = gpu_us(lambda: launch(*arrays, ROUNDS))
    cpp_us = gpu_us(lambda: cpp((blocks,), (256,), (source, theirs, ROUNDS)))
    cupy.testing.assert_allclose(ours, theirs, atol=0.01)
    record(f"numba_{kernel.__name__}", ours_us, "cpp", cpp_us)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("compiler", choices=["numba", "numba_cuda_mlir"])
    cuda = import_module(f"{parser.parse_args().compiler}.cuda")
    print("suite,case,ours_us,floor_us,peer,peer_us")
    compare(block_sum, 4, "f4")
    compare(block_scan_user_operator, 8, "u4")
    compare(block_histogram, 8, "u1")
