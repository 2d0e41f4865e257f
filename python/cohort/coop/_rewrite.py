"""Prepares calls of collectives before typing, with what Numba's types do not hold.

A local array's length becomes the keyword `items`, and a plain Python function becomes a value that has a type.
A shared scratch's length and alignment become underscored keywords. Only here can a local array be told from a shared
one, and both from global memory.
"""

import copy
import inspect
from collections.abc import Iterator
from typing import Any

from ._registry import WRITERS, signature_of
from ._values import Function, Misuse

_IN_GLOBAL_MEMORY = {"next_tile": "words", "stream": "array"}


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
            yield call, function


def _forget_code(block: Any, code: Any) -> None:
    """A lambda leaves behind an unused constant, which numba-cuda-mlir cannot lower."""
    for statement in block.body:
        if type(getattr(statement, "value", None)).__name__ == "Const" and statement.value.value is code:
            statement.value.value = None


def _give_type(code: Any, variable: Any, value: Any) -> None:
    """Makes a variable that holds a global hold this value. An attribute becomes a global of its own."""
    found = root = _definition(code, variable)
    while hasattr(root, "op"):
        root = _definition(code, root.value)
    if root is not found:
        root = copy.copy(root)
        for statement in (statement for block in code.blocks.values() for statement in block.body):
            if getattr(statement, "value", None) is found:
                statement.value = root
                code._definitions[statement.target.name] = [root]
    root.value = value


def _made_with(code: Any, variable: Any, space: Any) -> dict[str, Any]:
    """The arguments of `space.array`, if the variable holds what that gave. `space` is cuda.local or cuda.shared."""
    found = _definition(code, variable)
    if getattr(found, "op", None) != "call" or _constant(code, found.func) is not space.array:
        return {}
    return dict(zip(("shape", "dtype", "alignment"), found.args, strict=False)) | dict(found.kws)


def _lies_in(code: Any, variable: Any, space: Any) -> bool:
    """It follows slices, and methods such as `view`."""
    if _made_with(code, variable, space):
        return True
    found = _definition(code, variable)
    op = getattr(found, "op", None)
    if op not in ("call", "getattr", "getitem", "static_getitem"):
        return False
    return _lies_in(code, found.func if op == "call" else found.value, space)


def _length(code: Any, shape: Any) -> Any:
    found = _definition(code, shape)
    return found.value if type(found).__name__ == "Const" else _constant(code, shape)


def _give_items(code: Any, call: Any, arguments: dict[str, Any], local: Any) -> None:
    shapes = [
        (name, shape)
        for name, variable in arguments.items()
        if name not in ("array", "offsets", "state", "scratch")
        and (shape := _made_with(code, variable, local).get("shape")) is not None
    ]
    if not shapes:
        return
    (first, items), *others = shapes
    for name, shape in others:
        wanted, found = _length(code, items), _length(code, shape)
        if isinstance(wanted, int) and isinstance(found, int) and found < wanted:
            raise Misuse(f"{name} has {found} items, but {first} has {wanted}")
    call.kws = [*call.kws, ("items", items)]


def _describe_scratch(call: Any, made_with: dict[str, Any], parameters: Any) -> None:
    for keyword, argument in {"_scratch_length": "shape", "_scratch_alignment": "alignment"}.items():
        if keyword in parameters and argument in made_with and keyword not in dict(call.kws):
            call.kws = [*call.kws, (keyword, made_with[argument])]


def _prepare_functions(code: Any, block: Any, variable: Any) -> None:
    given, found = _constant(code, variable), _definition(code, variable)
    if inspect.isfunction(given):
        _give_type(code, variable, Function(given))
    elif type(given) is tuple and any(map(inspect.isfunction, given)):
        _give_type(code, variable, tuple(Function(part) if inspect.isfunction(part) else part for part in given))
    elif getattr(found, "op", None) == "make_function":
        _forget_code(block, found.code)
    elif getattr(found, "op", None) == "build_tuple":
        for part in found.items:
            _prepare_functions(code, block, part)


def _prepare(code: Any, block: Any, call: Any, function: Any, cuda: Any) -> None:
    parameters = signature_of(WRITERS[function]).parameters
    arguments = dict(zip(parameters, call.args, strict=False)) | dict(call.kws)
    for variable in arguments.values():
        _prepare_functions(code, block, variable)
    if "scratch" in arguments:
        if _lies_in(code, arguments["scratch"], cuda.local):
            raise Misuse("scratch must be a cuda.shared.array, since each thread has a local array of its own")
        _describe_scratch(call, _made_with(code, arguments["scratch"], cuda.shared), parameters)
    name = _IN_GLOBAL_MEMORY.get(function.__name__)
    if name in arguments and any(_lies_in(code, arguments[name], space) for space in (cuda.local, cuda.shared)):
        raise Misuse(f"{name} must be in global memory")
    if "items" in parameters and "items" not in arguments:
        _give_items(code, call, arguments, cuda.local)


def prepare_calls(code: Any, block: Any, cuda: Any) -> None:
    for call, function in _calls(code, block):
        try:
            _prepare(code, block, call, function, cuda)
        except Misuse as cause:
            raise Misuse(f"coop.{function.__name__}: {cause}") from None
