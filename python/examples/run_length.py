"""Encodes a tile of at most 256 numbers as runs, and decodes it again."""

from typing import Any

import numpy as np
from cohort import coop
from numba import cuda

block = coop.block(64)


def encode(numbers: Any, values: Any, lengths: Any, runs: Any) -> None:
    x = coop.load(block, numbers, items=4)
    tails = coop.tail_flags(block, x, valid=len(numbers))
    own = block.rank() * 4
    ends, count = coop.compact(block, (own + 1, own + 2, own + 3, own + 4), tails)
    coop.store(block, values, coop.compact(block, x, tails)[0], valid=count)
    coop.store(block, lengths, coop.adjacent_difference(block, ends, valid=count), valid=count)
    if block.rank() == 0:
        runs[0] = count


def decode(values: Any, lengths: Any, numbers: Any) -> None:
    x, repeats = coop.load(block, values, items=4), coop.load(block, lengths, items=4, fill=0)
    for first in range(0, len(numbers), 64 * 2):
        window, _, size = coop.run_length_decode(block, x, repeats, first, window=2)
        coop.store(block, numbers[first:], window, valid=size - first)


if __name__ == "__main__":
    values, lengths, runs, numbers = np.zeros((4, 5), np.int32)
    cuda.jit(encode)[1, 64](np.array([7, 7, 7, 2, 2], np.int32), values, lengths, runs)
    cuda.jit(decode)[1, 64](values[: runs[0]], lengths[: runs[0]], numbers)
    print(numbers)  # [7 7 7 2 2]
