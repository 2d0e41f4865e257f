"""The histogram."""

import numbers
from typing import Any

from ._call import Call
from ._options import UNLESS_CAPTURED, Check, Tune, whole_number
from ._plans import Algorithm, Bins
from ._ranges import even_bins
from ._types import INT64

_MOST_BINS = 2**24


def histogram(
    samples: Any,
    bins: Any,
    range: Any = None,
    *,
    dtype: Any = None,
    out: Any = None,
    check: Check = UNLESS_CAPTURED,
    tune: Tune = None,
) -> Any:
    """Counts the samples in each bin, and leaves out NaN and those in none.

    `bins` is their number or an array of ascending edges. With a number, the bins divide `range` evenly; with no range,
    each sample is its bin's index. A bin holds its lower edge, and the last one also its upper edge.
    """
    call = Call("samples", samples, if_empty=INT64)
    compared = None
    if isinstance(bins, numbers.Number | str) or bins is None:
        count = whole_number("bins", bins, 1, _MOST_BINS)
        if range is not None:
            call.bins, call.range, call.edge_type, compared = even_bins(range, count, call.type)
    elif range is not None:
        raise ValueError("bins is an array of edges, so there can be no range")
    else:
        call.bins = Bins.EDGES
        call.edges, call.edge_type, length = call.vector("bins", bins)
        count = whole_number("the number of edges", length, 2, _MOST_BINS + 1) - 1
    return call.run(Algorithm.HISTOGRAM, (count,), call.integer_result(dtype, out), out, tune, check, "sum", compared)
