"""The operator and the types of a reduction or a scan."""

from collections.abc import Mapping
from functools import lru_cache
from typing import Any

import numpy as np

from .._options import CPP_OPERATORS, OPERATOR_ALIASES, STATISTICS, Op, Operator
from .._types import FLOAT64, INT64, UINT64, Shape, Type, bytes_of, computed_as, promoted
from .call import Call, Function, Number, Scalar, Spec, result_of, type_asked
from .picks import require_real
from .rows import Rows

_NAMES = (*CPP_OPERATORS, *STATISTICS)


def function_of(op: Op, values: Type) -> Function:
    """The caller's operator, on items of this type."""
    if isinstance(op, str):
        if OPERATOR_ALIASES.get(op, op) not in _NAMES:
            raise ValueError(f"there is no operator {op!r}; the names are {', '.join(_NAMES)}")
        op = CPP_OPERATORS.get(op) or STATISTICS.get(op, op)
    elif not (isinstance(op, Operator) or callable(op)):
        raise TypeError(f"op must be a name, a cohort.Operator or a function, not {type(op).__name__}")
    if values.names and not isinstance(op, Operator):
        raise TypeError("values are records, so op must be a cohort.Operator")
    return Function(op, values)


def _numpy_result(op: str | None, values: Type) -> Type:
    if values.kind in "biu":
        if op in STATISTICS.values():
            return FLOAT64
        if op in ("plus", "multiplies"):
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
        if op in STATISTICS.values():
            return FLOAT64
        if op in ("plus", "multiplies") and out.kind == "b" and values.kind != "b":
            return _numpy_result(op, values)
        # These wrap, so the bits that `out` keeps do not depend on those that it drops.
        if out.kind in "iu" and (is_bitwise or op in ("plus", "multiplies")):
            return out
    elif is_bitwise:
        return out
    common = np.promote_types(computed_as(values), computed_as(out))
    # NumPy joins uint64 and a signed type in float64, which would round.
    if common.kind == "f" and values.kind in "iu" and out.kind in "iu":
        return _numpy_result("plus", out if init_needs_out else values)
    return out if common == computed_as(out) else common


@lru_cache(maxsize=1024)
def _accumulator(values: Type, result: Type, chosen: Type) -> Type | None:
    if any(each.names and each != values for each in (result, chosen)):
        raise TypeError(f"the result cannot be a record unless values has the same type, but that has {values}")
    return None if chosen.names else computed_as(chosen)


def _needs_out(init: Number | None, result: Type) -> bool:
    if init is None or result.kind not in "iu":
        return False
    bytes_of("init", init.value, result)  # Only a number can be compared.
    return not 0 <= init.value < 2**63


def _terms_of(inputs: dict[str, Spec], op: str | None) -> Type:
    """The type of what is folded."""
    values, weights = inputs["values"], inputs.get("weights")
    if weights is None:
        return values.dtype
    if op not in ("plus", "mean"):
        raise ValueError("weights are for 'sum' and 'mean'")
    require_real(values)
    return promoted(values.dtype, weights.dtype)


def fold(
    rows: Rows,
    shape: Shape,
    op: Op = "sum",
    init: Number | None = None,
    dtype: Any = None,
    out: Spec | None = None,
    needs_identity: bool = False,
    empty: Number | None = None,
    ddof: float = 0,
    **flags: bool,
) -> Call:
    """A call whose result has this shape. `flags` are the algorithm's own options."""
    values = rows.inputs["values"]
    op = function_of(op, values.dtype).op
    name = op if isinstance(op, str) else None
    if name in STATISTICS.values() and "reduce" not in rows.algorithm:
        raise ValueError("a mean is a reduce, as are a variance and a logsumexp; this call takes none of them")
    terms = _terms_of(rows.inputs, name)
    working = type_asked(dtype)
    if out is None:
        working = result = values.default_type(_numpy_result(name, terms)) if working is None else working
    else:
        result = out.dtype
        if working is None:
            working = _working_type(name, terms, result, _needs_out(init, result))
    accumulator = _accumulator(terms, result, working)
    init_type = result if accumulator is None or working == result else accumulator

    def packed(value: Any) -> bytes:
        as_result = bytes_of("init", value, result)  # It must fit both types.
        return as_result if init_type is result else bytes_of("init", value, init_type)

    scalars = dict(rows.scalars)
    if ddof:
        if name not in ("variance", "standard_deviation"):
            raise ValueError("ddof is for 'var' and 'std'")
        scalars["ddof"] = Scalar(FLOAT64, bytes_of("ddof", ddof, FLOAT64))
    if init is None and name == "multiplies" and working.kind == "c" and needs_identity:
        scalars["init"] = Scalar(init_type, packed(1))  # libcohort knows the identities of real numbers only.
    fixed = [each.value for each in scalars.values()]
    if init is not None:
        scalars["init"] = Scalar(init_type, packed(init.value))
    if empty is not None:
        scalars["if_empty"] = Scalar(result, bytes_of("empty", empty.value, result))

    def renew(options: Mapping[str, Any]) -> list[bytes] | None:
        found = fixed.copy()
        if init is not None:
            given = options["init"]
            is_chosen = out is not None and dtype is None
            if is_chosen and _working_type(name, terms, result, _needs_out(given, result)) != working:
                return None
            found.append(packed(given.value))
        if empty is not None:
            found.append(bytes_of("empty", options["empty"].value, result))
        return found

    options: dict[str, int | Type] = {**rows.options, **flags}
    if accumulator is not None:
        options["accumulator"] = accumulator
    return Call(
        rows.algorithm,
        rows.inputs,
        {"out": result_of(result, shape, out)},
        scalars,
        {"op": Function(op, result if accumulator is None else accumulator)},
        options,
        renew=None if init is None and empty is None else renew,
    )


def sum_of_products(
    rows: Rows,
    a: Spec,
    terms: Type,
    shape: Shape,
    dtype: Any,
    out: Spec | None,
    init: Number | None = None,
    **flags: bool,
) -> Call:
    """A call on `a` and on the values of `rows` as "b". Its types are those of a sum of such terms."""
    others = dict(rows.inputs)
    b = others.pop("values")
    require_real(a)
    require_real(b)
    call = fold(
        rows._replace(inputs={"values": b._replace(dtype=terms)}),
        shape,
        "sum",
        init,
        dtype,
        out,
        False,
        None,
        0,
        **flags,
    )
    return call._replace(inputs={"a": a, "b": b, **others}, functions={})
