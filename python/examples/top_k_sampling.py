"""Draws a token from the k likeliest of a tile of logits."""

import math
from typing import Any

import numpy as np
from cohort import coop
from numba import cuda

ITEMS = 8
block = coop.block(128)


def sample(logits: Any, k: Any, draw: Any, chosen: Any) -> None:
    """Of at most 1,024 logits, the greatest is finite. k[0] is from 1 to their number, and draw[0] lies in [0, 1)."""
    tokens, weights = cuda.local.array(ITEMS, np.int32), cuda.local.array(ITEMS, np.float32)
    for i in range(ITEMS):
        tokens[i] = block.rank() * ITEMS + i
    x = coop.load(block, logits, items=ITEMS)
    best, ids = coop.top_k_by_key(block, x, tokens, k[0], valid=len(logits))

    top = coop.broadcast(block, best[0], 0)
    for i in range(ITEMS):
        weights[i] = math.exp(best[i] - top)
        tokens[i] = weights[i] > 0

    # A scan of floats can fall by a rounding, even over zeros. So tokens of no weight, which come last, stay out of it.
    candidates = coop.sum(block, tokens, valid=k[0])
    through, total = coop.inclusive_sum(block, weights, valid=candidates, with_aggregate=True)
    for i in range(ITEMS):
        tokens[i] = through[i] <= draw[0] * total
    winner = coop.sum(block, tokens, valid=candidates - 1)
    if winner // ITEMS == block.rank():
        chosen[0] = ids[winner % ITEMS]


if __name__ == "__main__":
    chosen = np.zeros(1, np.int32)
    cuda.jit(sample)[1, 128](np.array([0, 9, 1, 9], np.float32), np.array([2]), np.array([0.75]), chosen)
    print(chosen[0])  # 3
