"""Top-k and sorts over the ranks."""

from typing import Any

from .._operands import number, several
from .._ops import sort as _sort
from .._ops import top_k as _top_k
from .._options import (
    MOST_ROWS,
    UNLESS_CAPTURED,
    Check,
    Less,
    checked_bits,
    whole_number,
)
from .._rules.orders import KeyBits
from .._tuning import Tune
from ._entry import keeps_shards, reaches_all


@reaches_all
def top_k(
    keys: Any,
    k: int,
    group: Any = None,
    *,
    descending: bool = True,
    less: Less | None = None,
    fill: Any = None,
    dtype: Any = None,
    out: Any = None,
    check: Check = UNLESS_CAPTURED,
    tune: Tune = None,
) -> Any:
    """Gives every rank (keys, indices): the k greatest keys of the whole sequence, and their indices in it."""
    options = {"descending": descending, "less": less, "fill": number(fill), "dtype": dtype}
    outputs = several(out, "keys_out", "indices_out")
    return group.execute(_top_k.rule, {"keys": keys}, outputs, tune, k=whole_number("k", k, 0, MOST_ROWS), **options)


@keeps_shards
def sort(
    keys: Any,
    group: Any = None,
    *,
    descending: bool = False,
    less: Less | None = None,
    key_bits: KeyBits | None = None,
    out: Any = None,
    tune: Tune = None,
) -> Any:
    """Gives each rank as many keys as it gave, so that the ranks hold the whole sequence in stable order.

    It waits for the stream, and always checks that the ranks agree. `out` may be `keys`.
    """
    options = {"descending": descending, "less": less, "key_bits": checked_bits(key_bits)}
    return group.execute(_sort.sort_rule, {"keys": keys}, out, tune, **options)


@keeps_shards
def sort_by_key(
    keys: Any,
    values: Any,
    group: Any = None,
    *,
    descending: bool = False,
    less: Less | None = None,
    key_bits: KeyBits | None = None,
    out: Any = None,
    tune: Tune = None,
) -> Any:
    """Gives (keys, values): `sort`, with a row of `values` for each key."""
    options = {"descending": descending, "less": less, "key_bits": checked_bits(key_bits)}
    outputs = several(out, "keys_out", "values_out")
    return group.execute(_sort.sort_by_key_rule, {"keys": keys, "values": values}, outputs, tune, **options)
