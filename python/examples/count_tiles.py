"""Counts bytes with one block, a tile at a time."""

from typing import Any

import numpy as np
from cohort import coop

# [count]
from numba import cuda

block = coop.block(128)


def count(samples: Any, counts: Any) -> None:
    total = coop.histogram(block, 0, bins=256, valid=0)
    for start in range(0, len(samples), 128 * 4):
        tile = samples[start:]
        x = coop.load(block, tile, items=4)
        total += coop.histogram(block, x, bins=256, valid=len(tile))
    coop.store(block, counts, total)


if __name__ == "__main__":
    counts = np.zeros(256, np.uint32)
    cuda.jit(count)[1, 128](np.frombuffer(bytearray(b"cooperative" * 100), np.uint8), counts)
    print(counts[ord("o")])  # 200
# [count]
