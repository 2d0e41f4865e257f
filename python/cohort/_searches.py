"""argmin and argmax."""

from typing import Any

from ._call import Call
from ._options import UNLESS_CAPTURED, Check, Tune
from ._plans import Algorithm


def _search(
    algorithm: Algorithm, values: Any, segments: list[Any], dtype: Any, out: Any, check: Check, tune: Tune
) -> Any:
    call = Call("values", values)
    shape = call.take_rows()
    if segments:
        call.take_segments(segments[0])
        shape = (call.segment_count, *shape)
    return call.run(algorithm, shape, call.integer_result(dtype, out), out, tune, check)


def argmin(values: Any, *, dtype: Any = None, out: Any = None, tune: Tune = None) -> Any:
    """The index of the first least value or NaN along the first axis, or -1 if there are no values."""
    return _search(Algorithm.ARGMIN, values, [], dtype, out, False, tune)


def argmax(values: Any, *, dtype: Any = None, out: Any = None, tune: Tune = None) -> Any:
    """The index of the first greatest value or NaN along the first axis, or -1 if there are no values."""
    return _search(Algorithm.ARGMAX, values, [], dtype, out, False, tune)


def segmented_argmin(
    values: Any, offsets: Any, *, dtype: Any = None, out: Any = None, check: Check = UNLESS_CAPTURED, tune: Tune = None
) -> Any:
    """argmin of each segment, counted from the start of `values`. An empty segment gives -1."""
    return _search(Algorithm.ARGMIN, values, [offsets], dtype, out, check, tune)


def segmented_argmax(
    values: Any, offsets: Any, *, dtype: Any = None, out: Any = None, check: Check = UNLESS_CAPTURED, tune: Tune = None
) -> Any:
    """argmax of each segment, counted from the start of `values`. An empty segment gives -1."""
    return _search(Algorithm.ARGMAX, values, [offsets], dtype, out, check, tune)
