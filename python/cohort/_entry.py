"""What every public function starts with."""

import sys
from collections.abc import Callable
from functools import wraps
from typing import Any, TypeVar, cast

OLDEST_TORCH = "2.8"  # for gradients and tracing

Function = TypeVar("Function", bound=Callable[..., Any])


def _has_torch() -> bool:
    return sys.modules.get("torch") is not None


# This is what torch.compiler.assume_constant_result does, with no import of PyTorch. The compiler would otherwise walk
# through sys.modules, and fail if an import changed that meanwhile.
vars(_has_torch)["_dynamo_marked_constant"] = True


def traceable(function: Function) -> Function:
    """torch.compile reads only these few lines, and then takes the function as a whole."""
    name = function.__name__

    @wraps(function)
    def entry(*arguments: Any, **keywords: Any) -> Any:
        if not _has_torch():
            return function(*arguments, **keywords)
        import torch

        try:
            is_compiled = torch.compiler.is_dynamo_compiling() and torch.__version__ >= OLDEST_TORCH
        except AttributeError:  # PyTorch is older still.
            is_compiled = False
        if is_compiled:
            from ._torch.dynamo import call_in_graph

            return call_in_graph(name, arguments, keywords)
        return function(*arguments, **keywords)

    return cast(Function, entry)
