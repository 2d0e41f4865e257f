"""Cooperative GPU algorithms, on PyTorch, CuPy, JAX and NumPy arrays. `cohort.coop` has those for Numba kernels."""

from pathlib import Path as _Path

from ._folds import (
    exclusive_scan,
    inclusive_scan,
    reduce,
    segmented_exclusive_scan,
    segmented_inclusive_scan,
    segmented_reduce,
)
from ._histogram import histogram
from ._options import CompileError, Operator, Policy, bounds, fixed_size
from ._searches import argmax, argmin, segmented_argmax, segmented_argmin

__all__ = [
    "CompileError",
    "Operator",
    "Policy",
    "argmax",
    "argmin",
    "bounds",
    "exclusive_scan",
    "fixed_size",
    "get_include",
    "histogram",
    "inclusive_scan",
    "reduce",
    "segmented_argmax",
    "segmented_argmin",
    "segmented_exclusive_scan",
    "segmented_inclusive_scan",
    "segmented_reduce",
]


def get_include() -> str:
    """The folder that holds Cohort's C++ headers, for building extensions."""
    return str(_Path(__file__).parent / "include")
