"""The histogram."""

import numbers
from typing import Any

from ._call import Call
from ._options import Tune, whole_number
from ._plans import Algorithm, Bins
from ._types import FLOAT64, INT64, UINT64, Type, bytes_of

_MOST_BINS = 2**24


def _range_of(given: Any, samples: Type) -> tuple[bytes, Type]:
    try:
        ends = [end.item() if getattr(end, "ndim", None) == 0 else end for end in given]
        low, high = ends
    except (TypeError, ValueError):
        raise TypeError(f"range must be a pair (low, high), not {given!r}") from None
    dtype = FLOAT64
    # Integers keep the bin arithmetic exact.
    if samples.kind in "biu" and all(isinstance(end, numbers.Integral) for end in ends):
        dtype = INT64 if min(ends) >= -(2**63) and max(ends) < 2**63 else UINT64
    return bytes_of("the range's low end", low, dtype) + bytes_of("the range's high end", high, dtype), dtype


def histogram(
    samples: Any,
    bins: Any,
    range: Any = None,
    *,
    dtype: Any = None,
    out: Any = None,
    check: bool = True,
    tune: Tune = None,
) -> Any:
    """Counts the samples in each bin, and leaves out NaN and those in none.

    `bins` is their number or an array of ascending edges. With a number, the bins divide `range` evenly; with no range,
    each sample is its bin's index. A bin holds its lower edge, and the last one also its upper edge.
    """
    call = Call("samples", samples, if_empty=INT64)
    if isinstance(bins, numbers.Number | str) or bins is None:
        count = whole_number("bins", bins, 1, _MOST_BINS)
        if range is not None:
            call.bins = Bins.EVEN
            call.range, call.edge_type = _range_of(range, call.type)
    elif range is not None:
        raise ValueError("bins is an array of edges, so there can be no range")
    else:
        call.bins = Bins.EDGES
        call.edges, call.edge_type, length = call.vector("bins", bins)
        count = whole_number("the number of edges", length, 2, _MOST_BINS + 1) - 1
    return call.run(Algorithm.HISTOGRAM, (count,), call.integer_result(dtype, out), out, tune, check)
