"""Streams of tiles. No C++ object outlives a call, so each call takes the stream up from the numbers in its handle."""

from dataclasses import dataclass

import numpy as np

from ._groups import entered
from ._handles import new_handle
from ._options import flag_option, scratch_option
from ._registry import collective
from ._values import (
    MOST_ITEMS,
    Handle,
    Kind,
    Misuse,
    Number,
    Tuple,
    Value,
    array_in,
    constant_in,
    dtype_in,
    group_in,
    integer_in,
    known_length,
    refuse,
)
from ._wrapper import Payload, Wrapper

_ALIGNMENT = 16


@dataclass(frozen=True)
class Stream(Kind):
    group: str
    items: int
    stored: str
    given: str
    contiguous: bool
    eviction: str | None

    fields = ("start", "count", "_memory", "_first", "_spacing", "_size", "_step")
    truth = "{1} > 0"

    def input(self, wrapper: Wrapper, first: str, spacing: str) -> str:
        pointer = f"reinterpret_cast<const {wrapper.cpp(self.stored)}*>({first})"
        return pointer if self.contiguous else f"co::detail::spaced<decltype({pointer})>{{{pointer}, {spacing}}}"

    def call(self, wrapper: Wrapper, source: str, size: str, *options: str | None) -> str:
        widening = f"co::accumulate<{wrapper.cpp(self.given)}>"
        return wrapper.call(f"co::stream<{self.items}>", self.group, source, size, *options, widening, self.eviction)


def _check_scratch(scratch: Value, length: Value, alignment: Value, needed: int) -> None:
    dtype = array_in("scratch", scratch, written=True).dtype
    if (known := known_length(length)) is None:
        return
    if (found := known * np.dtype(dtype).itemsize) < needed:
        raise Misuse(f"scratch has {found} bytes, but a tile takes {needed}")
    if alignment is None or (known_length(alignment) or _ALIGNMENT) < _ALIGNMENT:
        raise Misuse(f"scratch must be made with alignment={_ALIGNMENT}")


@collective
def stream(
    wrapper: Wrapper,
    group: Value,
    array: Value,
    items: Value,
    scratch: Value,
    *,
    stride: Value = None,
    accumulate: Value = None,
    evict_first: Value = None,
    _scratch_length: Value = None,
    _scratch_alignment: Value = None,
) -> Value:
    """Starts to read an array in tiles of `items` items a thread. The stream is true while it has a current tile."""
    threads, source = group_in("group", group), array_in("array", array)
    if threads._smallest != threads._largest or threads._largest % 32:
        raise Misuse("group must be whole warps, and have a size that is known, such as coop.block(128)")
    count = constant_in("items", items, 1, MOST_ITEMS)
    tile = threads._largest * count
    _check_scratch(scratch, _scratch_length, _scratch_alignment, tile * np.dtype(source.dtype).itemsize)
    given = source.dtype if accumulate is None else dtype_in("accumulate", accumulate)
    eviction = flag_option("evict_first", evict_first)
    kind = Stream(entered(group), count, source.dtype, given, source.stride is None, eviction)
    spacing, step = source.stride or "1", str(tile) if stride is None else integer_in("stride", stride)
    options = scratch_option(scratch), f"co::stride{{{step}}}"
    tiles = wrapper.let(kind.call(wrapper, kind.input(wrapper, source.pointer, spacing), source.length, *options))
    constants = array_in("scratch", scratch).pointer, source.pointer, spacing, source.length, step
    return new_handle(kind, f"{tiles}.start()", f"{tiles}.count()", *constants)


def _resumed(wrapper: Wrapper, tiles: Value) -> tuple[str, Stream, tuple[Number, ...]]:
    """The C++ stream, its kind, and the fields that never change."""
    if not isinstance(tiles, Handle) or not isinstance(kind := tiles.kind, Stream):
        raise refuse("tiles", "a stream from coop.stream", tiles)
    start, _, memory, first, spacing, size, step = (part.code for part in tiles.parts)
    source = kind.input(wrapper, first, spacing)
    named = f"decltype({kind.call(wrapper, source, size, 'co::scratch{nullptr, 0}')})"
    resumed = f"{named}{{reinterpret_cast<unsigned char*>({memory}), {source}, {size}, {step}, {start}}}"
    return wrapper.let(resumed), kind, tiles.parts[2:]


@collective
def take(wrapper: Wrapper, tiles: Value) -> Value:
    """Waits for the current tile and asks for the next. Gives (values, start, count, the stream at that next tile)."""
    name, kind, constants = _resumed(wrapper, tiles)
    tile = wrapper.let(f"{name}.take()")
    rest = new_handle(kind, f"{name}.start()", f"({name} ? {name}.count() : 0)", *(field.code for field in constants))
    values = wrapper.give(Payload(f"{tile}.values", kind.given, kind.items))
    return Tuple((values, Number("int64", f"{tile}.start"), Number("int32", f"{tile}.count"), rest))


@collective
def peek(wrapper: Wrapper, tiles: Value, first: Value, items: Value) -> Value:
    """Waits for the current tile, leaves it where it is, and gives `items` of the thread's items from `first` on."""
    name, kind, _ = _resumed(wrapper, tiles)
    count, place = constant_in("items", items, 1, kind.items), wrapper.let(integer_in("first", first))
    if kind.items % count:
        raise Misuse(f"items is {count}, which does not divide the stream's {kind.items}")
    inside = f"static_cast<unsigned long long>({place}) < {kind.items} && {place} % {count} == 0"
    wrapper.expect(inside, "first is not a multiple of items within the thread's")
    wrapper.statements.append(f"{name}.wait();")
    part = wrapper.let(f"{name}.peek<{count}>(static_cast<int>({place}))")
    return wrapper.give(Payload(part, kind.given, count))
