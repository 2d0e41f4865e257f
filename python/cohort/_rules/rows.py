"""Values as rows and columns, and the segments of those rows."""

import math
import struct
from typing import NamedTuple

from .._types import INT64, Shape
from .call import Scalar, Spec, is_known, length_of


class Rows(NamedTuple):
    """The parts of a `Call` that the layout decides."""

    algorithm: str
    inputs: dict[str, Spec]
    scalars: dict[str, Scalar]
    options: dict[str, int]
    reduced: Shape  # the shape with one row for each segment


def _positions(array: Spec) -> int:
    length: int = length_of(array)
    if array.dtype.kind not in "iu":
        raise TypeError(f"{array.name} must be integers, not {array.dtype}")
    return length


def rows_of(
    algorithm: str,
    values: Spec,
    offsets: Spec | None = None,
    begins: Spec | None = None,
    ends: Spec | None = None,
    segment_size: int = 0,
) -> Rows:
    """Takes the first axis as rows and all others as columns. With segments, the algorithm is the segmented one."""
    if not values.shape:
        raise ValueError(f"{values.name} has no axis; it must be [items] or [rows, columns]")
    row = values.shape[1:]
    inputs, scalars, options = {"values": values}, {}, {"columns": math.prod(row)} if row else {}
    if segment_size:
        scalars["segment_size"], count = Scalar(INT64, struct.pack("q", segment_size)), values.shape[0] // segment_size
    elif begins is not None and ends is not None:
        inputs["begins"], inputs["ends"], count = begins, ends, _positions(begins)
        _positions(ends)
        if begins.dtype != ends.dtype:
            raise TypeError(f"begins has the type {begins.dtype}, but ends has {ends.dtype}")
    elif offsets is not None:
        inputs["offsets"], count = offsets, _positions(offsets) - 1
        if is_known(count) and count < 0:
            raise ValueError("offsets is empty, but must have one more item than there are segments")
    else:
        return Rows(algorithm, inputs, scalars, options, row)
    return Rows(f"segmented_{algorithm}", inputs, scalars, options, (count, *row))
