"""A histogram's range, as the rule of libcohort that has NumPy's edges."""

import numbers
from functools import lru_cache
from typing import Any, NamedTuple, TypeAlias

import numpy as np

from .._types import BFLOAT16, BUILT_IN, FLOAT32, FLOAT64, INT64, UINT64, Type, bytes_of, computed_as, type_named
from .call import Number

# The type of the ends, and the values of low and high. With a step, the types of the edges and of the comparison follow
# that type, and the step follows those values.
EvenBins: TypeAlias = tuple[tuple[Type, ...], list[bytes]]


def even_bins(low: Number, high: Number, count: int, samples: Type) -> EvenBins:
    is_hashable = type(low.value) in (int, float) and type(high.value) in (int, float)
    return (_even_bins if is_hashable else _even_bins.__wrapped__)(
        low.value, high.value, low.dtype, high.dtype, count, samples
    )


@lru_cache(maxsize=1024, typed=True)
def _even_bins(low: Any, high: Any, low_type: Any, high_type: Any, count: int, samples: Type) -> EvenBins:
    dtype = FLOAT64
    # Integers keep the bin arithmetic exact.
    if samples.kind in "biu" and isinstance(low, numbers.Integral) and isinstance(high, numbers.Integral):
        dtype = INT64 if int(min(low, high)) >= -(2**63) and int(max(low, high)) < 2**63 else UINT64
    ends = [bytes_of("the range's low end", low, dtype), bytes_of("the range's high end", high, dtype)]
    steps = None
    if dtype is FLOAT64 and samples in BUILT_IN and samples.kind != "c":
        steps = _steps(float(low), float(high), count, _edge_types(low_type, high_type, samples))
    return steps or ((dtype,), ends)


class _EdgeTypes(NamedTuple):
    computed: Type
    compared: Type
    is_as_in_cpp: bool
    # The limits of the narrower of the two.
    epsilon: float
    tiny: float
    most: float


def _known_to_numpy(dtype: Type) -> Type:
    return FLOAT32 if dtype == BFLOAT16 else dtype if dtype in BUILT_IN else FLOAT64


@lru_cache(maxsize=1024)
def _edge_types(low: Any, high: Any, samples: Type) -> _EdgeTypes:
    """An end with a type of its own takes part in the choice, and a Python number does not."""
    ends = [0.0 if end is None else _known_to_numpy(type_named(end)) for end in (low, high)]
    computed = np.result_type(*ends, 0.0)
    compared = np.result_type(*ends, _known_to_numpy(samples))
    compared = compared if compared.kind == "f" else FLOAT64
    in_cpp = FLOAT64 if samples.kind in "biu" else computed_as(samples)
    limits = np.finfo(computed if computed.itemsize < compared.itemsize else compared)
    is_as_in_cpp = computed == FLOAT64 and compared == in_cpp
    return _EdgeTypes(computed, compared, is_as_in_cpp, float(limits.eps), float(limits.tiny), float(limits.max))


def _steps(low: float, high: float, count: int, types: _EdgeTypes) -> EvenBins | None:
    """The edges of numpy.histogram. None if NumPy has none, or if the rule of C++, which is faster, has the same."""
    computed, compared, is_as_in_cpp, epsilon, tiny, most = types
    first: Any = low
    last: Any = high
    if computed == FLOAT64:
        step = (last - first) / count
    else:
        with np.errstate(all="ignore"):
            first, last = computed.type(low), computed.type(high)
            step = (last - first) / count
    largest = max(abs(low), abs(high))
    # Steps of many roundings surely give edges that ascend.
    if largest < most and max(tiny, 16 * epsilon * largest) < float(step) < most:
        if is_as_in_cpp:
            return None
    else:
        with np.errstate(all="ignore"):
            edges = np.linspace(first, last, count + 1, dtype=compared)
        if not (np.isfinite(edges).all() and (edges[:-1] < edges[1:]).all()):
            return None
    return (FLOAT64, computed, compared), [bytes_of("an edge", float(each), FLOAT64) for each in (first, last, step)]
