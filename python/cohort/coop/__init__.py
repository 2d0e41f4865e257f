"""Cohort's collectives inside the kernels of numba-cuda and numba-cuda-mlir. docs/numba.md is the manual."""

from . import _compilers
from ._balancing import merge_path, partition_point, segment_heads, segment_ids
from ._chain import chain_words, chained_prefix, next_tile
from ._collectives import (
    exclusive_scan,
    exclusive_sum,
    histogram,
    inclusive_scan,
    inclusive_sum,
    load,
    reduce,
    reduce_each,
    reduce_to_root,
    store,
    sum,
    sum_each,
    sum_to_root,
)
from ._groups import block, partition, thread, warp
from ._moving import (
    adjacent_difference,
    broadcast,
    compact,
    exchange,
    head_flags,
    run_length_decode,
    scatter,
    shift,
    tail_flags,
)
from ._ordering import argmax, argmin, radix_rank, sort, sort_by_key, top_k, top_k_by_key
from ._scratch import required_scratch
from ._stream import peek, stream, take

__all__ = [
    "adjacent_difference",
    "argmax",
    "argmin",
    "block",
    "broadcast",
    "chain_words",
    "chained_prefix",
    "compact",
    "exchange",
    "exclusive_scan",
    "exclusive_sum",
    "head_flags",
    "histogram",
    "inclusive_scan",
    "inclusive_sum",
    "load",
    "merge_path",
    "next_tile",
    "partition",
    "partition_point",
    "peek",
    "radix_rank",
    "reduce",
    "reduce_each",
    "reduce_to_root",
    "required_scratch",
    "run_length_decode",
    "scatter",
    "segment_heads",
    "segment_ids",
    "shift",
    "sort",
    "sort_by_key",
    "store",
    "stream",
    "sum",
    "sum_each",
    "sum_to_root",
    "tail_flags",
    "take",
    "thread",
    "top_k",
    "top_k_by_key",
    "warp",
]

_compilers.installed()
