"""The runs of keys that an algorithm takes one by one: the lines along an axis, or the caller's segments."""

import math
from typing import Any, NamedTuple

from numpy.exceptions import AxisError

from .._types import Shape
from .call import Scalar, Spec, count_scalar, is_known, length_of
from .rows import segments_of


class Lines(NamedTuple):
    """The parts of a `Call` that the layout decides. The keys have the shape (*before, length, *after)."""

    algorithm: str
    before: Shape
    length: Any
    after: Shape
    inputs: dict[str, Spec]
    scalars: dict[str, Scalar]
    index_options: dict[str, int]  # for a call that gives indices
    moved_axis: tuple[int, int] | None = None


def lines_of(algorithm: str, keys: Spec, axis: int | None, **given: Any) -> Lines:
    """With segments or several axes, the algorithm is the segmented one. The axis None stands for all keys in a row.

    The caller's segments make a new axis, as if they were the rows of a matrix.
    """
    shape = (math.prod(keys.shape),) if axis is None else keys.shape
    if not shape:
        raise ValueError(f"{keys.name} has no axis")
    if segments := segments_of(shape[0], **given):
        inputs, scalars, number = segments
        return Lines(f"segmented_{algorithm}", (number,), length_of(keys), (), inputs, scalars, {})
    last = len(shape) - 1
    if axis is not None and not -len(shape) <= axis <= last:
        raise AxisError(axis, len(shape))
    axis = (axis or 0) % len(shape)
    before, length, after = shape[:axis], shape[axis], shape[axis + 1 :]
    # No segment may have the size 0.
    if last == 0 or (is_known(length) and length == 0):
        return Lines(algorithm, before, length, after, {}, {}, {})
    scalars, moved = {"segment_size": count_scalar(length)}, None if axis == last else (axis, last)
    return Lines(f"segmented_{algorithm}", before, length, after, {}, scalars, {"local_indices": True}, moved)
