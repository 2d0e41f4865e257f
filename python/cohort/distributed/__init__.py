"""Cohort's algorithms over the ranks of a torch.distributed group.

Each rank passes its own rows, and the shards in rank order are the sequence. The first argument may also be a DTensor
that is sharded on its first axis. The other arguments mean what they do in the plain functions.
"""

from ._folds import argmax, argmin, exclusive_scan, histogram, inclusive_scan, reduce, scatter_reduce, segmented_reduce
from ._orders import sort, sort_by_key, top_k

__all__ = [
    "argmax",
    "argmin",
    "exclusive_scan",
    "histogram",
    "inclusive_scan",
    "reduce",
    "scatter_reduce",
    "segmented_reduce",
    "sort",
    "sort_by_key",
    "top_k",
]
