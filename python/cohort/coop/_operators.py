"""Python functions as the operators of device-wide algorithms."""

from collections.abc import Callable
from typing import Any

from .._types import Type
from ._compilers import installed
from ._values import CPP_NUMBERS
from ._wrapper import Callback, symbol_of


def compile_operator(
    function: Callable[..., Any], dtype: Type, arch: int, result: Type | None = None
) -> tuple[str, bytes]:
    """The name and the LTO-IR of a cohort_operator of two `dtype` values. It gives a `result`, or else a `dtype`."""
    if dtype.name not in CPP_NUMBERS:
        raise TypeError(f"an operator written in Python works on real numbers, not on {dtype}")
    returned = dtype if result is None else result
    callback = Callback("op", getattr(function, "py_func", function), (dtype.name, dtype.name), returned.name)
    return symbol_of(callback), installed()[0].lto_ir(callback, arch)
