"""argmin and argmax."""

from functools import partial
from typing import Any

from .._axis import FIRST, execute_along
from .._entry import traceable
from .._execute import Rule
from .._operands import add_picks, check_for, with_groups
from .._options import UNLESS_CAPTURED, Check
from .._rules.call import Call, Spec, integer_result
from .._rules.rows import rows_of
from .._tuning import Tune


def _rule(algorithm: str, values: Spec, out: Spec | None = None, dtype: Any = None, **segments: Any) -> Call:
    rows = rows_of(algorithm, values, **segments)
    indices = integer_result(values, rows.reduced, dtype, out)
    return Call(rows.algorithm, rows.inputs, {"out": indices}, rows.scalars, options=rows.options)


argmin_rule = partial(_rule, "argmin")
argmax_rule = partial(_rule, "argmax")


def _search(
    rule: Rule,
    arrays: dict[str, Any],
    axis: int | None,
    indices: Any,
    where: Any,
    out: Any,
    check: Check,
    tune: Tune,
    **options: Any,
) -> Any:
    add_picks(arrays, indices, None, where, options.get("segment_size", 0))
    return execute_along(
        axis, rule, arrays, out, check_for(arrays, check), tune, options, "segment_size" not in options
    )


@traceable
def argmin(
    values: Any,
    *,
    axis: int | None = FIRST,
    indices: Any = None,
    where: Any = None,
    dtype: Any = None,
    out: Any = None,
    check: Check = UNLESS_CAPTURED,
    tune: Tune = None,
) -> Any:
    """The index of the first least value or NaN along an axis, or -1 if there are no values."""
    return _search(argmin_rule, {"values": values}, axis, indices, where, out, check, tune, dtype=dtype)


@traceable
def argmax(
    values: Any,
    *,
    axis: int | None = FIRST,
    indices: Any = None,
    where: Any = None,
    dtype: Any = None,
    out: Any = None,
    check: Check = UNLESS_CAPTURED,
    tune: Tune = None,
) -> Any:
    """The index of the first greatest value or NaN along an axis, or -1 if there are no values."""
    return _search(argmax_rule, {"values": values}, axis, indices, where, out, check, tune, dtype=dtype)


@traceable
def segmented_argmin(
    values: Any,
    offsets: Any,
    *,
    axis: int | None = FIRST,
    indices: Any = None,
    where: Any = None,
    dtype: Any = None,
    out: Any = None,
    check: Check = UNLESS_CAPTURED,
    tune: Tune = None,
) -> Any:
    """argmin of each segment, counted from the start of the axis or of `indices`. An empty segment gives -1."""
    arrays, size = with_groups(values, offsets)
    return _search(argmin_rule, arrays, axis, indices, where, out, check, tune, segment_size=size, dtype=dtype)


@traceable
def segmented_argmax(
    values: Any,
    offsets: Any,
    *,
    axis: int | None = FIRST,
    indices: Any = None,
    where: Any = None,
    dtype: Any = None,
    out: Any = None,
    check: Check = UNLESS_CAPTURED,
    tune: Tune = None,
) -> Any:
    """argmax of each segment, counted from the start of the axis or of `indices`. An empty segment gives -1."""
    arrays, size = with_groups(values, offsets)
    return _search(argmax_rule, arrays, axis, indices, where, out, check, tune, segment_size=size, dtype=dtype)
