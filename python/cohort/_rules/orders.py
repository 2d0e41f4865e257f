"""The order of keys, and the values that go with them."""

import math
from typing import Any, NamedTuple, TypeAlias

import numpy as np

from .._options import Less, Operator
from .._types import computed_as
from .call import Function, Scalar, Spec, are_same, count_scalar, is_known, require_one_type

KeyBits: TypeAlias = tuple[int, int]


class Order(NamedTuple):
    """The parts of a `Call` that the order decides."""

    functions: dict[str, Function]
    scalars: dict[str, Scalar]
    options: dict[str, int]


def order_of(keys: Spec, less: Less | None, descending: Any, key_bits: KeyBits | None = None) -> Order:
    if not (less is None or isinstance(less, Operator) or callable(less)):
        raise TypeError(f"less must be a cohort.Operator or a function, not {type(less).__name__}")
    if keys.dtype.names and not isinstance(less, Operator):
        raise TypeError(f"{keys.name} holds records, so the call needs a cohort.Operator as less")
    scalars = {}
    if key_bits is not None:
        if less is not None or keys.dtype.kind == "c":
            raise TypeError("key_bits needs real keys, and no comparator")
        if not key_bits[0] <= key_bits[1] <= 8 * keys.dtype.itemsize:
            raise ValueError(f"key_bits is {key_bits}, which is no range of the bits of {keys.dtype}")
        scalars = {"begin_bit": count_scalar(key_bits[0]), "end_bit": count_scalar(key_bits[1])}
    functions = {} if less is None else {"less": Function(less, computed_as(keys.dtype), np.dtype(bool))}
    return Order(functions, scalars, {"descending": bool(descending)})


def order_of_pair(first: Spec, second: Spec, less: Less | None, descending: Any, key_bits: KeyBits | None) -> Order:
    """Only real numbers in their natural order may have different types."""
    are_real = not any(each.dtype.names or each.dtype.kind == "c" for each in (first, second))
    if less is not None or key_bits is not None or not are_real:
        require_one_type(first, second)
    return order_of(first, less, descending, key_bits)


def columns_beside(keys: Spec, values: Spec) -> Any:
    """How many values go with each key. Their shape starts with that of the keys."""
    if not are_same(values.shape[: len(keys.shape)], keys.shape):
        raise ValueError(
            f"{values.name} has the shape {values.shape}, which does not start with that of {keys.name}, {keys.shape}"
        )
    return math.prod(values.shape[len(keys.shape) :])


def is_zero(size: Any) -> bool:
    return is_known(size) and size == 0
