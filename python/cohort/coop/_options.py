"""Keywords that several collectives take, as C++ options. Each is None where the keyword is."""

from .._options import CPP_OPERATORS, OPERATOR_ALIASES
from ._values import (
    CPP_NUMBERS,
    MOST_ITEMS,
    Array,
    Function,
    Item,
    Misuse,
    Text,
    Tuple,
    Value,
    array_in,
    choice_in,
    constant_in,
    dtype_in,
    flag_in,
    group_in,
    integer_in,
    item_type_of,
    known_length,
    refuse,
)
from ._wrapper import Callback, Payload, Pointer, Wrapper


def layout_in(layout: Value) -> str:
    return choice_in("layout", layout, "blocked", "striped", "warp_striped")


def counters_per_thread(group: Value, bins: int, bins_per_thread: Value) -> int:
    """How many of the striped counters of `bins` bins each thread gets."""
    threads = group_in("group", group)
    if bins_per_thread is not None:
        return constant_in("bins_per_thread", bins_per_thread, -(-bins // threads._largest), MOST_ITEMS)
    if (each := -(-bins // threads._smallest)) > MOST_ITEMS:
        raise Misuse(f"the group may have only {threads._smallest} threads, so give bins_per_thread")
    return each


def operator_of(wrapper: Wrapper, op: Value, item: Item) -> str:
    if isinstance(op, Function):
        return wrapper.callback(Callback("op", op.function, (item, item), item))
    op = op or Text("sum")
    if not isinstance(op, Text) or (name := OPERATOR_ALIASES.get(op.text, op.text)) not in CPP_OPERATORS:
        raise refuse("op", f"a function, or one of {', '.join(map(repr, CPP_OPERATORS))}", op)
    if not isinstance(item, str):
        raise Misuse("the items are records, so op must be a function")
    if op.text.startswith("bit") and "float" in item:
        raise Misuse(f"op is {op.text!r}, but the items are {item}")
    return f"co::{CPP_OPERATORS[name]}"


def function_of(wrapper: Wrapper, name: str, function: Value, item: Item, result: Item) -> str | None:
    """A function of two items, which only numbers can do without."""
    if isinstance(function, Function):
        return wrapper.callback(Callback(name, function.function, (item, item), result))
    if function is None and isinstance(item, str):
        return None
    raise refuse(name, "a function", function)


def accumulator_of(wrapper: Wrapper, accumulate: Value, item: Item) -> tuple[Item, str | None]:
    if accumulate is None:
        return item, None
    if not isinstance(item, str):
        raise Misuse("the items are records, so there can be no accumulate")
    dtype = dtype_in("accumulate", accumulate)
    return dtype, f"co::accumulate<{wrapper.cpp(dtype)}>"


def item_option(wrapper: Wrapper, name: str, value: Value, item: Item) -> str | None:
    return None if value is None else f"co::{name}{{{wrapper.item(name, value, item)}}}"


def flag_option(name: str, value: Value) -> str | None:
    return f"co::{name}" if flag_in(name, value) else None


def valid_option(valid: Value, within: Array | None = None) -> str | None:
    """With an array, nothing past its end is valid."""
    counts = [] if valid is None else [integer_in("valid", valid)]
    counts += [] if within is None else [within.length]
    if len(counts) == 2:
        return f"co::valid{{co::minimum(co::valid{{{counts[0]}}}.count, co::valid{{{counts[1]}}}.count)}}"
    return f"co::valid{{{counts[0]}}}" if counts else None


def scratch_option(scratch: Value, length: Value = None) -> str | None:
    """With a known length, C++ refuses too small an array as it compiles."""
    if scratch is None:
        return None
    array = array_in("scratch", scratch, written=True)
    if array.stride is not None:
        raise Misuse("scratch must be contiguous")
    if known := known_length(length):
        return f"co::scratch{{*reinterpret_cast<{CPP_NUMBERS[array.dtype]} (*)[{known}]>({array.pointer})}}"
    return f"co::scratch{{{array.pointer}, {array.length} * static_cast<long long>(sizeof(*{array.pointer}))}}"


def blocked(name: str, payload: Payload) -> Payload:
    if payload.layout != "blocked":
        raise Misuse(f"{name} must be blocked items, not {payload.layout} ones")
    return payload


def numbers(name: str, payload: Payload) -> Payload:
    if not isinstance(payload.item, str):
        raise Misuse(f"{name} must be numbers of one type, not records")
    return payload


def integers(name: str, payload: Payload) -> Payload:
    if not isinstance(payload.item, str) or "int" not in payload.item:
        raise Misuse(f"{name} must be integers, not {payload.item}")
    return payload


def one_for_each(wrapper: Wrapper, name: str, value: Value, like: Payload, items: Value) -> Payload:
    """A second payload that goes with the first, and has its layout unless it knows its own."""
    layout = getattr(value, "layout", None) or like.layout
    found = wrapper.payload(name, value, items if isinstance(value, Array) else None, layout)
    if (found.count or 1, found.layout) != (like.count or 1, like.layout):
        raise Misuse(f"{name} must be {like.count or 1} {like.layout} items, one for each value")
    return found


def flags_for(wrapper: Wrapper, name: str, value: Value, like: Payload, items: Value) -> Payload:
    return numbers(name, one_for_each(wrapper, name, value, like, items))


def _captured(wrapper: Wrapper, value: Value) -> tuple[Item | Pointer, str]:
    if not isinstance(value, Array):
        item = item_type_of("each of args that is no array of one axis", value)
        return item, wrapper.item("args", value, item)
    if value.stride is not None:
        raise Misuse("an array in args must be contiguous")
    return Pointer(value.dtype), value.pointer


def captured_from(wrapper: Wrapper, args: Value) -> tuple[list[Item | Pointer], list[str]]:
    """The types and the C++ of what a function gets in place of the kernel's variables."""
    if args is not None and not isinstance(args, Tuple):
        raise refuse("args", "a tuple", args)
    captured = [_captured(wrapper, part) for part in args.parts] if args else []
    return [item for item, _ in captured], [code for _, code in captured]
