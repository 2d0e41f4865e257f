"""Cohort's collectives inside the kernels of numba-cuda and numba-cuda-mlir. docs/numba.md is the manual."""

from . import _compilers
from ._collectives import (
    exclusive_scan,
    exclusive_sum,
    histogram,
    inclusive_scan,
    inclusive_sum,
    load,
    reduce,
    reduce_to_root,
    store,
    sum,
    sum_to_root,
)
from ._groups import block, partition, thread, warp
from ._scratch import required_scratch

__all__ = [
    "block",
    "exclusive_scan",
    "exclusive_sum",
    "histogram",
    "inclusive_scan",
    "inclusive_sum",
    "load",
    "partition",
    "reduce",
    "reduce_to_root",
    "required_scratch",
    "store",
    "sum",
    "sum_to_root",
    "thread",
    "warp",
]

_compilers.installed()
