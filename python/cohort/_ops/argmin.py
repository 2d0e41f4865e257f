"""argmin and argmax."""

from functools import partial
from typing import Any

from .._axis import FIRST, execute_along
from .._operands import with_segments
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


def argmin(values: Any, *, axis: int | None = FIRST, dtype: Any = None, out: Any = None, tune: Tune = None) -> Any:
    """The index of the first least value or NaN along an axis, or -1 if there are no values."""
    return execute_along(axis, argmin_rule, {"values": values}, out, False, tune, {"dtype": dtype}, drops_axis=True)


def argmax(values: Any, *, axis: int | None = FIRST, dtype: Any = None, out: Any = None, tune: Tune = None) -> Any:
    """The index of the first greatest value or NaN along an axis, or -1 if there are no values."""
    return execute_along(axis, argmax_rule, {"values": values}, out, False, tune, {"dtype": dtype}, drops_axis=True)


def segmented_argmin(
    values: Any,
    offsets: Any,
    *,
    axis: int | None = FIRST,
    dtype: Any = None,
    out: Any = None,
    check: Check = UNLESS_CAPTURED,
    tune: Tune = None,
) -> Any:
    """argmin of each segment, counted from the start of the axis. An empty segment gives -1."""
    arrays, size = with_segments(values, offsets)
    return execute_along(axis, argmin_rule, arrays, out, check, tune, {"segment_size": size, "dtype": dtype})


def segmented_argmax(
    values: Any,
    offsets: Any,
    *,
    axis: int | None = FIRST,
    dtype: Any = None,
    out: Any = None,
    check: Check = UNLESS_CAPTURED,
    tune: Tune = None,
) -> Any:
    """argmax of each segment, counted from the start of the axis. An empty segment gives -1."""
    arrays, size = with_segments(values, offsets)
    return execute_along(axis, argmax_rule, arrays, out, check, tune, {"segment_size": size, "dtype": dtype})
