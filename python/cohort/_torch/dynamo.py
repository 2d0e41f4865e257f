"""Hands a public function to torch.compile as a whole. It then runs on fake tensors, and calls the operators.

The compiler reads `call_in_graph` and `_packed` line by line, so they are plain. Its graph takes only tensors,
numbers, text, and tuples and dictionaries of those.
"""

import importlib
import os
from typing import Any

import numpy as np
import torch

from .. import _native
from .._options import FixedIndices, Groups, Operator, Policy, bounds, fixed_size, runs
from . import framework  # noqa: F401

_cohort = importlib.import_module("cohort")
_FIELDS = {
    Groups: ("offsets", "order"),
    FixedIndices: ("indices", "_offsets", "_order", "_size", "_transposed"),
    bounds: ("begins", "ends"),
    fixed_size: ("size",),
    runs: ("keys", "equal"),
    Operator: ("source", "name"),
}
_POLICY_FIELDS = tuple(_native.policy_fields())
_GIVING = {"group_by": Groups, "fixed_indices": FixedIndices}
_NUMBERS = ("init", "empty", "fill", "range")  # A tensor in one of these must be read.
_SIZES = ("size", "count", "k", "bins")  # the keywords that may stay symbols


def _packed(value: Any, found: list[str]) -> Any:
    """It notes in `found` a tensor, and what a graph cannot hold."""
    if isinstance(value, torch.Tensor):
        found.append("tensor")
    elif type(value) in _FIELDS:
        fields = {name: _packed(getattr(value, name), found) for name in _FIELDS[type(value)]}
        return {"class": type(value).__name__, "fields": fields}
    elif isinstance(value, Policy):
        return {
            "class": "Policy",
            "fields": {name: getattr(value, name) for name in _POLICY_FIELDS if hasattr(value, name)},
        }
    elif isinstance(value, (tuple, list, range)):
        return tuple([_packed(each, found) for each in value])
    elif isinstance(value, os.PathLike):
        return str(value)
    elif isinstance(value, (np.dtype, type)):
        return np.dtype(value).name
    elif value is not None and not isinstance(value, (int, float, str, torch.dtype)):
        found.append("foreign")
    return value


def _unpacked(value: Any, keeps_symbols: bool) -> Any:
    if isinstance(value, dict):
        fields = {name: _unpacked(each, name in _SIZES) for name, each in value["fields"].items()}
        return getattr(_cohort, value["class"])(**fields)
    if isinstance(value, tuple):
        return tuple(_unpacked(each, False) for each in value)
    if isinstance(value, torch.SymInt):
        return value if keeps_symbols else int(value)
    if isinstance(value, torch.SymBool):
        return bool(value)
    return float(value) if isinstance(value, torch.SymFloat) else value


def _restored(value: Any) -> Any:
    """The compiler turns NumPy's integers into arrays with no axis."""
    return value[()] if isinstance(value, np.ndarray) and value.ndim == 0 and value.dtype.kind in "iu" else value


@torch.compiler.disable  # type: ignore[untyped-decorator]
def _outside_graph(name: str, arguments: Any, keywords: dict[str, Any]) -> Any:
    given = {key: each if key == "out" else _restored(each) for key, each in keywords.items()}
    return getattr(_cohort, name)(*arguments[:1], *map(_restored, arguments[1:]), **given)


@torch.compiler.disable  # type: ignore[untyped-decorator]
def _unpack_and_call(name: str, arguments: Any, keywords: dict[str, Any]) -> Any:
    given = {key: _unpacked(each, key in _SIZES) for key, each in keywords.items()}
    result = getattr(_cohort, name)(*(_unpacked(each, name != "searchsorted") for each in arguments), **given)
    return tuple(vars(result).values()) if name in _GIVING else result


@torch.compiler.allow_in_graph  # type: ignore[untyped-decorator]
def cohort_call(name: str, arguments: Any, keywords: dict[str, Any]) -> Any:
    return _unpack_and_call(name, arguments, keywords)


def call_in_graph(name: str, arguments: tuple[Any, ...], keywords: dict[str, Any]) -> Any:
    found: list[str] = []
    packed = _packed(arguments, found), {key: _packed(each, found) for key, each in keywords.items()}
    in_numbers: list[str] = []
    _packed([keywords.get(key) for key in _NUMBERS] + list(arguments[2:] if name == "histogram" else ()), in_numbers)
    if "foreign" in found or "tensor" not in found or in_numbers:
        return _outside_graph(name, arguments, keywords)
    result = cohort_call(name, *packed)
    return _GIVING[name](*result) if name in _GIVING else result
