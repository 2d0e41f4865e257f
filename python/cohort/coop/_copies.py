"""Copies of a kernel and of the device functions that it names, so that compiling leaves no trace in the user's own."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from types import CellType, CodeType, FunctionType, ModuleType
from typing import Any

_LIBRARIES = ("cohort", "numba", "numba_cuda", "numba_cuda_mlir", "numpy")


def _names_in(code: CodeType) -> set[str]:
    """The globals and attributes that it names, in its lambdas too."""
    return set(code.co_names).union(*(_names_in(inner) for inner in code.co_consts if isinstance(inner, CodeType)))


@dataclass
class Copier:
    is_jitted: Callable[[object], bool]
    jit: Callable[[FunctionType, dict[str, Any]], Any]  # takes a copy, and the options of its original
    replacements: Mapping[int, object] = field(default_factory=dict)  # by the identity of what they replace
    _copies: dict[object, Any] = field(default_factory=dict)

    def jitted(self, original: Any) -> Any:
        """`original` is a plain function or a dispatcher."""
        if original not in self._copies:
            function = getattr(original, "py_func", original)
            cells = tuple(CellType() for _ in function.__closure__ or ())
            copy = FunctionType(function.__code__, dict(function.__globals__), None, function.__defaults__, cells)
            # It is known before it is filled in, since it may call itself.
            self._copies[original] = self.jit(copy, dict(getattr(original, "targetoptions", {})))
            names = _names_in(function.__code__)
            copy.__globals__.update(self._members(function.__globals__, names, ()))
            for cell, source in zip(cells, function.__closure__ or (), strict=True):
                cell.cell_contents = self._copy(source.cell_contents, names, ())
        return self._copies[original]

    def _members(self, namespace: dict[str, Any], names: set[str], within: tuple[ModuleType, ...]) -> dict[str, Any]:
        return {name: self._copy(namespace[name], names, within) for name in names & namespace.keys()}

    def _copy(self, value: Any, names: set[str], within: tuple[ModuleType, ...]) -> Any:
        if id(value) in self.replacements:
            return self.replacements[id(value)]
        if self.is_jitted(value):
            return self.jitted(value)
        if type(value) is tuple:
            return tuple(self._copy(part, names, within) for part in value)
        if not isinstance(value, ModuleType) or value in within or value.__name__.partition(".")[0] in _LIBRARIES:
            return value
        members = self._members(vars(value), names, (*within, value))
        if all(member is vars(value)[name] for name, member in members.items()):
            return value
        module = ModuleType(value.__name__)
        vars(module).update(vars(value) | members)
        return module
