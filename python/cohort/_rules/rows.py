"""Values as rows and columns, and the segments of those rows."""

import math
from typing import Any, NamedTuple

from .._types import Shape
from .call import Scalar, Spec, count_scalar, is_known, length_of, require_one_type


class Rows(NamedTuple):
    """The parts of a `Call` that the layout decides."""

    algorithm: str
    inputs: dict[str, Spec]
    scalars: dict[str, Scalar]
    options: dict[str, int]
    reduced: Shape  # the shape with one row for each segment


def length_of_integers(array: Spec) -> int:
    length: int = length_of(array)
    if array.dtype.kind not in "iu":
        raise TypeError(f"{array.name} must be integers, not {array.dtype}")
    return length


class Segments(NamedTuple):
    """The operands that give a call's segments."""

    inputs: dict[str, Spec]
    scalars: dict[str, Scalar]
    number: Any


def segments_of(
    rows: Any, offsets: Spec | None = None, begins: Spec | None = None, ends: Spec | None = None, segment_size: int = 0
) -> Segments | None:
    """The caller's segments of so many rows, if there are any."""
    if segment_size:
        return Segments({}, {"segment_size": count_scalar(segment_size)}, rows // segment_size)
    if begins is not None and ends is not None:
        number = length_of_integers(begins)
        length_of_integers(ends)
        require_one_type(begins, ends)
        return Segments({"begins": begins, "ends": ends}, {}, number)
    if offsets is None:
        return None
    number = length_of_integers(offsets) - 1
    if is_known(number) and number < 0:
        raise ValueError("offsets is empty, but must have one more item than there are segments")
    return Segments({"offsets": offsets}, {}, number)


def rows_of(algorithm: str, values: Spec, **given: Any) -> Rows:
    """Takes the first axis as rows and all others as columns. With segments, the algorithm is the segmented one."""
    if not values.shape:
        raise ValueError(f"{values.name} has no axis; it must be [items] or [rows, columns]")
    row = values.shape[1:]
    options = {"columns": math.prod(row)} if row else {}
    segments = segments_of(values.shape[0], **given)
    if segments is None:
        return Rows(algorithm, {"values": values}, {}, options, row)
    inputs = {"values": values, **segments.inputs}
    return Rows(f"segmented_{algorithm}", inputs, segments.scalars, options, (segments.number, *row))
