"""The shape of a launch."""

from typing import Any, NamedTuple

from ..._options import whole_number

_MOST = 2**31 - 1


class Shape(NamedTuple):
    extents: tuple[int, ...]  # x, y and z of the grid, the block and the cluster
    shared_bytes: int


def _extents(name: str, given: Any) -> tuple[int, ...]:
    parts = tuple(given) if isinstance(given, tuple | list) else (given,)
    if not 1 <= len(parts) <= 3:
        raise ValueError(f"{name} must have 1, 2 or 3 extents, not {len(parts)}")
    return tuple(whole_number(name, part, 1, _MOST) for part in (*parts, 1, 1)[:3])


def shape_of(configuration: tuple[Any, ...]) -> Shape:
    """Every launch has finished when it returns, so the stream does not matter."""
    if not isinstance(configuration, tuple) or not 2 <= len(configuration) <= 5:
        raise ValueError("a launch takes [blocks, threads], and then may take a stream, shared bytes and a cluster")
    blocks, threads, _, shared_bytes, cluster = configuration + (0, 0, None)[len(configuration) - 2 :]
    extents = _extents("blocks", blocks) + _extents("threads", threads)
    extents += _extents("cluster", 1 if cluster is None else cluster)
    return Shape(extents, whole_number("the number of shared bytes", shared_bytes, 0, _MOST))
