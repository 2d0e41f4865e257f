"""Python functions as the operators of device-wide algorithms."""

from collections.abc import Callable
from typing import Any

from .._types import Type
from ._compilers import installed
from ._values import CPP_NUMBERS
from ._wrapper import Callback, symbol_of


def compile_operator(function: Callable[..., Any], dtype: Type, arch: int) -> tuple[str, bytes]:
    """The name and the LTO-IR of a cohort_operator."""
    if dtype.name not in CPP_NUMBERS:
        raise TypeError(f"an operator written in Python works on real numbers, not on {dtype}")
    callback = Callback("op", getattr(function, "py_func", function), (dtype.name, dtype.name), dtype.name)
    return symbol_of(callback), installed()[0].lto_ir(callback, arch)
