"""Reductions, scans and histograms over the ranks."""

from typing import Any

from .._operands import add_picks, listed, number
from .._ops import argmin as _argmin
from .._ops import histogram as _histogram
from .._ops import reduce as _reduce
from .._ops import scan as _scan
from .._ops import scatter_reduce as _scatter_reduce
from .._options import (
    MOST_GROUPS,
    UNLESS_CAPTURED,
    Check,
    Groups,
    Op,
    bounds,
    fixed_size,
    runs,
    whole_number,
)
from .._tuning import Tune
from .._types import INT64
from ._entry import keeps_shards, reaches_all


@reaches_all
def reduce(
    values: Any,
    op: Op = "sum",
    group: Any = None,
    *,
    weights: Any = None,
    where: Any = None,
    empty: Any = None,
    init: Any = None,
    ddof: float = 0,
    dtype: Any = None,
    out: Any = None,
    reproducible: bool = False,
    check: Check = UNLESS_CAPTURED,
    tune: Tune = None,
) -> Any:
    """Gives every rank the fold of all ranks' rows, in order."""
    arrays = {"values": values}
    add_picks(arrays, None, weights, where)
    options = _reduce.options_of(op, init, empty, ddof, dtype, reproducible)
    return group.execute(_reduce.rule, arrays, out, tune, **options)


@reaches_all
def segmented_reduce(
    values: Any,
    offsets: Any,
    op: Op = "sum",
    group: Any = None,
    *,
    weights: Any = None,
    where: Any = None,
    empty: Any = None,
    init: Any = None,
    ddof: float = 0,
    dtype: Any = None,
    out: Any = None,
    reproducible: bool = False,
    check: Check = UNLESS_CAPTURED,
    tune: Tune = None,
) -> Any:
    """Gives every rank the fold of every segment. Each passes all the offsets, which count over the whole sequence."""
    if isinstance(offsets, fixed_size | bounds | runs | Groups):
        raise TypeError(f"over several ranks, offsets must be an array or a list, not {type(offsets).__name__}")
    arrays = {"values": values, "offsets": offsets}
    add_picks(arrays, None, weights, where)
    options = _reduce.options_of(op, init, empty, ddof, dtype, reproducible)
    return group.execute(_reduce.rule, arrays, out, tune, **options)


@reaches_all
def scatter_reduce(
    values: Any,
    ids: Any,
    count: int,
    op: Op = "sum",
    group: Any = None,
    *,
    weights: Any = None,
    where: Any = None,
    empty: Any = None,
    init: Any = None,
    ddof: float = 0,
    dtype: Any = None,
    out: Any = None,
    reproducible: bool = False,
    check: Check = UNLESS_CAPTURED,
    tune: Tune = None,
) -> Any:
    """Gives every rank `count` rows. Row g is the fold, in order, of all ranks' rows whose id is g."""
    arrays = {"values": values, "ids": listed(ids, INT64)}
    add_picks(arrays, None, weights, where)
    options = _reduce.options_of(op, init, empty, ddof, dtype, reproducible)
    size = whole_number("count", count, 0, MOST_GROUPS)
    return group.execute(_scatter_reduce.rule, arrays, out, tune, size, **options)


@reaches_all
def argmin(
    values: Any,
    group: Any = None,
    *,
    where: Any = None,
    dtype: Any = None,
    out: Any = None,
    check: Check = UNLESS_CAPTURED,
    tune: Tune = None,
) -> Any:
    """Gives every rank the index in the whole sequence of the first least value or NaN, or -1 if there is none."""
    arrays = {"values": values}
    add_picks(arrays, None, None, where)
    return group.execute(_argmin.argmin_rule, arrays, out, tune, dtype=dtype)


@reaches_all
def argmax(
    values: Any,
    group: Any = None,
    *,
    where: Any = None,
    dtype: Any = None,
    out: Any = None,
    check: Check = UNLESS_CAPTURED,
    tune: Tune = None,
) -> Any:
    """As `argmin`, for the greatest value."""
    arrays = {"values": values}
    add_picks(arrays, None, None, where)
    return group.execute(_argmin.argmax_rule, arrays, out, tune, dtype=dtype)


@keeps_shards
def inclusive_scan(
    values: Any,
    op: Op = "sum",
    group: Any = None,
    *,
    init: Any = None,
    reverse: bool = False,
    dtype: Any = None,
    out: Any = None,
    check: Check = UNLESS_CAPTURED,
    tune: Tune = None,
) -> Any:
    """Gives each rank its own rows of the scan of the whole sequence. `out` may be `values`."""
    options = {"op": op, "init": number(init), "dtype": dtype, "reverse": reverse}
    return group.execute(_scan.inclusive_rule, {"values": values}, out, tune, **options)


@keeps_shards
def exclusive_scan(
    values: Any,
    op: Op = "sum",
    group: Any = None,
    *,
    init: Any = None,
    reverse: bool = False,
    dtype: Any = None,
    out: Any = None,
    check: Check = UNLESS_CAPTURED,
    tune: Tune = None,
) -> Any:
    """The exclusive form of `inclusive_scan`."""
    options = {"op": op, "init": number(init), "dtype": dtype, "reverse": reverse}
    return group.execute(_scan.exclusive_rule, {"values": values}, out, tune, **options)


@reaches_all
def histogram(
    samples: Any,
    bins: Any,
    range: Any = None,
    group: Any = None,
    *,
    weights: Any = None,
    dtype: Any = None,
    out: Any = None,
    check: Check = UNLESS_CAPTURED,
    tune: Tune = None,
) -> Any:
    """Gives every rank the histogram of all ranks' samples."""
    arrays, options = _histogram.arguments_of(samples, bins, range, weights)
    return group.execute(_histogram.rule, arrays, out, tune, dtype=dtype, **options)
