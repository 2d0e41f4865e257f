"""The two bandwidths that make the floor, measured as in bench/support/timing.cu."""

from functools import cache

import cupy
import numpy as np
import torch
from timing import gpu_us

GIBIBYTE = 2**30
READ_THREADS, READS_PER_THREAD = 512, 4

# The data never gives the magic number, but the compiler cannot know that, so it keeps the reads.
READ_ALL = f"""
extern "C" __global__ void __launch_bounds__({READ_THREADS}) read_all(uint4* data) {{
  const size_t first = size_t(blockIdx.x) * {READ_THREADS * READS_PER_THREAD} + threadIdx.x;
  unsigned total = 0;
  for (int i = 0; i < {READS_PER_THREAD}; ++i) {{
    const uint4 value = data[first + i * {READ_THREADS}];
    total |= value.x | value.y | value.z | value.w;
  }}
  if (total == 0x12345678) data->x = total;
}}"""


def _odd_words() -> torch.Tensor:
    return torch.randint(2**31, (GIBIBYTE // 4,), dtype=torch.int32, device="cuda").bitwise_or_(1)


@cache
def read_us_per_byte() -> float:
    kernel, data = cupy.RawKernel(READ_ALL, "read_all"), _odd_words()
    blocks, arguments = GIBIBYTE // (16 * READ_THREADS * READS_PER_THREAD), (np.uint64(data.data_ptr()),)
    return gpu_us(lambda: kernel((blocks,), (READ_THREADS,), arguments)) / GIBIBYTE


@cache
def copy_us_per_byte() -> float:
    source, target = _odd_words(), _odd_words()
    return gpu_us(lambda: target.copy_(source)) / (2 * GIBIBYTE)
