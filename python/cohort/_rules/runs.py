"""Keys whose runs of equal neighbours count."""

from typing import Any

import numpy as np

from .._options import Less, Operator
from .._types import computed_as
from .call import Call, Function, Spec, are_same, length_of


def equality_of(keys: Spec, equal: Less | None) -> dict[str, Function]:
    """The functions of a call on these keys."""
    length_of(keys)
    if not (equal is None or isinstance(equal, Operator) or callable(equal)):
        raise TypeError(f"equal must be a cohort.Operator or a function, not {type(equal).__name__}")
    if keys.dtype.names and not isinstance(equal, Operator):
        raise TypeError(f"{keys.name} holds records, so the call needs a cohort.Operator as equal")
    return {} if equal is None else {"equal": Function(equal, computed_as(keys.dtype), np.dtype(bool))}


def with_runs(call: Call, keys: Spec, equal: Less | None, rows: Any) -> Call:
    """A scan's call over so many rows, with the runs of the keys as its segments."""
    functions = equality_of(keys, equal)
    if not are_same(keys.shape, (rows,)):
        raise ValueError(f"keys has {keys.shape[0]} items, but values has {rows} rows")
    return call._replace(
        algorithm=f"segmented_{call.algorithm}",
        inputs={**call.inputs, "runs": keys},
        functions={**call.functions, **functions},
    )
