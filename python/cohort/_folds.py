"""Reductions and scans. docs/python.md describes the arguments that they share."""

from functools import lru_cache
from typing import Any

import numpy as np

from ._call import Call
from ._options import OPERATOR_ALIASES, UNLESS_CAPTURED, Check, Op, Operator, Tune
from ._plans import OPERATORS, Algorithm
from ._types import FLOAT64, INT64, UINT64, Type, bytes_of, computed_as, item_of, supported, type_named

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
def _working_type(op: str | None, values: Type, out: Type, init_needs_out: bool) -> Type:
    """The type in which `out` does not narrow the work, as in NumPy. `op` is None for the caller's own.

    `init_needs_out` says that the initial value lies outside the range that int64 and uint64 share.
    """
    if values.names or out.names or (values.kind == "c") != (out.kind == "c"):
        return out
    is_bitwise = op in ("bit_and", "bit_or", "bit_xor")
    if values.kind in "biu":
        if op == "mean":
            return FLOAT64
        if op in ("sum", "prod") and out.kind == "b" and values.kind != "b":
            return _numpy_result(op, values)
        # These wrap, so the bits that `out` keeps do not depend on those that it drops.
        if out.kind in "iu" and (is_bitwise or op in ("sum", "prod")):
            return out
    elif is_bitwise:
        return out
    common = np.promote_types(computed_as(values), computed_as(out))
    # NumPy joins uint64 and a signed type in float64, which would round.
    if common.kind == "f" and values.kind in "iu" and out.kind in "iu":
        return _numpy_result("sum", out if init_needs_out else values)
    return out if common == computed_as(out) else common


@lru_cache(maxsize=1024)
def _accumulator(values: Type, result: Type, chosen: Type) -> Type | None:
    if any(each.names and each != values for each in (result, chosen)):
        raise TypeError(f"the result cannot be a record unless values has the same type, but that has {values}")
    return None if chosen.names else computed_as(chosen)


def _fold(
    algorithm: Algorithm,
    values: Any,
    segments: Any,
    op: Op,
    init: Any,
    dtype: Any,
    out: Any,
    check: Check,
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

    named = None if dtype is None else supported("dtype", type_named(dtype))
    if out is None:
        working = result = call.library.default_type(_numpy_result(op, call.type)) if named is None else named
    else:
        result = call.type_of_out(out)
        needs_out = init is not None and result.kind in "iu" and not 0 <= item_of("init", init, result).item() < 2**63
        working = (
            _working_type(op if isinstance(op, str) else None, call.type, result, needs_out) if named is None else named
        )
    accumulator = _accumulator(call.type, result, working)
    if init is None and op == "prod" and working.kind == "c" and algorithm != Algorithm.INCLUSIVE_SCAN:
        init = 1  # libcohort knows the identities of real numbers only.
    if init is not None:
        call.init_type, call.init = result, bytes_of("init", init, result)
        if accumulator is not None and working != result:
            call.init_type, call.init = accumulator, bytes_of("init", init, accumulator)
    return call.run(algorithm, shape, result, out, tune, check, op, accumulator, reverse, reproducible)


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
    check: Check = UNLESS_CAPTURED,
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
    check: Check = UNLESS_CAPTURED,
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
    check: Check = UNLESS_CAPTURED,
    tune: Tune = None,
) -> Any:
    """An exclusive scan of each segment. Rows in no segment are 0 in a new array, and are left alone in `out`."""
    return _fold(Algorithm.EXCLUSIVE_SCAN, values, offsets, op, init, dtype, out, check, tune, reverse)
