"""Runs a reduction or a scan along any axis, with a transposed array as it lies in memory."""

from typing import Any

from ._arrays import library_of
from ._execute import Rule, execute_with
from ._options import Check, checked_axis
from ._tuning import Tune


class _FirstAxis(int):
    """The axis 0, where the caller names none. Such a call always gives a row-major result."""


FIRST: int = _FirstAxis(0)

_PICKS = frozenset(("indices", "order", "weights"))


def _fits_beside(out: Any, shape: tuple[int, ...], axis: int, drops_axis: bool) -> bool:
    """Whether `out` has the other axes of the values. If not, the rule says so in the caller's order of axes."""
    others = list(getattr(out, "shape", ()))
    if not drops_axis and len(others) == len(shape):
        del others[axis]
    elif not drops_axis:
        return False
    return library_of(out.__class__) is not None and others == [*shape[:axis], *shape[axis + 1 :]]


def execute_along(
    axis: int | None,
    rule: Rule,
    arrays: dict[str, Any],
    out: Any,
    check: Check,
    tune: Tune,
    options: dict[str, Any],
    drops_axis: bool = False,
) -> Any:
    """As `execute_with`, and the rule gets `axis`. With `drops_axis`, the result lacks that axis."""
    values = arrays["values"]
    if axis is not FIRST:
        options["axis"] = axis = checked_axis(axis)
    if getattr(values, "ndim", 0) < 2 or (library := library_of(values.__class__)) is None:
        return execute_with(rule, arrays, out, check, tune, options)
    # Picked rows are read faster from a copy, and weights go by the caller's order of columns.
    order = library.memory_order(values) if _PICKS.isdisjoint(arrays) else None
    if axis is None or not -values.ndim <= axis < values.ndim:
        # A built-in operator folds all items in any order.
        if order and axis is None and drops_axis and len(arrays) == 1 and isinstance(options.get("op"), str):
            arrays = {"values": library.permuted(values, order)}
        return execute_with(rule, arrays, out, check, tune, options)
    named = axis % values.ndim
    # With no axis named, `out` may share the memory of transposed values, so those are copied.
    takes_out = out is None or (axis is not FIRST and _fits_beside(out, tuple(values.shape), named, drops_axis))
    if order is None or not takes_out:
        return execute_with(rule, arrays, out, check, tune, options)

    options["axis"] = order.index(named)
    arrays = arrays | {"values": library.permuted(values, order)}
    if drops_axis:
        order = [each - (each > named) for each in order if each != named]
    if out is not None:
        owner = library_of(out.__class__)
        assert owner is not None
        execute_with(rule, arrays, owner.permuted(out, order), check, tune, options)
        return out
    result = library.permuted(
        execute_with(rule, arrays, None, check, tune, options), sorted(range(len(order)), key=order.__getitem__)
    )
    return library.packed(result) if axis is FIRST else result
