"""Keeps the positive numbers of an array, in one launch."""

from typing import Any

import numpy as np
from cohort import coop
from numba import cuda

# [compaction]
THREADS, ITEMS = 128, 4
TILE = THREADS * ITEMS
block = coop.block(THREADS)


def keep_positive(values: Any, out: Any, count: Any, words: Any) -> None:
    link = coop.next_tile(block, words, cuda.gridDim.x, np.int64)
    x = coop.load(block, values[link.tile * TILE :], items=ITEMS, fill=0)
    flags = cuda.local.array(ITEMS, np.bool_)
    for i in range(ITEMS):
        flags[i] = x[i] > 0
    kept, total = coop.compact(block, x, flags)
    before = coop.chained_prefix(block, link, total)
    coop.store(block, out[before:], kept, valid=total)
    if link.tile == link.tiles - 1 and block.rank() == 0:
        count[0] = before + total


if __name__ == "__main__":
    values = np.sin(np.arange(100_003, dtype=np.float32))
    out, count = np.empty_like(values), np.zeros(1, np.int64)
    tiles = max(-(-len(values) // TILE), 1)
    words = np.zeros(coop.chain_words(tiles, np.int64), np.uint64)
    cuda.jit(keep_positive)[tiles, THREADS](values, out, count, words)
    print(np.array_equal(out[: count[0]], values[values > 0]))  # True
# [compaction]
