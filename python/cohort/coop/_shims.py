"""Python functions that C++ can call: each takes a pointer to every number, and the result's pointers come last."""

from collections.abc import Callable, Iterator
from itertools import count
from typing import Any

from ._values import Item
from ._wrapper import Callback, leaves


def _pattern(item: Item, numbers: Iterator[int]) -> str:
    if isinstance(item, str):
        return f"p{next(numbers)}[0]"
    return f"({''.join(f'{_pattern(part, numbers)}, ' for part in item)})"


def shim_of(callback: Callback, compiled: Any) -> tuple[Callable[..., int], list[str]]:
    """The shim around `compiled`, which is the callback's function, and the types that its parameters point to."""
    numbers = count()
    arguments = [_pattern(item, numbers) for item in callback.inputs]
    arguments += [f"p{next(numbers)}"] if callback.state else []
    assignment = f"{_pattern(callback.result, numbers)} = function({', '.join(arguments)})"
    scope = {"function": compiled, "__name__": __name__}
    exec(f"def shim({', '.join(f'p{i}' for i in range(next(numbers)))}):\n    {assignment}\n    return 0", scope)
    pointees = [*callback.inputs, *filter(None, [callback.state]), callback.result]
    return scope["shim"], [dtype for dtype, _ in leaves(tuple(pointees))]
