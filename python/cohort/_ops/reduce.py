"""Reductions."""

from typing import Any

from .._axis import FIRST, execute_along
from .._entry import traceable
from .._operands import add_picks, check_for, number, with_groups
from .._options import UNLESS_CAPTURED, Check, Op, checked_ddof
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
    empty: Number | None = None,
    ddof: float = 0,
    **segments: Any,
) -> Call:
    rows = rows_of("reduce", values, **segments)
    return fold(rows, rows.reduced, op, init, dtype, out, True, empty, ddof, reproducible=bool(reproducible))


def options_of(op: Op, init: Any, empty: Any, ddof: float, dtype: Any, reproducible: bool) -> dict[str, Any]:
    """Those that have their defaults are left out, since each costs every call some time."""
    options: dict[str, Any] = {"op": op}
    if init is not None:
        options["init"] = number(init)
    if empty is not None:
        options["empty"] = number(empty)
    if ddof != 0:
        options["ddof"] = checked_ddof(ddof)
    if dtype is not None:
        options["dtype"] = dtype
    if reproducible:
        options["reproducible"] = True
    return options


@traceable
def reduce(
    values: Any,
    op: Op = "sum",
    *,
    axis: int | None = FIRST,
    indices: Any = None,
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
    """Folds the values along an axis, in order. No values give `empty`, or `init`, or else the operator's identity."""
    arrays = {"values": values}
    add_picks(arrays, indices, weights, where)
    options = options_of(op, init, empty, ddof, dtype, reproducible)
    return execute_along(axis, rule, arrays, out, indices is not None and check, tune, options, drops_axis=True)


@traceable
def segmented_reduce(
    values: Any,
    offsets: Any,
    op: Op = "sum",
    *,
    axis: int | None = FIRST,
    indices: Any = None,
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
    """Folds each segment `values[offsets[s]:offsets[s + 1]]`. `offsets` may also be `fixed_size`, `bounds` or `Groups`.

    With `indices`, the segments are those of `values[indices]`, which is never written out.
    """
    arrays, size = with_groups(values, offsets)
    if not (indices is weights is where is None):
        add_picks(arrays, indices, weights, where, size)
    options = options_of(op, init, empty, ddof, dtype, reproducible)
    if size:
        options["segment_size"] = size
    return execute_along(axis, rule, arrays, out, check and check_for(arrays, check), tune, options)
