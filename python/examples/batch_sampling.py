"""Draws a token from the k likeliest of each row of logits, for a vocabulary of any size."""

from collections.abc import Callable
from types import ModuleType
from typing import Any

import cohort
import numpy as np


def sample(xp: ModuleType, logits: Any, k: int, draws: Any, top_k: Callable[..., Any] = cohort.top_k) -> Any:
    """`xp` is numpy, cupy or torch. k is from 1 to a row's length, and its greatest logit is finite.

    Each row has a draw in [0, 1).
    """
    best, tokens = top_k(logits, k)
    weights = xp.exp(best - best[:, :1])
    through = weights.cumsum(1)
    # A scan of floats can fall by a rounding, even over zeros. So the draw never moves on to a token of no weight.
    passed = (through[:, :-1] <= draws[:, None] * through[:, -1:]) & (weights[:, 1:] > 0)
    return tokens[xp.arange(len(tokens), device=tokens.device), passed.sum(1)]


if __name__ == "__main__":
    print(sample(np, np.array([[0.0, 9, 1, 9], [5, 0, 0, 0]]), 2, np.array([0.75, 0.5])))  # [3 0]
