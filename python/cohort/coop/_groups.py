"""Groups. Their functions work on the host and in kernels."""

from dataclasses import replace

from ._registry import WRITERS, Writer
from ._values import Group, Misuse, Number, Value, constant_in, described, group_in
from ._wrapper import Wrapper

_MOST_THREADS = 2**31 - 1


def thread() -> Group:
    """One thread."""
    return Group("co::thread", 1, 1)


def warp() -> Group:
    """A full warp."""
    return Group("co::warp", 32, 32)


def block(threads: int | None = None) -> Group:
    """A block of this many threads, in any shape, or of a size that is known at run time."""
    return _block(Wrapper(), described(threads))


def cluster() -> Group:
    """The blocks of a cluster, or one block in a launch without clusters."""
    return Group("co::cluster", 1, _MOST_THREADS)


def grid() -> Group:
    """All blocks. A kernel that uses it is launched cooperatively."""
    return Group("co::grid", 1, _MOST_THREADS)


def partition(parent: Group, threads: int) -> Group:
    """The run of `threads` ranks of `parent` that holds the caller. In a kernel, the whole parent makes this call."""
    if not isinstance(parent, Group):
        raise Misuse(f"parent must be a group, not {type(parent).__name__}")
    part = _part(parent, described(threads))
    return replace(part, _needs_kernel=part._largest > 32)


def entered(group: Value) -> str:
    """The C++ of a group. Only partition may set up a part's barrier, and the others check the launch."""
    cpp = group_in("group", group)._cpp
    return f"{cpp}{{}}" if cpp.startswith("co::part") else f"co::this_{cpp.removeprefix('co::')}()"


def _block(_: Wrapper, threads: Value = None) -> Group:
    if threads is None:
        return Group("co::block<>", 1, 1024)
    size = constant_in("threads", threads, 1, 1024)
    return Group(f"co::block<{size}>", size, size)


def _part(parent: Group, threads: Value) -> Group:
    if parent._largest == _MOST_THREADS:
        raise Misuse("parent must be a block or smaller")
    within_warp = parent._largest <= 32 and not parent._cpp.startswith("co::block")
    size = constant_in("threads", threads, 1, 32 if within_warp else 1024)
    if not (within_warp or size.bit_count() == 1 or size % 32 == 0):
        raise Misuse(f"threads is {size}, but a block splits by a power of two or a multiple of 32")
    smallest = (parent._largest - 1) % size + 1 if parent._smallest == parent._largest else 1
    return Group(f"co::part<{size}, {parent._cpp}>", smallest, min(size, parent._largest), _is_part=True)


def _partition(wrapper: Wrapper, parent: Value, threads: Value) -> Group:
    part = _part(group_in("parent", parent), threads)
    wrapper.let(f"co::partition<{constant_in('threads', threads, 1, 1024)}>({entered(parent)})")
    return part


def _method(name: str) -> Writer:
    def writer(wrapper: Wrapper, group: Value) -> Value:
        if name in ("index", "count") and not group_in("group", group)._is_part:
            raise Misuse("only a part has an index and a count")
        if name == "sync":
            wrapper.statements.append(f"{entered(group)}.sync();")
            return None
        return Number("int32", f"{entered(group)}.{name}()")

    writer.__name__ = name
    return writer


METHODS = {name: _method(name) for name in ("rank", "size", "sync", "index", "count")}
WRITERS.update({thread: lambda _: thread(), warp: lambda _: warp(), block: _block, partition: _partition})
WRITERS.update({cluster: lambda _: cluster(), grid: lambda _: grid()})
