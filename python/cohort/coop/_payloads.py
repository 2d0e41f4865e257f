"""A thread's items in a kernel: a named tuple, whose class carries the layout, and on which + is no concatenation."""

from collections import namedtuple
from functools import cache
from typing import Any


@cache
def items_class(layout: str, count: int) -> Any:
    return namedtuple(layout, [f"item{i}" for i in range(count)], module=__name__)


def layout_of(numba_type: Any) -> str | None:
    kind = getattr(numba_type, "instance_class", object)
    return kind.__name__ if kind.__module__ == __name__ else None
