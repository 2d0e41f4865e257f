"""A kernel's arguments, as numba-cuda passes them: a flat list of numbers and addresses."""

from collections.abc import Iterator
from enum import Enum
from typing import Any

import numpy as np
from numba.cuda.typing.typeof import typeof

WORD_BYTES = 8


def _numbers(value: Any) -> Iterator[Any]:
    match value:
        case np.ndarray():
            # It has no owner.
            yield from (0, 0, value.size, value.itemsize, value.ctypes.data, *value.shape, *value.strides)
        case np.void():
            yield value.__array_interface__["data"][0]
        case tuple():
            for part in value:
                yield from _numbers(part)
        case Enum():
            yield value.value
        case complex() | np.complexfloating():
            yield from (value.real, value.imag)
        case int() | float() | np.number() | np.bool_() | np.datetime64():
            yield value
        case _:
            raise TypeError(
                f"a simulated kernel takes NumPy arrays, numbers and tuples of them, not a {type(value).__name__}"
            )


def packed(arguments: tuple[Any, ...]) -> bytes:
    """Each number is at the start of a word."""
    return b"".join(np.array(number).tobytes().ljust(WORD_BYTES, b"\0") for number in _numbers(arguments))


def types_of(arguments: tuple[Any, ...]) -> tuple[Any, ...]:
    return tuple(map(typeof, arguments))
