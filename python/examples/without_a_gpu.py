"""Tests a Numba kernel, and compiles it for an H100, on a machine with no GPU."""

from typing import Any

# [simulate]
import numpy as np
from cohort import coop
from numba import cuda

block = coop.block(64)


@cuda.jit  # type: ignore[untyped-decorator]
def count_positive(values: Any, count: Any) -> None:
    i = cuda.grid(1)
    total = coop.sum(block, 1 if i < len(values) and values[i] > 0 else 0)
    if block.rank() == 0:
        cuda.atomic.add(count, 0, total)


values, count = np.arange(-50.0, 150.0), np.zeros(1, np.int64)
coop.simulate(count_positive)[4, 64](values, count)
assert count[0] == 149
# [simulate]

# [compile]
compiled = coop.compile_kernel(count_positive, values, count, arch=90)
assert compiled.cubin.startswith(b"\x7fELF")
# [compile]
