"""A histogram's range, as the rule of libcohort that has NumPy's edges."""

import numbers
import struct
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np

from ._plans import Bins
from ._types import BFLOAT16, BUILT_IN, FLOAT32, FLOAT64, INT64, UINT64, Type, bytes_of, computed_as, type_named


class EvenBins(NamedTuple):
    bins: Bins
    range: bytes
    edge_type: Type
    compared: Type | None = None


def even_bins(given: Any, count: int, samples: Type) -> EvenBins:
    try:
        typed_low, typed_high = given
        low, high = ends = [end.item() if getattr(end, "ndim", None) == 0 else end for end in (typed_low, typed_high)]
    except (TypeError, ValueError):
        raise TypeError(f"range must be a pair (low, high), not {given!r}") from None
    dtype = FLOAT64
    # Integers keep the bin arithmetic exact.
    if samples.kind in "biu" and all(isinstance(end, numbers.Integral) for end in ends):
        dtype = INT64 if min(ends) >= -(2**63) and max(ends) < 2**63 else UINT64
    both = bytes_of("the range's low end", low, dtype) + bytes_of("the range's high end", high, dtype)
    steps = None
    if dtype == FLOAT64 and samples in BUILT_IN and samples.kind != "c":
        steps = _steps(_as_numpy_sees(typed_low, low), _as_numpy_sees(typed_high, high), count, samples)
    return steps or EvenBins(Bins.EVEN, both, dtype)


def _known_to_numpy(dtype: Type) -> Type:
    return FLOAT32 if dtype == BFLOAT16 else dtype if dtype in BUILT_IN else FLOAT64


def _as_numpy_sees(end: Any, value: Any) -> Any:
    """An end with a type of its own takes part in the choice of the edges' type, and a Python number does not."""
    return _known_to_numpy(type_named(end.dtype)).type(value) if hasattr(end, "dtype") else float(value)


@lru_cache(maxsize=1024, typed=True)
def _steps(low: Any, high: Any, count: int, samples: Type) -> EvenBins | None:
    """The edges of numpy.histogram. None if NumPy has none, or if the rule of C++, which is faster, has the same."""
    computed = np.result_type(low, high, 0.0)
    compared = np.result_type(low, high, _known_to_numpy(samples))
    compared = compared if compared.kind == "f" else FLOAT64
    with np.errstate(all="ignore"):
        first, last = computed.type(low), computed.type(high)
        step = (last - first) / count
        spacing = max(float(np.spacing(each.type(max(abs(first), abs(last))))) for each in (compared, computed))
        if np.finfo(computed).tiny <= step < np.inf and float(step) > 16 * spacing:
            in_cpp = FLOAT64 if samples.kind in "biu" else computed_as(samples)
            if computed == FLOAT64 and compared == in_cpp:
                return None
        else:
            edges = np.linspace(first, last, count + 1, dtype=compared)
            if not (np.isfinite(edges).all() and (edges[:-1] < edges[1:]).all()):
                return None
    return EvenBins(Bins.STEPS, struct.pack("3d", first, last, step), computed, compared)
