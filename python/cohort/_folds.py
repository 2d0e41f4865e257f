"""Reductions and scans. docs/python.md describes the arguments that they share."""

from functools import lru_cache
from typing import Any

from ._call import Call
from ._options import OPERATOR_ALIASES, Op, Operator, Tune
from ._plans import OPERATORS, Algorithm
from ._types import BFLOAT16, FLOAT32, FLOAT64, INT64, UINT64, Type, bytes_of

_WHOLE = object()  # in place of segments


def _operator(op: Op, values: Type) -> Op:
    if isinstance(op, str):
        op = OPERATOR_ALIASES.get(op, op)
        if op not in OPERATORS:
            raise ValueError(f"there is no operator {op!r}; the names are {', '.join(OPERATORS)}")
    elif not (isinstance(op, Operator) or callable(op)):
        raise TypeError(f"op must be a name, a cohort.Operator or a function, not {type(op).__name__}")
    if values.names and not isinstance(op, Operator):
        raise TypeError("values are records, so op must be a cohort.Operator")
    return op


def _numpy_result(op: Op, values: Type) -> Type:
    if values.kind in "biu":
        if op == "mean":
            return FLOAT64
        if op in ("sum", "prod"):
            return UINT64 if values.kind == "u" else INT64
    return values


@lru_cache(maxsize=1024)
def _accumulator(values: Type, result: Type, chosen: Type) -> Type | None:
    if any(each.names and each != values for each in (result, chosen)):
        raise TypeError(f"the result cannot be a record unless values has the same type, but that has {values}")
    if chosen.names:
        return None
    return FLOAT32 if chosen == BFLOAT16 or (chosen.kind == "f" and chosen.itemsize == 2) else chosen


def _fold(
    algorithm: Algorithm,
    values: Any,
    segments: Any,
    op: Op,
    init: Any,
    dtype: Any,
    out: Any,
    check: bool,
    tune: Tune,
    reverse: bool = False,
    reproducible: bool = False,
) -> Any:
    call = Call("values", values)
    op = _operator(op, call.type)
    shape = call.take_rows()
    if segments is not _WHOLE:
        call.take_segments(segments)
    if algorithm != Algorithm.REDUCE:
        shape = tuple(call.values.shape)
    elif segments is not _WHOLE:
        shape = (call.segment_count, *shape)

    # As in NumPy, the work is done in dtype, or else in the type of out.
    named = None if dtype is None else call.type_named(dtype)
    if out is not None:
        result = call.type_of_out(out)
    else:
        result = call.library.default_type(_numpy_result(op, call.type)) if named is None else named
    working = result if named is None else named
    accumulator = _accumulator(call.type, result, working)
    if init is None and op == "prod" and working.kind == "c" and algorithm != Algorithm.INCLUSIVE_SCAN:
        init = 1  # libcohort knows the identities of real numbers only.
    start = None if init is None else bytes_of("init", init, result)
    if init is not None and accumulator is not None:
        bytes_of("init", init, accumulator)  # It travels in the result's type, but must fit this one too.
    return call.run(algorithm, shape, result, out, tune, check, op, accumulator, start, reverse, reproducible)


def reduce(
    values: Any,
    op: Op = "sum",
    *,
    init: Any = None,
    dtype: Any = None,
    out: Any = None,
    reproducible: bool = False,
    tune: Tune = None,
) -> Any:
    """Folds the values along their first axis, in order. No values give `init`, or else the operator's identity."""
    return _fold(Algorithm.REDUCE, values, _WHOLE, op, init, dtype, out, False, tune, False, reproducible)


def segmented_reduce(
    values: Any,
    offsets: Any,
    op: Op = "sum",
    *,
    init: Any = None,
    dtype: Any = None,
    out: Any = None,
    reproducible: bool = False,
    check: bool = True,
    tune: Tune = None,
) -> Any:
    """Folds each segment `values[offsets[s]:offsets[s + 1]]`. `offsets` may also be a `fixed_size` or `bounds`."""
    return _fold(Algorithm.REDUCE, values, offsets, op, init, dtype, out, check, tune, False, reproducible)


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
    return _fold(Algorithm.INCLUSIVE_SCAN, values, _WHOLE, op, init, dtype, out, False, tune, reverse)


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
    return _fold(Algorithm.EXCLUSIVE_SCAN, values, _WHOLE, op, init, dtype, out, False, tune, reverse)


def segmented_inclusive_scan(
    values: Any,
    offsets: Any,
    op: Op = "sum",
    *,
    init: Any = None,
    reverse: bool = False,
    dtype: Any = None,
    out: Any = None,
    check: bool = True,
    tune: Tune = None,
) -> Any:
    """An inclusive scan of each segment. Rows in no segment are 0 in a new array, and are left alone in `out`."""
    return _fold(Algorithm.INCLUSIVE_SCAN, values, offsets, op, init, dtype, out, check, tune, reverse)


def segmented_exclusive_scan(
    values: Any,
    offsets: Any,
    op: Op = "sum",
    *,
    init: Any = None,
    reverse: bool = False,
    dtype: Any = None,
    out: Any = None,
    check: bool = True,
    tune: Tune = None,
) -> Any:
    """An exclusive scan of each segment. Rows in no segment are 0 in a new array, and are left alone in `out`."""
    return _fold(Algorithm.EXCLUSIVE_SCAN, values, offsets, op, init, dtype, out, check, tune, reverse)
