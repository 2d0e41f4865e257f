"""A histogram's range, as the rule of libcohort that has NumPy's edges."""

import numbers
import struct
from collections.abc import Mapping
from functools import lru_cache
from typing import Any, TypeAlias

import numpy as np

from .._types import BFLOAT16, BUILT_IN, FLOAT32, FLOAT64, INT64, UINT64, Type, bytes_of, computed_as, type_named
from .call import Number, Scalar

EvenBins: TypeAlias = tuple[Mapping[str, Scalar], Mapping[str, Type]]  # the scalars and options of a `Call`


def even_bins(low_end: Number, high_end: Number, count: int, samples: Type) -> EvenBins:
    low, high = ends = low_end.value, high_end.value
    dtype = FLOAT64
    # Integers keep the bin arithmetic exact.
    if samples.kind in "biu" and all(isinstance(end, numbers.Integral) for end in ends):
        dtype = INT64 if min(ends) >= -(2**63) and max(ends) < 2**63 else UINT64
    scalars = {
        name: Scalar(dtype, bytes_of(f"the range's {name} end", end, dtype))
        for name, end in (("low", low), ("high", high))
    }
    steps = None
    if dtype == FLOAT64 and samples in BUILT_IN and samples.kind != "c":
        steps = _steps(_as_numpy_sees(low_end), _as_numpy_sees(high_end), count, samples)
    return steps or (scalars, {})


def _known_to_numpy(dtype: Type) -> Type:
    return FLOAT32 if dtype == BFLOAT16 else dtype if dtype in BUILT_IN else FLOAT64


def _as_numpy_sees(end: Number) -> Any:
    """An end with a type of its own takes part in the choice of the edges' type, and a Python number does not."""
    return float(end.value) if end.dtype is None else _known_to_numpy(type_named(end.dtype)).type(end.value)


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
    given = {"low": first, "high": last, "step": step}
    scalars = {name: Scalar(FLOAT64, struct.pack("d", value)) for name, value in given.items()}
    return scalars, {"edge_type": computed, "comparison_type": compared}
