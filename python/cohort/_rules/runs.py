"""Keys whose runs of equal neighbours count."""

import numpy as np

from .._options import Less, Operator
from .._types import computed_as
from .call import Call, Function, Spec, length_of
from .orders import columns_beside


def equality_of(keys: Spec, equal: Less | None) -> dict[str, Function]:
    """The functions of a call on these keys."""
    length_of(keys)
    if not (equal is None or isinstance(equal, Operator) or callable(equal)):
        raise TypeError(f"equal must be a cohort.Operator or a function, not {type(equal).__name__}")
    if keys.dtype.names and not isinstance(equal, Operator):
        raise TypeError(f"{keys.name} holds records, so the call needs a cohort.Operator as equal")
    return {} if equal is None else {"equal": Function(equal, computed_as(keys.dtype), np.dtype(bool))}


def with_runs(call: Call, keys: Spec, equal: Less | None) -> Call:
    """A scan's call, with the runs of the keys as its segments."""
    functions = equality_of(keys, equal)
    columns_beside(keys, call.inputs["values"])
    return call._replace(
        algorithm=f"segmented_{call.algorithm}",
        inputs={**call.inputs, "runs": keys},
        functions={**call.functions, **functions},
    )
