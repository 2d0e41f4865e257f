"""Cohort's collectives inside the kernels of numba-cuda and numba-cuda-mlir. docs/numba.md is the manual."""

from . import _compilers
from ._balancing import merge_path, partition_point, segment_heads, segment_ids
from ._chain import chain_words, chained_prefix, next_tile
from ._collectives import (
    all,
    any,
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
from ._cubins import compile_kernel
from ._groups import block, cluster, grid, partition, thread, warp
from ._items import transform, with_layout
from ._moving import (
    adjacent_difference,
    broadcast,
    compact,
    exchange,
    gather,
    head_flags,
    rotate,
    run_length_decode,
    scatter,
    shift,
    tail_flags,
)
from ._ordering import argmax, argmin, radix_rank, sort, sort_by_key, top_k, top_k_by_key
from ._scratch import required_scratch
from ._simulator import simulate
from ._stream import peek, stream, take

__all__ = [
    "adjacent_difference",
    "all",
    "any",
    "argmax",
    "argmin",
    "block",
    "broadcast",
    "chain_words",
    "chained_prefix",
    "cluster",
    "compact",
    "compile_kernel",
    "exchange",
    "exclusive_scan",
    "exclusive_sum",
    "gather",
    "grid",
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
    "rotate",
    "run_length_decode",
    "scatter",
    "segment_heads",
    "segment_ids",
    "shift",
    "simulate",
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
    "transform",
    "warp",
    "with_layout",
]

_compilers.installed()
