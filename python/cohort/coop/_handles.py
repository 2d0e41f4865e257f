"""A link or a stream in a kernel: a named tuple of integers, whose class carries all that is constant about it."""

from collections import namedtuple
from functools import cache
from typing import Any, cast

from ._values import Handle, Kind, Number
from ._wrapper import Wrapper


@cache
def handle_class(kind: Kind) -> Any:
    # Numba tells types apart by their names too. Renaming takes the underscored fields out of a kernel's reach.
    name = f"{type(kind).__name__.lower()}_{handle_class.cache_info().currsize}"
    made = cast(Any, namedtuple)(name, kind.fields, rename=True, module=__name__)
    made.kind = kind
    return made


def new_handle(kind: Kind, *fields: str) -> Handle:
    """`fields` are the C++ of integers and pointers."""
    return Handle(kind, tuple(Number("int64", f"(long long)({code})") for code in fields))


def has_tile(_: Wrapper, handle: Handle) -> Number:
    """The handle's truth."""
    return Number("bool", handle.kind.truth.format(*(part.code for part in handle.parts)))
