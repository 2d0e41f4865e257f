"""Reductions."""

from typing import Any

from .._axis import FIRST, execute_along
from .._operands import number, with_segments
from .._options import UNLESS_CAPTURED, Check, Op
from .._rules.call import Call, Number, Spec
from .._rules.folds import fold
from .._rules.rows import rows_of
from .._tuning import Tune


def rule(
    values: Spec,
    out: Spec | None = None,
    op: Op = "sum",
    init: Number | None = None,
    dtype: Any = None,
    reproducible: bool = False,
    **segments: Any,
) -> Call:
    rows = rows_of("reduce", values, **segments)
    return fold(rows, rows.reduced, op, init, dtype, out, True, reproducible=bool(reproducible))


def reduce(
    values: Any,
    op: Op = "sum",
    *,
    axis: int | None = FIRST,
    init: Any = None,
    dtype: Any = None,
    out: Any = None,
    reproducible: bool = False,
    tune: Tune = None,
) -> Any:
    """Folds the values along an axis, in order. No values give `init`, or else the operator's identity."""
    return execute_along(
        axis,
        rule,
        {"values": values},
        out,
        False,
        tune,
        {"op": op, "init": number(init), "dtype": dtype, "reproducible": reproducible},
        drops_axis=True,
    )


def segmented_reduce(
    values: Any,
    offsets: Any,
    op: Op = "sum",
    *,
    axis: int | None = FIRST,
    init: Any = None,
    dtype: Any = None,
    out: Any = None,
    reproducible: bool = False,
    check: Check = UNLESS_CAPTURED,
    tune: Tune = None,
) -> Any:
    """Folds each segment `values[offsets[s]:offsets[s + 1]]`. `offsets` may also be a `fixed_size` or `bounds`."""
    arrays, size = with_segments(values, offsets)
    return execute_along(
        axis,
        rule,
        arrays,
        out,
        check,
        tune,
        {"segment_size": size, "op": op, "init": number(init), "dtype": dtype, "reproducible": reproducible},
    )
