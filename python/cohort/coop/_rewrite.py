"""Prepares calls of collectives before typing, with what Numba's types do not hold.

A local array's length becomes the keyword `items`, and a plain Python function becomes a value that has a type.
"""

import inspect
from collections.abc import Iterator
from typing import Any

from ._registry import WRITERS, signature_of
from ._values import Function


def _definition(code: Any, variable: Any) -> Any:
    try:
        return code.get_definition(variable)
    except KeyError:
        return None


def _constant(code: Any, variable: Any) -> Any:
    """The global that a variable holds, through any attributes."""
    found = _definition(code, variable)
    if getattr(found, "op", None) == "getattr":
        return getattr(_constant(code, found.value), found.attr, None)
    return found.value if type(found).__name__ in ("Global", "FreeVar") else None


def _calls(code: Any, block: Any) -> Iterator[tuple[Any, Any]]:
    for call in block.find_exprs("call"):
        function = _constant(code, call.func)
        if inspect.isfunction(function) and function in WRITERS:
            yield call, signature_of(WRITERS[function]).parameters


def _forget_code(block: Any, code: Any) -> None:
    """A lambda leaves behind an unused constant, which numba-cuda-mlir cannot lower."""
    for statement in block.body:
        if type(getattr(statement, "value", None)).__name__ == "Const" and statement.value.value is code:
            statement.value.value = None


def prepare_calls(code: Any, block: Any, local_array: Any) -> None:
    for call, parameters in _calls(code, block):
        arguments = dict(zip(parameters, call.args, strict=False)) | dict(call.kws)
        for name, variable in arguments.items():
            found = _definition(code, variable)
            if inspect.isfunction(_constant(code, variable)) and not hasattr(found, "op"):
                found.value = Function(found.value)
            if getattr(found, "op", None) == "make_function":
                _forget_code(block, found.code)
            is_payload = name not in ("array", "state", "scratch") and "items" in parameters
            is_local = getattr(found, "op", None) == "call" and _constant(code, found.func) is local_array
            if is_payload and is_local and "items" not in arguments | dict(call.kws):
                call.kws = [*call.kws, ("items", found.args[0] if found.args else dict(found.kws).get("shape"))]
