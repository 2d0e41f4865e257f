"""The histogram."""

import numbers
from collections.abc import Mapping
from typing import Any

from .._entry import traceable
from .._execute import execute_with
from .._operands import listed, number
from .._options import UNLESS_CAPTURED, Check, is_symbol, whole_number
from .._rules.call import Call, Number, Scalar, Spec, are_same, integer_result, is_known, length_of
from .._rules.folds import fold
from .._rules.picks import require_real
from .._rules.ranges import even_bins
from .._rules.rows import rows_of
from .._tuning import Tune
from .._types import INT64

_MOST_BINS = 2**24
_COUNTS = (int, numbers.Number, str, type(None))  # what is read as a number of bins, or refused as one


def rule(
    samples: Spec,
    bins: Spec | int,
    range: tuple[Number, Number] | None = None,
    out: Spec | None = None,
    dtype: Any = None,
    weights: Spec | None = None,
) -> Call:
    inputs = {"values": samples}
    if isinstance(bins, Spec):
        if range is not None:
            raise ValueError("bins is an array of edges, so there can be no range")
        inputs["edges"], length = bins, length_of(bins)
        if is_known(length) and not 2 <= length <= _MOST_BINS + 1:
            raise ValueError(f"the number of edges is {length}, but must be from 2 to {_MOST_BINS + 1}")
        count = length - 1
    else:
        count = bins
    if weights is None:
        call = Call("histogram", inputs, {"out": integer_result(samples, (count,), dtype, out)})
    else:
        require_real(weights)
        if not are_same(weights.shape, samples.shape):
            raise ValueError(f"weights has the shape {weights.shape}, but samples has {samples.shape}")
        sums = fold(rows_of("histogram", weights, None), (count,), dtype=dtype, out=out)
        call = sums._replace(inputs={**inputs, "weights": weights}, functions={})
    if range is None:
        return call
    form, values = even_bins(*range, count, samples.dtype)

    def renew(options: Mapping[str, Any]) -> list[bytes] | None:
        low, high = options["range"]
        its_form, its_values = even_bins(low, high, count, samples.dtype)
        return its_values if its_form == form else None

    end_type, *types = form
    return call._replace(
        scalars={name: Scalar(end_type, value) for name, value in zip(("low", "high", "step"), values, strict=False)},
        options={**call.options, **dict(zip(("edge_type", "comparison_type"), types, strict=False))},
        renew=renew,
    )


def _ends_of(range: Any) -> tuple[Number, Number]:
    try:
        low, high = range
    except (TypeError, ValueError):
        raise TypeError(f"range must be a pair (low, high), not {range!r}") from None
    return number(low) or Number(None), number(high) or Number(None)


def arguments_of(samples: Any, bins: Any, range: Any, weights: Any) -> tuple[dict[str, Any], dict[str, Any]]:
    """The rule's arrays and options."""
    arrays = {"samples": listed(samples, INT64)}
    if weights is not None:
        arrays["weights"] = weights
    if isinstance(bins, _COUNTS) or is_symbol(bins):
        count = whole_number("bins", bins, 1, _MOST_BINS)
        return arrays, {"bins": count, "range": None if range is None else _ends_of(range)}
    return arrays | {"bins": bins}, {"range": range}


@traceable
def histogram(
    samples: Any,
    bins: Any,
    range: Any = None,
    *,
    weights: Any = None,
    dtype: Any = None,
    out: Any = None,
    check: Check = UNLESS_CAPTURED,
    tune: Tune = None,
) -> Any:
    """Counts the samples in each bin, and leaves out NaN and those in none.

    `bins` is their number or an array of ascending edges. With a number, the bins divide `range` evenly; with no range,
    each sample is its bin's index. A bin holds its lower edge, and the last one also its upper edge.
    With `weights`, a bin sums those of its samples.
    """
    arrays, options = arguments_of(samples, bins, range, weights)
    options["dtype"] = dtype
    return execute_with(rule, arrays, out, check, tune, options)
