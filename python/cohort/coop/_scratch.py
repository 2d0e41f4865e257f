"""Asks the C++ library how much scratch a call needs."""

import re
from collections.abc import Callable
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from .._options import whole_number
from ._compilers import installed
from ._groups import grid
from ._nvrtc import ANY_ARCH, compiled
from ._registry import WRITERS, Writer, bound, signature_of, write
from ._values import CPP_NUMBERS, MOST_ITEMS, Group, Misuse, Number, Tuple, Value, described
from ._wrapper import Wrapper, one_file

_REPORT = """template <unsigned long Bytes, unsigned long Align>
__device__ char named_after;
template <unsigned long Blocks, class Collective, class Group, class Payload, class... Arguments>
__device__ void report(Collective, Group, Payload, Arguments...) {
  constexpr auto need = Collective::template need<Group, Payload, Arguments...>(Blocks);
  named_after<need.bytes, need.align> = 1;
}"""
_PAYLOADS = ("restart_at", "flags", "ranks", "positions", "values", "lengths")
# Arguments that a call cannot do without, but on which its scratch does not depend.
_STAND_INS = {"k": 0, "distance": 0, "rank": 0, "first": 0, "start": 0, "window": 1, "layout": "blocked", "flags": bool}
_STAND_INS |= dict.fromkeys(("ranks", "positions", "values", "lengths"), int)


class ScratchSize(NamedTuple):
    bytes: int
    align: int


def _sample(wrapper: Wrapper, dtype: Any, items: int | None) -> Value:
    if items is not None:
        return Tuple((_sample(wrapper, dtype, None),) * whole_number("items", items, 1, MOST_ITEMS))
    if isinstance(dtype, tuple):
        return Tuple(tuple(_sample(wrapper, part, None) for part in dtype))
    if (name := np.dtype(dtype).name) not in CPP_NUMBERS:
        raise Misuse(f"dtype must be a real number's, or a tuple of them, not {name}")
    return Number(name, f"co::detail::blank<{wrapper.cpp(name)}>()")


def _write_over_array(
    writer: Writer, wrapper: Wrapper, group: Value, dtype: Any, items: int, keywords: dict[str, Value]
) -> None:
    """For a collective that reads an array of `dtype` itself. C++ sizes its scratch by the items that it holds."""
    if not isinstance(item := _sample(wrapper, dtype, None), Number):
        raise Misuse("dtype must be a real number's, since an array holds no records")
    array, is_stream = wrapper.array(item.dtype, True, True), "array" in signature_of(writer).parameters
    keywords = keywords | {"items": described(items)} | ({"scratch": array} if is_stream else {})
    write(writer, wrapper, bound(writer, (group, array), keywords))
    wrapper.last_call[2] = f"co::items<{wrapper.cpp(item.dtype if is_stream else 'int64')}, {items}>{{}}"


def required_scratch(
    collective: Callable[..., Any],
    group: Group,
    dtype: Any,
    items: int = 1,
    *,
    blocks: int | None = None,
    **options: Any,
) -> ScratchSize:
    """The shared memory that one group must pass as `scratch`, for `items` items a thread of the type `dtype`.

    The call's constant keywords follow, such as `bins` and `algorithm`. For `restart_at`, give the flags' type.
    Arguments such as `k`, `rank` and `values` do not change the size, and may be left out.
    For a collective that reads an array or offsets, `dtype` is theirs.
    A grid's scratch is global memory, whose size depends on the number of `blocks`.
    """
    writer = WRITERS.get(collective)
    if writer is None or "scratch" not in signature_of(writer).parameters:
        raise TypeError("collective must be a function of cohort.coop that takes scratch")
    ready = replace(group, _needs_kernel=False) if isinstance(group, Group) else described(group)
    if (blocks is None) == (group == grid()):
        raise TypeError("blocks must be given for a grid, and for no other group")
    count = 1 if blocks is None else whole_number("blocks", blocks, 1, 2**31 - 1)
    wrapper = Wrapper(installed()[0].result_of)
    parameters = list(signature_of(writer).parameters)
    keywords = {
        name: _sample(wrapper, value, items) if name in _PAYLOADS else described(value)
        for name, value in ({name: _STAND_INS[name] for name in parameters[2:] if name in _STAND_INS} | options).items()
    }
    if blocks is not None:
        keywords["scratch"] = wrapper.array("uint8", True, True)
    if "edge" in parameters:
        keywords.setdefault("edge", _sample(wrapper, dtype, None))
    sample = _sample(wrapper, dtype, items)
    if "array" in parameters or "offsets" in parameters:
        _write_over_array(writer, wrapper, ready, dtype, items, keywords)
    else:
        write(writer, wrapper, bound(writer, (ready, sample), keywords))
    wrapper.declare(_REPORT)
    wrapper.statements.append(f"report<{count}>({', '.join(wrapper.last_call)});")
    # The variable's mangled name spells out the numbers.
    size, align = re.findall(rb"named_afterILm(\d+)ELm(\d+)E", compiled(one_file([wrapper]), ANY_ARCH, "cubin"))[0]
    return ScratchSize(int(size), int(align))
