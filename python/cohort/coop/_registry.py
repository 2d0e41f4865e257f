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

    # Underscored keywords come from the rewrite, not from users.
    public = [parameter for name, parameter in signature_of(writer).parameters.items() if not name.startswith("_")]
    function.__signature__ = inspect.Signature(public)  # type: ignore[attr-defined]
    WRITERS[function] = writer
    return function


def member(name: str, documentation: str, family: Writer, *without: str) -> Callable[..., Any]:
    """One of a family, whose writer takes the name after the wrapper. `without` names arguments that it lacks."""

    def writer(wrapper: Wrapper, **arguments: Value) -> Value:
        return family(wrapper, name, **arguments)

    whole = signature_of(family)
    kept = [parameter for parameter in whole.parameters.values() if parameter.name not in without]
    writer.__signature__ = whole.replace(parameters=kept)  # type: ignore[attr-defined]
    writer.__name__, writer.__qualname__, writer.__doc__ = name, name, documentation
    return collective(writer)


def bound(writer: Writer, arguments: tuple[Any, ...], keywords: dict[str, Any]) -> dict[str, Any]:
    """The given arguments by name."""
    try:
        return signature_of(writer).bind(*arguments, **keywords).arguments
    except TypeError as cause:
        raise Misuse(cause) from None


def write(writer: Writer, wrapper: Wrapper, arguments: dict[str, Value]) -> Wrapper:
    wrapper.result = writer(wrapper, **arguments)
    return wrapper
