"""Load, store, reduce, scan and histogram. Each function writes the C++ call of the same name."""

from ._chain import link_in
from ._groups import entered
from ._options import (
    accumulator_of,
    blocked,
    counters_per_thread,
    flag_option,
    flags_for,
    integers,
    item_option,
    layout_in,
    numbers,
    operator_of,
    scratch_option,
    valid_option,
)
from ._registry import collective, member
from ._values import (
    MOST_ITEMS,
    Function,
    Handle,
    Item,
    Misuse,
    Number,
    Tuple,
    Value,
    array_in,
    choice_in,
    constant_in,
    dtype_in,
    flag_in,
    group_in,
    refuse,
)
from ._wrapper import Callback, Payload, Pointer, Wrapper


@collective
def load(
    wrapper: Wrapper,
    group: Value,
    array: Value,
    items: Value = None,
    *,
    layout: Value = None,
    valid: Value = None,
    fill: Value = None,
) -> Value:
    """Gives each thread `items` items, or else one number, of the tile at the array's start. It stops at its end."""
    source = array_in("array", array)
    count = None if items is None else constant_in("items", items, 1, MOST_ITEMS)
    order = layout_in(layout)
    options = valid_option(valid, source), item_option(wrapper, "fill", fill, source.dtype)
    call = wrapper.call(f"co::load<{count or 1}, co::{order}>", entered(group), wrapper.iterator(source), *options)
    return wrapper.give(Payload(wrapper.let(call if count else f"{call}[0]"), source.dtype, count, order))


@collective
def store(
    wrapper: Wrapper,
    group: Value,
    array: Value,
    x: Value,
    *,
    items: Value = None,
    layout: Value = None,
    valid: Value = None,
) -> Value:
    """Writes the group's items to the tile at the array's start, in the array's type. It stops at its end."""
    target = array_in("array", array, written=True)
    payload = wrapper.payload("x", x, items, None if layout is None else layout_in(layout))
    if not isinstance(payload.item, str):
        raise Misuse("x holds records, but array holds numbers; store each field by itself")
    converted = f"co::detail::as_items<{wrapper.cpp(target.dtype)}>({payload.code})"
    call = wrapper.call("co::store", entered(group), wrapper.iterator(target), converted, valid_option(valid, target))
    wrapper.statements.append(f"{call};")
    return None


def _reduce(
    wrapper: Wrapper,
    name: str,
    group: Value,
    x: Value,
    op: Value = None,
    *,
    items: Value = None,
    valid: Value = None,
    init: Value = None,
    accumulate: Value = None,
    scratch: Value = None,
) -> Value:
    payload = wrapper.payload("x", x, items)
    item, widening = accumulator_of(wrapper, accumulate, payload.item)
    options = valid_option(valid), item_option(wrapper, "init", init, item), widening, scratch_option(scratch)
    name = name.replace("sum", "reduce")
    call = wrapper.call(f"co::{name}", entered(group), payload.code, operator_of(wrapper, op, item), *options)
    total = wrapper.let(call)
    if name == "reduce":
        return wrapper.unpack(total, item)
    if name == "reduce_each":
        return wrapper.give(payload.like(total, item))
    value = wrapper.let(f"{total}.value_or(co::detail::blank<{wrapper.cpp(item)}>())")
    return Tuple((Number("bool", f"{total}.has_value()"), wrapper.unpack(value, item)))


def _prefix_option(wrapper: Wrapper, prefix: Value, state: Value, item: Item) -> str | None:
    if prefix is None and state is None:
        return None
    if not isinstance(prefix, Function):
        raise refuse("prefix", "a function or a link", prefix)
    if state is None:
        return f"co::prefix{{{wrapper.callback(Callback('prefix', prefix.function, (item,), item))}}}"
    array = array_in("state", state, written=True)
    if array.stride is not None:
        raise Misuse("state must be contiguous")
    callback = Callback("prefix", prefix.function, (item, Pointer(array.dtype)), item)
    return f"co::prefix{{{wrapper.callback(callback, array.pointer)}}}"


def _link_option(wrapper: Wrapper, group: Value, prefix: Value, computed: Item) -> str:
    link, held = link_in(wrapper, "prefix", prefix, group)
    if held != computed:
        raise Misuse(f"prefix is a link of a chain of {held}, but the scan computes in {computed}")
    return f"co::prefix{{{link}}}"


def _scan(
    wrapper: Wrapper,
    name: str,
    group: Value,
    x: Value,
    op: Value = None,
    *,
    items: Value = None,
    valid: Value = None,
    init: Value = None,
    with_aggregate: Value = None,
    prefix: Value = None,
    state: Value = None,
    reverse: Value = None,
    restart_at: Value = None,
    accumulate: Value = None,
    scratch: Value = None,
) -> Value:
    payload = blocked("x", wrapper.payload("x", x, items))
    item, widening = accumulator_of(wrapper, accumulate, payload.item)
    chained = isinstance(prefix, Handle)
    seeded = prefix is not None and not chained
    if init is not None and seeded:
        raise Misuse("a scan takes init or prefix, not both, unless prefix is a link")
    if chained and state is not None:
        raise Misuse("state goes with a prefix function, not with a link")
    if name == "exclusive_scan" and isinstance(op, Function) and init is None and (restart_at or not seeded):
        raise Misuse("op has no identity, so an exclusive scan needs init, or a prefix function if it does not restart")
    widens = item in ("float16", "bfloat16") and accumulate is None and not isinstance(op, Function)
    flags = None if restart_at is None else flags_for(wrapper, "restart_at", restart_at, payload, items)
    options = (
        valid_option(valid),
        item_option(wrapper, "init", init, item),
        flag_option("with_aggregate", with_aggregate),
        _link_option(wrapper, group, prefix, "float32" if widens else item)
        if chained
        else _prefix_option(wrapper, prefix, state, item),
        flag_option("reverse", reverse),
        f"co::restart_at{{{flags.code}}}" if flags else None,
        widening,
        scratch_option(scratch),
    )
    name = name.replace("sum", "scan")
    call = wrapper.call(f"co::{name}", entered(group), payload.code, operator_of(wrapper, op, item), *options)
    scanned = wrapper.let(call)
    if not flag_in("with_aggregate", with_aggregate):
        return wrapper.give(payload.like(scanned, item))
    return Tuple((wrapper.give(payload.like(f"{scanned}.values", item)), wrapper.unpack(f"{scanned}.aggregate", item)))


def _vote(
    wrapper: Wrapper,
    name: str,
    group: Value,
    flags: Value,
    *,
    items: Value = None,
    valid: Value = None,
    scratch: Value = None,
) -> Value:
    payload = numbers("flags", wrapper.payload("flags", flags, items))
    call = wrapper.call(f"co::{name}", entered(group), payload.code, valid_option(valid), scratch_option(scratch))
    return Number("bool", wrapper.let(call))


any = member("any", "Tells every thread whether a flag is set.", _vote)
all = member("all", "Tells every thread whether all flags are set.", _vote)
reduce = member("reduce", "Gives every thread the fold of the group's items.", _reduce)
reduce_to_root = member("reduce_to_root", "Gives (True, the fold) to rank 0 only.", _reduce)
reduce_each = member("reduce_each", "Gives for each i the fold of all threads' x[i].", _reduce)
sum = member("sum", "Gives every thread the sum of the group's items.", _reduce, "op")
sum_to_root = member("sum_to_root", "Gives (True, the sum) to rank 0 only.", _reduce, "op")
sum_each = member("sum_each", "Gives for each i the sum of all threads' x[i].", _reduce, "op")
inclusive_scan = member("inclusive_scan", "Folds up to and including each item.", _scan)
exclusive_scan = member("exclusive_scan", "Folds all that comes before each item.", _scan)
inclusive_sum = member("inclusive_sum", "Sums up to and including each item.", _scan, "op")
exclusive_sum = member("exclusive_sum", "Sums all that comes before each item.", _scan, "op")


@collective
def histogram(
    wrapper: Wrapper,
    group: Value,
    samples: Value,
    bins: Value,
    *,
    items: Value = None,
    counter: Value = None,
    bins_per_thread: Value = None,
    algorithm: Value = None,
    valid: Value = None,
    small_scratch: Value = None,
    scratch: Value = None,
) -> Value:
    """Counts bin indices, and gives fresh striped counters that are zero past `bins`. Tiles accumulate by `+=`."""
    payload = integers("samples", wrapper.payload("samples", samples, items))
    count = constant_in("bins", bins, 1, group_in("group", group)._largest * MOST_ITEMS)
    each = counters_per_thread(group, count, bins_per_thread)
    dtype = "uint32" if counter is None else dtype_in("counter", counter)
    method = choice_in("algorithm", algorithm, "atomic", "sort")
    options = f"co::algorithm::{method}", f"co::bins_per_thread<{each}>", valid_option(valid)
    memory = flag_option("small_scratch", small_scratch), scratch_option(scratch)
    call = wrapper.call(
        f"co::histogram<{count}, {wrapper.cpp(dtype)}>", entered(group), payload.code, *options, *memory
    )
    return wrapper.give(Payload(wrapper.let(call), dtype, each, "striped"))
