"""The functions that kernels may call, each with the writer of its wrapper."""

import functools
import inspect
from collections.abc import Callable
from typing import Any

from ._values import Misuse, Value
from ._wrapper import Wrapper

Writer = Callable[..., Value]  # takes a Wrapper, and then the call's arguments as Values

WRITERS: dict[Callable[..., Any], Writer] = {}


def signature_of(writer: Writer) -> inspect.Signature:
    _, *parameters = inspect.signature(writer).parameters.values()
    return inspect.Signature([parameter.replace(annotation=parameter.empty) for parameter in parameters])


def collective(writer: Writer) -> Callable[..., Any]:
    """Gives the public function, which has the writer's name, documentation and arguments."""

    @functools.wraps(writer)
    def function(*_: Any, **__: Any) -> Any:
        raise TypeError(f"coop.{writer.__name__} can only be called in a Numba CUDA kernel")

    function.__signature__ = signature_of(writer)  # type: ignore[attr-defined]
    WRITERS[function] = writer
    return function


def bound(writer: Writer, arguments: tuple[Any, ...], keywords: dict[str, Any]) -> dict[str, Any]:
    """The given arguments by name."""
    try:
        return signature_of(writer).bind(*arguments, **keywords).arguments
    except TypeError as cause:
        raise Misuse(cause) from None


def write(writer: Writer, wrapper: Wrapper, arguments: dict[str, Value]) -> Wrapper:
    wrapper.result = writer(wrapper, **arguments)
    return wrapper
