"""The collectives that move items or look at their neighbours. Each function writes the C++ call of the same name."""

from dataclasses import replace

from ._groups import entered
from ._options import (
    blocked,
    flag_option,
    flags_for,
    function_of,
    integers,
    item_option,
    layout_in,
    one_for_each,
    scratch_option,
    valid_option,
)
from ._registry import collective, member
from ._values import MOST_ITEMS, Misuse, Number, Tuple, Value, constant_in, integer_in
from ._wrapper import Payload, Wrapper


@collective
def exchange(
    wrapper: Wrapper,
    group: Value,
    x: Value,
    layout: Value,
    *,
    items: Value = None,
    small_scratch: Value = None,
    scratch: Value = None,
) -> Value:
    """Gives the group's sequence in the layout "blocked", "striped" or "warp_striped"."""
    payload = wrapper.payload("x", x, items)
    wanted = layout_in(layout)
    if payload.count is None:
        raise Misuse("x must be items, since one value has no layout")
    options = flag_option("small_scratch", small_scratch), scratch_option(scratch)
    moved = wrapper.let(wrapper.call(f"co::exchange<co::{wanted}>", entered(group), payload.code, *options))
    return wrapper.give(replace(payload, code=moved, layout=wanted))


@collective
def scatter(
    wrapper: Wrapper,
    group: Value,
    x: Value,
    ranks: Value,
    *,
    items: Value = None,
    valid: Value = None,
    fill: Value = None,
    guarded: Value = None,
    scratch: Value = None,
) -> Value:
    """Gives the sequence in which each item stands at the position that its rank names."""
    payload = wrapper.payload("x", x, items)
    places = integers("ranks", one_for_each(wrapper, "ranks", ranks, payload, items)).code
    options = valid_option(valid), item_option(wrapper, "fill", fill, payload.item), scratch_option(scratch)
    call = wrapper.call("co::scatter", entered(group), payload.code, places, flag_option("guarded", guarded), *options)
    return wrapper.give(payload.like(wrapper.let(call)))


@collective
def gather(
    wrapper: Wrapper,
    group: Value,
    x: Value,
    positions: Value,
    *,
    items: Value = None,
    valid: Value = None,
    fill: Value = None,
    scratch: Value = None,
) -> Value:
    """Gives for each item the one at the position that it names, or `fill` if that is not among the valid items."""
    payload = wrapper.payload("x", x, items)
    places = integers("positions", one_for_each(wrapper, "positions", positions, payload, items)).code
    options = valid_option(valid), item_option(wrapper, "fill", fill, payload.item), scratch_option(scratch)
    call = wrapper.call("co::gather", entered(group), payload.code, places, *options)
    return wrapper.give(payload.like(wrapper.let(call)))


@collective
def rotate(
    wrapper: Wrapper,
    group: Value,
    x: Value,
    distance: Value,
    *,
    items: Value = None,
    valid: Value = None,
    scratch: Value = None,
) -> Value:
    """Gives for each item the one that stands `distance` after it, going round."""
    payload = wrapper.payload("x", x, items)
    arguments = integer_in("distance", distance), valid_option(valid), scratch_option(scratch)
    return wrapper.give(payload.like(wrapper.let(wrapper.call("co::rotate", entered(group), payload.code, *arguments))))


@collective
def broadcast(
    wrapper: Wrapper, group: Value, x: Value, rank: Value, *, items: Value = None, scratch: Value = None
) -> Value:
    """Gives every thread the payload of that rank."""
    payload = wrapper.payload("x", x, items)
    call = wrapper.call(
        "co::broadcast", entered(group), payload.code, integer_in("rank", rank), scratch_option(scratch)
    )
    return wrapper.give(payload.like(wrapper.let(call)))


@collective
def compact(
    wrapper: Wrapper,
    group: Value,
    x: Value,
    flags: Value,
    *,
    items: Value = None,
    valid: Value = None,
    fill: Value = None,
    scratch: Value = None,
) -> Value:
    """Gives (values, count): the flagged items, in order, at the front of the tile."""
    payload = blocked("x", wrapper.payload("x", x, items))
    kept = flags_for(wrapper, "flags", flags, payload, items).code
    options = valid_option(valid), item_option(wrapper, "fill", fill, payload.item), scratch_option(scratch)
    packed = wrapper.let(wrapper.call("co::compact", entered(group), payload.code, kept, *options))
    return Tuple((wrapper.give(payload.like(f"{packed}.values")), Number("int32", f"{packed}.count")))


@collective
def shift(
    wrapper: Wrapper,
    group: Value,
    x: Value,
    edge: Value,
    *,
    items: Value = None,
    valid: Value = None,
    reverse: Value = None,
    scratch: Value = None,
) -> Value:
    """Gives each item's predecessor, or with `reverse` its successor, and `edge` where there is none."""
    payload = blocked("x", wrapper.payload("x", x, items))
    options = valid_option(valid), flag_option("reverse", reverse), scratch_option(scratch)
    call = wrapper.call("co::shift", entered(group), payload.code, wrapper.item("edge", edge, payload.item), *options)
    return wrapper.give(payload.like(wrapper.let(call)))


@collective
def adjacent_difference(
    wrapper: Wrapper,
    group: Value,
    x: Value,
    op: Value = None,
    *,
    items: Value = None,
    valid: Value = None,
    edge: Value = None,
    reverse: Value = None,
    scratch: Value = None,
) -> Value:
    """Gives op(item, previous), by default their difference. Without `edge`, the first item is unchanged."""
    payload = blocked("x", wrapper.payload("x", x, items))
    function = function_of(wrapper, "op", op, payload.item, payload.item)
    beside = item_option(wrapper, "edge", edge, payload.item), flag_option("reverse", reverse)
    options = valid_option(valid), *beside, scratch_option(scratch)
    call = wrapper.call("co::adjacent_difference", entered(group), payload.code, function, *options)
    return wrapper.give(payload.like(wrapper.let(call)))


def _flags(
    wrapper: Wrapper,
    name: str,
    group: Value,
    x: Value,
    equal: Value = None,
    *,
    items: Value = None,
    valid: Value = None,
    edge: Value = None,
    scratch: Value = None,
) -> Value:
    payload = blocked("x", wrapper.payload("x", x, items))
    function = function_of(wrapper, "equal", equal, payload.item, "bool")
    options = valid_option(valid), item_option(wrapper, "edge", edge, payload.item), scratch_option(scratch)
    call = wrapper.call(f"co::{name}", entered(group), payload.code, function, *options)
    return wrapper.give(payload.like(wrapper.let(call), "bool"))


head_flags = member("head_flags", "Gives for each item whether it differs from the one before.", _flags)
tail_flags = member("tail_flags", "Gives for each item whether it differs from the one after.", _flags)


@collective
def run_length_decode(
    wrapper: Wrapper,
    group: Value,
    x: Value,
    lengths: Value,
    first: Value,
    window: Value,
    *,
    items: Value = None,
    valid: Value = None,
    scratch: Value = None,
) -> Value:
    """Gives (values, offsets, size): `window` items a thread of the decoded sequence, from position `first` on."""
    payload = blocked("x", wrapper.payload("x", x, items))
    runs = integers("lengths", one_for_each(wrapper, "lengths", lengths, payload, items)).code
    count = constant_in("window", window, 1, MOST_ITEMS)
    options = valid_option(valid), scratch_option(scratch)
    decoder = wrapper.let(wrapper.call(f"co::run_length_decode<{count}>", entered(group), payload.code, runs, *options))
    found = wrapper.let(f"{decoder}.window({integer_in('first', first)})")
    if scratch is not None:
        # The table is not needed again, so the memory may go straight to another collective.
        wrapper.statements.append(f"{entered(group)}.sync();")
    values, offsets = Payload(f"{found}.values", payload.item, count), Payload(f"{found}.offsets", "int32", count)
    return Tuple((wrapper.give(values), wrapper.give(offsets), Number("int32", f"{decoder}.size()")))
