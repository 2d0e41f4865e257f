"""The arrays that pick, weigh and mask a call's rows."""

import math
from typing import Any

from .._types import Shape
from .call import Spec, are_same, is_known, length_of


def length_of_integers(array: Spec) -> int:
    length: int = length_of(array)
    if array.dtype.kind not in "iu":
        raise TypeError(f"{array.name} must be integers, not {array.dtype}")
    return length


def require_rows(array: Spec, length: Any, rows: Any) -> None:
    if not are_same((length,), (rows,)):
        raise ValueError(f"{array.name} has the shape {array.shape}, but there are {rows} rows")


def require_real(array: Spec) -> None:
    if array.dtype.names or array.dtype.kind == "c":
        raise TypeError(f"{array.name} must be real numbers, not {array.dtype}")


def _check_heads(weights: Spec, columns: Shape) -> None:
    """Each weight serves a run of columns. With further axes, those are the leading ones of the values."""
    heads = list(weights.shape[1:])
    while len(heads) > 1 and heads[-1] == 1:
        heads.pop()
    count, width = math.prod(heads), math.prod(columns)
    divides = width == 0 or (count > 0 and width % count == 0)
    if not divides or (len(heads) > 1 and tuple(heads) != columns[: len(heads)]):
        raise ValueError(f"weights has the shape {weights.shape}, which does not divide rows of the shape {columns}")


def picks_of(
    sources: Any,
    columns: Shape,
    flattened: Shape | None = None,
    indices: Spec | None = None,
    order: Spec | None = None,
    weights: Spec | None = None,
    where: Spec | None = None,
) -> tuple[dict[str, Spec], Any]:
    """The inputs, and the number of rows in the sequence. Flags and weights may have the shape that was `flattened`."""
    rows = sources if indices is None else length_of_integers(indices)

    def goes_by_items(array: Spec) -> bool:
        return indices is None and flattened is not None and are_same(array.shape, flattened)

    if order is not None and not are_same((length_of_integers(order),), (rows,)):
        raise ValueError(f"the Groups are of {order.shape[0]} ids, but there are {rows} rows")
    if where is not None:
        if where.dtype.kind != "b":
            raise TypeError(f"where must be bools, not {where.dtype}")
        if not goes_by_items(where):
            require_rows(where, length_of(where), rows)
    if weights is not None:
        require_real(weights)
        if not goes_by_items(weights):
            require_rows(weights, weights.shape[0] if weights.shape else length_of(weights), rows)
            _check_heads(weights, columns)
    if indices is not None and is_known(sources) and is_known(rows) and sources == 0 and rows > 0:
        raise ValueError(f"indices has {rows} items, but there are no rows to pick")
    given = {"indices": indices, "order": order, "weights": weights, "where": where}
    return {name: array for name, array in given.items() if array is not None}, rows
