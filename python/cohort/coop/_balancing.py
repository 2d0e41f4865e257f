"""The load-balanced search. Each function writes the C++ call of the same name."""

from ._groups import entered
from ._options import captured_from, flag_option, scratch_option
from ._registry import collective
from ._values import (
    MOST_ITEMS,
    Function,
    Number,
    Tuple,
    Value,
    array_in,
    constant_in,
    integer_in,
    refuse,
)
from ._wrapper import Callback, Payload, Wrapper


def _segments(wrapper: Wrapper, offsets: Value) -> tuple[str, str]:
    """The C++ of the offsets, and of the number of segments."""
    array = array_in("offsets", offsets)
    if "int" not in array.dtype:
        raise refuse("offsets", "an array of integers", array)
    wrapper.expect(f"{array.length} >= 1", "offsets is empty")
    return wrapper.iterator(array), f"{array.length} - 1"


def _among_option(among: Value, offsets: Value) -> str | None:
    """It stays within the offsets."""
    if among is None:
        return None
    if not isinstance(among, Tuple) or len(among.parts) != 2:
        raise refuse("among", "a pair (first, last)", among)
    length = array_in("offsets", offsets).length
    ends = (f"convert<long long>({integer_in('among', part)})" for part in among.parts)
    return f"co::among{{{', '.join(f'co::minimum(co::maximum({end}, 0LL), {length})' for end in ends)}}}"


@collective
def segment_ids(
    wrapper: Wrapper,
    group: Value,
    offsets: Value,
    start: Value,
    items: Value,
    *,
    scratch: Value = None,
    _scratch_length: Value = None,
) -> Value:
    """Gives for each of the `items` items a thread of the tile at `start` its segment, or -1 if it has none."""
    count = constant_in("items", items, 1, MOST_ITEMS)
    arguments = *_segments(wrapper, offsets), integer_in("start", start), scratch_option(scratch, _scratch_length)
    ids = wrapper.let(wrapper.call(f"co::segment_ids<{count}>", entered(group), *arguments))
    return wrapper.give(Payload(ids, "int64", count))


@collective
def segment_heads(
    wrapper: Wrapper,
    group: Value,
    offsets: Value,
    start: Value,
    items: Value,
    *,
    among: Value = None,
    reverse: Value = None,
    scratch: Value = None,
    _scratch_length: Value = None,
) -> Value:
    """Gives for each item of the tile at `start` whether an offset names it, or with `reverse` the next item."""
    count = constant_in("items", items, 1, MOST_ITEMS)
    arguments = *_segments(wrapper, offsets), integer_in("start", start)
    options = _among_option(among, offsets), flag_option("reverse", reverse), scratch_option(scratch, _scratch_length)
    heads = wrapper.let(wrapper.call(f"co::segment_heads<{count}>", entered(group), *arguments, *options))
    return wrapper.give(Payload(heads, "bool", count))


@collective
def merge_path(wrapper: Wrapper, group: Value, offsets: Value, diagonal: Value, *, among: Value = None) -> Value:
    """Gives (segment, item, taken): the cut at which segment + item reaches `diagonal`."""
    arguments = *_segments(wrapper, offsets), integer_in("diagonal", diagonal), _among_option(among, offsets)
    cut = wrapper.let(wrapper.call("co::merge_path", entered(group), *arguments))
    return Tuple(tuple(Number("int64", f"{cut}.{name}") for name in ("segment", "item", "taken")))


@collective
def partition_point(
    wrapper: Wrapper, group: Value, low: Value, high: Value, is_before: Value, args: Value = None
) -> Value:
    """Gives the first i in [low, high) for which is_before(i, *args) is false, or else `high`."""
    ends = f"convert<long long>({integer_in('low', low)})", f"convert<long long>({integer_in('high', high)})"
    if not isinstance(is_before, Function):
        raise refuse("is_before", "a function", is_before)
    types, codes = captured_from(wrapper, args)
    predicate = wrapper.callback(Callback("is_before", is_before.function, ("int64", *types), "bool"), *codes)
    return Number("int64", wrapper.let(wrapper.call("co::partition_point", entered(group), *ends, predicate)))
