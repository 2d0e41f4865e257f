"""segmented_softmax."""

from typing import Any

from .._entry import traceable
from .._execute import execute
from .._operands import add_picks, check_for, with_groups
from .._options import UNLESS_CAPTURED, Check
from .._rules.call import Call, Spec, result_of, type_asked
from .._rules.picks import require_real
from .._rules.rows import leaves_gaps, rows_of
from .._tuning import Tune
from .._types import FLOAT64, Type, computed_as, promoted


def rule(values: Spec, out: Spec | None = None, dtype: Any = None, **given: Any) -> Call:
    require_real(values)
    rows = rows_of("softmax", values, **given)
    usual = values.default_type(FLOAT64) if values.dtype.kind in "biu" else values.dtype
    asked = type_asked(dtype)
    result = result_of(usual if asked is None else asked, rows.scanned, out)
    for each in (result.dtype, usual if asked is None else asked):
        if computed_as(each).kind != "f":
            raise TypeError(f"the result's type must be a float, not {each}")
    accumulator = computed_as(promoted(usual, result.dtype) if asked is None else asked)
    options: dict[str, int | Type] = {
        **rows.options,
        "accumulator": accumulator,
        "clears_gaps": out is None and leaves_gaps(rows.inputs),
    }
    return Call(rows.algorithm, rows.inputs, {"out": result}, rows.scalars, options=options)


@traceable
def segmented_softmax(
    values: Any,
    offsets: Any,
    *,
    indices: Any = None,
    where: Any = None,
    dtype: Any = None,
    out: Any = None,
    check: Check = UNLESS_CAPTURED,
    tune: Tune = None,
) -> Any:
    """Softmax within each segment, column by column. Absent rows get 0, as do those in no segment of a new result."""
    arrays, size = with_groups(values, offsets)
    add_picks(arrays, indices, None, where, size)
    return execute(rule, arrays, out, check_for(arrays, check), tune, segment_size=size, dtype=dtype)
