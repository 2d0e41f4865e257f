"""segmented_dot."""

from typing import Any

from .._entry import traceable
from .._execute import execute
from .._operands import add_picks, array_of, check_for, with_groups
from .._options import UNLESS_CAPTURED, Check
from .._rules.call import Call, Spec, are_same
from .._rules.folds import sum_of_products
from .._rules.orders import is_zero
from .._rules.rows import leaves_gaps, rows_of
from .._tuning import Tune
from .._types import promoted
from .reduce import segmented_reduce


def rule(b: Spec, a: Spec, out: Spec | None = None, dtype: Any = None, **given: Any) -> Call:
    if len(b.shape) < 2:
        raise ValueError(f"b must have rows and a last axis, but has the shape {b.shape}")
    rows = rows_of("dot", b, **given)
    if not are_same(a.shape, rows.reduced):
        raise ValueError(f"a has the shape {a.shape}, but b and the segments ask for {rows.reduced}")
    gaps = out is None and leaves_gaps(rows.inputs)
    return sum_of_products(rows, a, promoted(a.dtype, b.dtype), rows.scanned[:-1], dtype, out, clears_gaps=gaps)


@traceable
def segmented_dot(
    a: Any,
    b: Any,
    offsets: Any,
    indices: Any = None,
    *,
    dtype: Any = None,
    out: Any = None,
    check: Check = UNLESS_CAPTURED,
    tune: Tune = None,
) -> Any:
    """For each item i of segment s, the dot product of `a[s]` and `b[indices[i]]` over their last axis.

    Items in no segment of a new result are 0.
    """
    arrays, size = with_groups(b, offsets, "b")
    add_picks(arrays, indices, None, None, size)
    result = execute(rule, arrays | {"a": a}, out, check_for(arrays, check), tune, segment_size=size, dtype=dtype)
    if not any(map(is_zero, array_of("b", b)[1].shape[1:])):
        return result
    # Nothing has run. A reduce checks segments of rows that have no columns, and a product of nothing is 0.
    segmented_reduce(b, offsets, indices=indices, check=check)
    library, _ = array_of("out", result)
    zeros = library.new(result, result.shape, library.inspect("out", result)[0], True)
    if out is None:
        return zeros
    library.assign(out, zeros)
    return out
