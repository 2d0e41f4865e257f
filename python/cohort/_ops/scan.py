"""Scans."""

from functools import partial
from typing import Any

from .._execute import execute
from .._operands import number, with_segments
from .._options import UNLESS_CAPTURED, Check, Op
from .._rules.call import Call, Number, Spec
from .._rules.folds import fold
from .._rules.rows import rows_of
from .._tuning import Tune


def _rule(
    is_exclusive: bool,
    values: Spec,
    out: Spec | None = None,
    op: Op = "sum",
    init: Number | None = None,
    dtype: Any = None,
    reverse: bool = False,
    **segments: Any,
) -> Call:
    rows = rows_of("exclusive_scan" if is_exclusive else "inclusive_scan", values, **segments)
    call = fold(rows, values.shape, op, init, dtype, out, is_exclusive, reverse=bool(reverse))
    # Offsets and bounds may leave rows in no segment.
    return call._replace(leaves_gaps=True) if len(rows.inputs) > 1 else call


inclusive_rule = partial(_rule, False)
exclusive_rule = partial(_rule, True)


def inclusive_scan(
    values: Any,
    op: Op = "sum",
    *,
    init: Any = None,
    reverse: bool = False,
    dtype: Any = None,
    out: Any = None,
    tune: Tune = None,
) -> Any:
    """Gives for each row the fold of all rows up to and including it. `out` may be `values`."""
    return execute(
        inclusive_rule, {"values": values}, out, False, tune, op=op, init=number(init), dtype=dtype, reverse=reverse
    )


def exclusive_scan(
    values: Any,
    op: Op = "sum",
    *,
    init: Any = None,
    reverse: bool = False,
    dtype: Any = None,
    out: Any = None,
    tune: Tune = None,
) -> Any:
    """Gives for each row the fold of all rows before it. `out` may be `values`."""
    return execute(
        exclusive_rule, {"values": values}, out, False, tune, op=op, init=number(init), dtype=dtype, reverse=reverse
    )


def segmented_inclusive_scan(
    values: Any,
    offsets: Any,
    op: Op = "sum",
    *,
    init: Any = None,
    reverse: bool = False,
    dtype: Any = None,
    out: Any = None,
    check: Check = UNLESS_CAPTURED,
    tune: Tune = None,
) -> Any:
    """An inclusive scan of each segment. Rows in no segment are 0 in a new array, and are left alone in `out`."""
    arrays, size = with_segments(values, offsets)
    return execute(
        inclusive_rule,
        arrays,
        out,
        check,
        tune,
        segment_size=size,
        op=op,
        init=number(init),
        dtype=dtype,
        reverse=reverse,
    )


def segmented_exclusive_scan(
    values: Any,
    offsets: Any,
    op: Op = "sum",
    *,
    init: Any = None,
    reverse: bool = False,
    dtype: Any = None,
    out: Any = None,
    check: Check = UNLESS_CAPTURED,
    tune: Tune = None,
) -> Any:
    """An exclusive scan of each segment. Rows in no segment are 0 in a new array, and are left alone in `out`."""
    arrays, size = with_segments(values, offsets)
    return execute(
        exclusive_rule,
        arrays,
        out,
        check,
        tune,
        segment_size=size,
        op=op,
        init=number(init),
        dtype=dtype,
        reverse=reverse,
    )
