"""What a thread does with its own items, in a way that keeps their layout."""

from ._options import captured_from, layout_in
from ._registry import collective
from ._values import Function, Misuse, Value, refuse
from ._wrapper import Wrapper


@collective
def with_layout(wrapper: Wrapper, x: Value, layout: Value, *, items: Value = None) -> Value:
    """Gives the same items as ones of that layout. Nothing moves."""
    payload = wrapper.payload("x", x, items, layout_in(layout))
    if payload.count is None:
        raise Misuse("x must be items, since one value has no layout")
    return wrapper.give(payload)


@collective
def transform(wrapper: Wrapper, x: Value, function: Value, args: Value = None, *, items: Value = None) -> Value:
    """Gives function(item, *args) for each item, in the same layout."""
    payload = wrapper.payload("x", x, items)
    if not isinstance(function, Function):
        raise refuse("function", "a function", function)
    types, codes = captured_from(wrapper, args)
    callback = wrapper.inferred("function", function.function, (payload.item, *types))
    code = wrapper.callback(callback, *codes)
    mapped = f"({code})({payload.code})" if payload.count is None else f"co::transform({payload.code}, {code})"
    return wrapper.give(payload.like(wrapper.let(mapped), callback.result))
