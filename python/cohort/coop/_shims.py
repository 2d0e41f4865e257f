"""Python functions that C++ can call: each takes a pointer to every number, and the result's pointers come last."""

from collections.abc import Callable, Iterator
from typing import Any

from ._values import Item
from ._wrapper import Callback, Pointer, leaves


def _pattern(item: Item, names: Iterator[str]) -> str:
    return next(names) if isinstance(item, str) else f"({''.join(f'{_pattern(part, names)}, ' for part in item)})"


def pointee_of(dtype: str) -> str:
    """Numba cannot read or write through a pointer to bool, so those are bytes."""
    return "uint8" if dtype == "bool" else dtype


def shim_of(callback: Callback, compiled: Any) -> tuple[Callable[..., int], list[str]]:
    """The shim around `compiled`, which is the callback's function, and the types that its parameters point to."""
    pointees = [dtype for item in (*callback.inputs, callback.result) for dtype, _ in leaves(item)]
    places = iter(range(len(pointees)))
    reads = (f"p{i}[0] != 0" if pointees[i] == "bool" else f"p{i}[0]" for i in places)
    arguments = [f"p{next(places)}" if isinstance(item, Pointer) else _pattern(item, reads) for item in callback.inputs]
    outputs = list(places)
    lines = [
        f"def shim({', '.join(f'p{i}' for i in range(len(pointees)))}):",
        f"{_pattern(callback.result, (f'r{i}' for i in outputs))} = function({', '.join(arguments)})",
        *(f"p{i}[0] = 1 if r{i} else 0" if pointees[i] == "bool" else f"p{i}[0] = r{i}" for i in outputs),
        "return 0",
    ]
    scope = {"function": compiled, "__name__": __name__}
    exec("\n    ".join(lines), scope)
    return scope["shim"], list(map(pointee_of, pointees))
