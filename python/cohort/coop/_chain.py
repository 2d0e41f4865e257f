"""Chains, which hand a running total from tile to tile within one launch."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from .._options import whole_number
from ._groups import entered
from ._handles import new_handle
from ._options import item_option, operator_of
from ._registry import collective
from ._values import (
    Function,
    Handle,
    Item,
    Kind,
    Misuse,
    Tuple,
    Value,
    array_in,
    described,
    dtype_in,
    group_in,
    integer_in,
    refuse,
)
from ._wrapper import Wrapper

_MOST_TILES = 2**30
_BATCH_TILES = 32  # as in core/chain.hpp


@dataclass(frozen=True)
class Link(Kind):
    item: Item

    fields = ("tile", "tiles", "_words")
    truth = "{0} < {1}"


def _item_named(dtype: Value) -> Item:
    return (
        tuple(map(_item_named, dtype.parts)) if isinstance(dtype, Tuple) and dtype.parts else dtype_in("dtype", dtype)
    )


def _layout(item: Item) -> np.dtype[Any]:
    return np.dtype(item) if isinstance(item, str) else np.dtype([("", _layout(part)) for part in item], align=True)


def _host_type(dtype: Any) -> Any:
    return tuple(map(_host_type, dtype)) if isinstance(dtype, tuple) else np.dtype(dtype)


def chain_words(tiles: int, dtype: Any) -> int:
    """How many words of np.uint64 a chain needs, whose totals have this type. A tuple of types is a record's."""
    count = whole_number("tiles", tiles, 0, _MOST_TILES)
    total_bytes = _layout(_item_named(described(_host_type(dtype)))).itemsize
    return 1 + (count + count // (_BATCH_TILES - 1)) * -(-total_bytes // 6)


@collective
def next_tile(wrapper: Wrapper, group: Value, words: Value, tiles: Value, dtype: Value) -> Value:
    """Gives a link to the first tile that no group has taken. It is false if none is left.

    `words` has chain_words(tiles, dtype) words of global memory, which are zero when the kernel starts.
    """
    memory = array_in("words", words, written=True)
    if memory.dtype not in ("uint64", "int64"):
        raise refuse("words", "an array of uint64 or int64", memory)
    if memory.stride is not None:
        raise Misuse("words must be contiguous")
    item, count = _item_named(dtype), wrapper.let(f"convert<long long>({integer_in('tiles', tiles)})")
    wrapper.expect(f"{count} >= 0 && {count} <= {_MOST_TILES}", "tiles is not from 0 to 2^30")
    pointer = f"reinterpret_cast<unsigned long long*>({memory.pointer})"
    chain = wrapper.let(f"co::chain<{wrapper.cpp(item)}>{{{pointer}, static_cast<int>({count})}}")
    needed = f"static_cast<long long>({chain}.words_for({chain}.tiles))"
    wrapper.expect(f"{memory.length} >= {needed}", "words is shorter than chain_words says")
    link = wrapper.let(wrapper.call("co::next_tile", entered(group), chain))
    return new_handle(Link(item), f"{link}.tile", count, pointer)


def link_in(wrapper: Wrapper, name: str, link: Value, group: Value) -> tuple[str, Item]:
    """The C++ of a link that this group passes on, and the type of its totals."""
    if not isinstance(link, Handle) or not isinstance(link.kind, Link):
        raise refuse(name, "a link from coop.next_tile", link)
    if (threads := group_in("group", group)._largest) < 32:
        raise Misuse(f"a tile of a chain needs a group of at least 32 threads, not {threads}")
    tile, tiles, words = (part.code for part in link.parts)
    chain = f"{{reinterpret_cast<unsigned long long*>({words}), static_cast<int>({tiles})}}"
    return f"co::chain_link<{wrapper.cpp(link.kind.item)}>{{{chain}, static_cast<int>({tile})}}", link.kind.item


@collective
def chained_prefix(
    wrapper: Wrapper, group: Value, link: Value, total: Value, op: Value = None, *, init: Value = None
) -> Value:
    """Posts the tile's total, and gives every thread the fold of the earlier tiles' totals, in the chain's type."""
    code, item = link_in(wrapper, "link", link, group)
    if isinstance(op, Function) and init is None:
        raise Misuse("op has no identity, so chained_prefix needs init")
    arguments = wrapper.item("total", total, item), operator_of(wrapper, op, item)
    call = wrapper.call(
        "co::chained_prefix", entered(group), code, *arguments, item_option(wrapper, "init", init, item)
    )
    return wrapper.unpack(wrapper.let(call), item)
