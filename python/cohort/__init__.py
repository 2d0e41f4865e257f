"""Cooperative GPU algorithms, on PyTorch, CuPy, JAX and NumPy arrays. `cohort.coop` has those for Numba kernels."""

import typing as _typing
from pathlib import Path as _Path

from . import distributed as distributed
from ._gradients.transposes import fixed_indices as fixed_indices
from ._ops.adjacent_difference import adjacent_difference as adjacent_difference
from ._ops.argmin import argmax as argmax
from ._ops.argmin import argmin as argmin
from ._ops.argmin import segmented_argmax as segmented_argmax
from ._ops.argmin import segmented_argmin as segmented_argmin
from ._ops.dot import segmented_dot as segmented_dot
from ._ops.expand import expand as expand
from ._ops.expand import segment_ids as segment_ids
from ._ops.group_by import group_by as group_by
from ._ops.histogram import histogram as histogram
from ._ops.merge import merge as merge
from ._ops.merge import merge_by_key as merge_by_key
from ._ops.recurrence import linear_recurrence as linear_recurrence
from ._ops.reduce import reduce as reduce
from ._ops.reduce import segmented_reduce as segmented_reduce
from ._ops.runs import reduce_by_key as reduce_by_key
from ._ops.runs import run_length_encode as run_length_encode
from ._ops.scan import exclusive_scan as exclusive_scan
from ._ops.scan import inclusive_scan as inclusive_scan
from ._ops.scan import segmented_exclusive_scan as segmented_exclusive_scan
from ._ops.scan import segmented_inclusive_scan as segmented_inclusive_scan
from ._ops.scatter_reduce import scatter_reduce as scatter_reduce
from ._ops.search import searchsorted as searchsorted
from ._ops.select import flatnonzero as flatnonzero
from ._ops.select import partition as partition
from ._ops.select import select as select
from ._ops.softmax import segmented_softmax as segmented_softmax
from ._ops.sort import argsort as argsort
from ._ops.sort import segmented_argsort as segmented_argsort
from ._ops.sort import segmented_sort as segmented_sort
from ._ops.sort import segmented_sort_by_key as segmented_sort_by_key
from ._ops.sort import sort as sort
from ._ops.sort import sort_by_key as sort_by_key
from ._ops.top_k import segmented_top_k as segmented_top_k
from ._ops.top_k import top_k as top_k
from ._ops.unique import unique as unique
from ._options import CompileError as CompileError
from ._options import FixedIndices as FixedIndices
from ._options import Groups as Groups
from ._options import Operator as Operator
from ._options import Policy as Policy
from ._options import bounds as bounds
from ._options import fixed_size as fixed_size
from ._options import runs as runs
from ._plans import fill_cache as fill_cache


def get_include() -> str:
    """The folder that holds Cohort's C++ headers, for building extensions."""
    return str(_Path(__file__).parent / "include")


# A type checker cannot compute this list. Without one, it takes the names that are imported as themselves.
if not _typing.TYPE_CHECKING:
    __all__ = sorted(name for name, value in globals().items() if name[0] != "_" and callable(value))
