"""The collectives that compare keys. Each function writes the C++ call of the same name."""

from ._groups import entered
from ._options import (
    blocked,
    counters_per_thread,
    flag_option,
    function_of,
    integers,
    layout_in,
    one_for_each,
    scratch_option,
    valid_option,
)
from ._registry import collective, member
from ._values import Function, Item, Misuse, Number, Tuple, Value, constant_in, flag_in, integer_in, refuse
from ._wrapper import Payload, Wrapper, leaves


def _search(
    wrapper: Wrapper,
    name: str,
    group: Value,
    x: Value,
    less: Value = None,
    *,
    items: Value = None,
    valid: Value = None,
    scratch: Value = None,
) -> Value:
    payload = wrapper.payload("x", x, items)
    options = function_of(wrapper, "less", less, payload.item, "bool"), valid_option(valid), scratch_option(scratch)
    best = wrapper.let(wrapper.call(f"co::{name}", entered(group), payload.code, *options))
    return Tuple((wrapper.unpack(f"{best}.value", payload.item), Number("int32", f"{best}.index")))


argmin = member("argmin", "Gives (value, index) of the first least item or NaN.", _search)
argmax = member("argmax", "Gives (value, index) of the first greatest item or NaN.", _search)


def _key_bits_option(key_bits: Value, less: Value) -> str | None:
    if key_bits is None:
        return None
    if not isinstance(key_bits, Tuple) or len(key_bits.parts) != 2:
        raise refuse("key_bits", "a pair (begin, end)", key_bits)
    if less is not None:
        raise Misuse("a sort takes key_bits or less, not both")
    return f"co::key_bits{{{', '.join(integer_in('key_bits', part) for part in key_bits.parts)}}}"


def _keys_from(wrapper: Wrapper, key: Value, item: Item) -> list[tuple[str, str]]:
    """The type of each key, and the C++ function that finds it. Each number of a function's tuple is a key."""
    keys = []
    for part in key.parts if isinstance(key, Tuple) and key.parts else (key,):
        if not isinstance(part, Function):
            raise refuse("key", "a function, or a tuple of them", part)
        callback = wrapper.inferred("key", part.function, (item,))
        call = f"({wrapper.callback(callback)})(item)"
        keys += [
            (dtype, f"[]({wrapper.cpp(item)} item) {{ return {code}; }}")
            for dtype, code in leaves(callback.result, call)
        ]
    return keys


def _comparison(wrapper: Wrapper, less: Value, key: Value, item: Item) -> tuple[str | None, ...]:
    if key is None:
        return (function_of(wrapper, "less", less, item, "bool"),)
    types, finders = zip(*_keys_from(wrapper, key, item), strict=True)
    if less is not None and len(set(types)) > 1:
        raise Misuse(f"less compares keys of one type, but key gives {', '.join(types)}")
    return function_of(wrapper, "less", less, types[0], "bool"), f"co::by{{{', '.join(finders)}}}"


def _order(
    wrapper: Wrapper,
    name: str,
    group: Value,
    keys: Value,
    values: Value = None,
    k: Value = None,
    less: Value = None,
    *,
    items: Value = None,
    valid: Value = None,
    descending: Value = None,
    key: Value = None,
    key_bits: Value = None,
    small_scratch: Value = None,
    scratch: Value = None,
) -> Value:
    payload = blocked("keys", wrapper.payload("keys", keys, items))
    carried = one_for_each(wrapper, "values", values, payload, items) if name.endswith("by_key") else None
    arguments = (
        carried.code if carried else None,
        integer_in("k", k) if name.startswith("top_k") else None,
        *_comparison(wrapper, less, key, payload.item),
        valid_option(valid),
        None if descending is None else "co::descending" if flag_in("descending", descending) else "co::ascending",
        _key_bits_option(key_bits, less),
        flag_option("small_scratch", small_scratch),
        scratch_option(scratch),
    )
    found = wrapper.let(wrapper.call(f"co::{name}", entered(group), payload.code, *arguments))
    if carried is None:
        return wrapper.give(payload.like(found))
    return Tuple(
        (wrapper.give(payload.like(f"{found}.keys")), wrapper.give(payload.like(f"{found}.values", carried.item)))
    )


_ONLY_SORTS = ("key_bits", "small_scratch")

sort = member("sort", "Gives the keys in stable order.", _order, "values", "k")
sort_by_key = member("sort_by_key", "Gives (keys, values) in the stable order of the keys.", _order, "k")
top_k = member("top_k", "Gives the k greatest keys, from the greatest on, first.", _order, "values", *_ONLY_SORTS)
top_k_by_key = member("top_k_by_key", "Gives (keys, values), with the k greatest keys first.", _order, *_ONLY_SORTS)


@collective
def radix_rank(
    wrapper: Wrapper,
    group: Value,
    digits: Value,
    bits: Value,
    *,
    items: Value = None,
    layout: Value = None,
    valid: Value = None,
    descending: Value = None,
    with_counts: Value = None,
    bins_per_thread: Value = None,
    scratch: Value = None,
) -> Value:
    """Gives each item's position in the stable order by the low `bits` bits, or (ranks, counts, starts)."""
    payload = wrapper.payload("digits", digits, items, None if layout is None else layout_in(layout))
    width = constant_in("bits", bits, 1, 12)
    options = [valid_option(valid), "co::descending" if flag_in("descending", descending) else None]
    each = counters_per_thread(group, 2**width, bins_per_thread) if flag_in("with_counts", with_counts) else None
    if each is not None:
        options += ["co::with_counts", f"co::bins_per_thread<{each}>"]
    elif bins_per_thread is not None:
        raise Misuse("radix_rank takes bins_per_thread only beside with_counts")
    arguments = entered(group), integers("digits", payload).code, *options, scratch_option(scratch)
    found = wrapper.let(wrapper.call(f"co::radix_rank<{width}>", *arguments))
    if each is None:
        return wrapper.give(payload.like(found, "int32"))
    counters = (Payload(f"{found}.{name}", "int32", each, "striped") for name in ("counts", "starts"))
    return Tuple(tuple(map(wrapper.give, (payload.like(f"{found}.ranks", "int32"), *counters))))
