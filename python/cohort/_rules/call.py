"""What a rule takes and gives."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from types import MappingProxyType
from typing import Any, NamedTuple, TypeAlias

from .._options import Op
from .._types import INT64, Shape, Type, narrowed, supported, type_named


class Spec(NamedTuple):
    """An array without its items. `name` is the argument's."""

    name: str
    dtype: Type
    shape: Shape
    is_wide: bool = True  # whether its library makes arrays of 64-bit numbers

    def default_type(self, dtype: Type) -> Type:
        """The type of a result that goes with this array, where NumPy's would be `dtype`."""
        return dtype if self.is_wide else narrowed(dtype)


@dataclass(slots=True, unsafe_hash=True)
class Number:
    """A caller's number. All of one type are equal and share a prepared call, so their rule gives `Call.renew`."""

    value: Any = field(compare=False)
    dtype: Any = None  # if it is not one of Python's
    python_type: type | None = None


class Scalar(NamedTuple):
    dtype: Type
    value: bytes


class Function(NamedTuple):
    op: Op  # A name is that of C++.
    dtype: Type  # what it works on


# From options that differ only in the values of `Number`s, to the values of the call's scalars.
# It gives None if more than those would change.
Renew: TypeAlias = Callable[[Mapping[str, Any]], list[bytes] | None]

_NONE: Mapping[str, Any] = MappingProxyType({})


class Call(NamedTuple):
    """A cohort_signature, with the shapes and scalars of one call. The keys are libcohort's names."""

    algorithm: str
    inputs: Mapping[str, Spec]
    outputs: Mapping[str, Spec]
    scalars: Mapping[str, Scalar] = _NONE
    functions: Mapping[str, Function] = _NONE
    options: Mapping[str, int | Type] = _NONE
    leaves_gaps: bool = False  # whether items of the outputs may stay unwritten, so that new ones must start as zeros
    renew: Renew | None = None


class TracedSize:
    """A size that notes what a rule does with it. It has a value, so it may be tested."""


def is_known(size: Any) -> bool:
    """Whether a size may be tested. A tracing compiler's symbol may not."""
    return type(size) is int or isinstance(size, TracedSize)


def length_of(vector: Spec) -> Any:
    if len(vector.shape) != 1:
        raise ValueError(f"{vector.name} must have one axis, but has the shape {vector.shape}")
    return vector.shape[0]


def result_of(dtype: Type, shape: Shape, out: Spec | None) -> Spec:
    """The caller's `out`, which must have this shape, or else a new array of this type."""
    if out is None:
        return Spec("out", dtype, shape)
    if len(out.shape) != len(shape) or any(
        is_known(found) and is_known(wanted) and found != wanted for found, wanted in zip(out.shape, shape, strict=True)
    ):
        raise ValueError(f"{out.name} has the shape {out.shape}, but the result has {shape}")
    return out


def type_asked(dtype: Any) -> Type | None:
    """The type that the argument `dtype` names, if it is given."""
    return None if dtype is None else supported("dtype", type_named(dtype))


def integer_result(values: Spec, shape: Shape, dtype: Any, out: Spec | None) -> Spec:
    """Indices or counts."""
    asked = type_asked(dtype)
    result = out.dtype if out is not None else values.default_type(INT64) if asked is None else asked
    if asked is not None and result != asked:
        raise TypeError(f"dtype is {asked}, but out has the type {result}")
    if result.kind not in "iu":
        raise TypeError(f"the result's type must be an integer, not {result}")
    return result_of(result, shape, out)
