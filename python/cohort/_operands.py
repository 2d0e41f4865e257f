"""A caller's arrays, lists, numbers and segments, as the executor takes them."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations
from types import SimpleNamespace
from typing import Any, TypeAlias

import numpy as np

from ._arrays import library_of
from ._arrays.library import Library
from ._options import TRANSPOSED, UNLESS_CAPTURED, Check, FixedIndices, Groups, bounds, fixed_size, runs
from ._rules.call import Number
from ._types import BOOL, FLOAT64, INT64, UINT64, Shape, Type, item_of, supported

Operand: TypeAlias = tuple[str, Library, Any, Type, Shape, int | None]  # The last is its GPU.

_LISTS = (list, tuple, range)
_OTHER_SEGMENTS = (fixed_size, bounds, runs, Groups)


@dataclass
class Listed:
    """A caller's list whose type is settled."""

    items: np.ndarray[Any, Any]


def listed(given: Any, if_empty: Type | None) -> Any:
    """An empty list has no type of its own, and takes `if_empty`. What is not a list stays as it is."""
    if not isinstance(given, _LISTS):
        return given
    items = np.array(given)
    return Listed(items if items.size else items.astype(if_empty))


def as_items(given: Any) -> Any:
    """A number as an array with no axis, which goes where a list would. What is no number stays as it is."""
    return Listed(np.array(given)) if isinstance(given, int | float | complex | np.generic) else given


def number(given: Any) -> Number | None:
    """A caller's number, array with no axis, or tuple for a record."""
    if given is None:
        return None
    dtype = getattr(given, "dtype", None)
    is_array = getattr(given, "ndim", None) == 0 and not getattr(dtype, "names", None)
    library = library_of(given.__class__) if is_array else None
    value = given if not is_array else given.item() if library is None else library.number_in(given)
    return Number(value, dtype, type(value), is_array and getattr(given, "requires_grad", False))


def array_of(name: str, given: Any, earlier: Sequence[Operand] = ()) -> tuple[Library, Any]:
    """A list goes to the device of the call's first operand, or stays on the host if it is that operand."""
    given = listed(given, INT64 if earlier else None)
    if isinstance(given, Listed):
        given = given.items
        for _, owner, beside, _, _, gpu in earlier[:1]:
            if gpu is not None:
                supported(name, given.dtype)
                return owner, owner.upload(beside, given)
    library = library_of(given.__class__)
    if library is None:
        raise TypeError(f"{name} must be a PyTorch, CuPy, JAX or NumPy array, not {type(given).__name__}")
    return library, given


class Outputs(dict[str, Any]):
    """The caller's arrays for some of a call's results, by their names."""


def several(out: Any, *names: str) -> Outputs | None:
    """The argument `out` of a function with these results. An item that is None asks for a new array."""
    if out is None:
        return None
    if not isinstance(out, tuple | list) or len(out) != len(names):
        raise TypeError(f"out must be a tuple ({', '.join(names)})")
    return Outputs((name, array) for name, array in zip(names, out, strict=True) if array is not None)


def output_of(name: str, out: Any, may_be_watched: bool) -> Operand:
    library = library_of(out.__class__)
    if library is None:
        raise TypeError(f"{name} must be a PyTorch, CuPy or NumPy array, not {type(out).__name__}")
    return name, library, out, *library.inspect(name, out, may_be_watched)


def _outline(operand: Operand) -> np.ndarray[Any, Any]:
    """A NumPy array with the operand's addresses, which may be a GPU's. Its items must not be read."""
    name, library, array, dtype, shape, _ = operand
    strides = library.strides(array)
    if any(stride == 0 and size > 1 for stride, size in zip(strides, shape, strict=True)):
        raise ValueError(f"{name} has a stride of 0, so its items overlap")
    layout = {"shape": tuple(shape), "strides": strides, "typestr": f"V{dtype.itemsize}", "version": 3}
    return np.asarray(SimpleNamespace(__array_interface__={"data": (library.address(array), True), **layout}))


def refuse_overlaps(outputs: list[Operand]) -> None:
    """libcohort does this for packed arrays, but sees a strided one only as a copy."""
    outlines = {each[0]: _outline(each) for each in outputs if 0 not in each[4]}
    for first, second in combinations(outlines, 2):
        if np.shares_memory(outlines[first], outlines[second]):
            raise ValueError(f"{first} overlaps {second}")


def _place(gpu: int | None) -> str:
    return "the host" if gpu is None else f"GPU {gpu}"


def require_together(operands: list[Operand]) -> None:
    """All must be on one device, and on a GPU also of one library."""
    (first, library, *_, gpu), *others = operands
    for name, its_library, *_, its_gpu in others:
        if its_gpu != gpu:
            raise ValueError(f"{name} is on {_place(its_gpu)}, but {first} is on {_place(gpu)}")
        if gpu is not None and its_library.name != library.name:
            raise TypeError(f"{name} is from {its_library.name} and {first} from {library.name}, whose streams differ")


def _converted(name: str, items: np.ndarray[Any, Any], dtype: Type) -> Listed:
    """Floats round, but nothing else is lost."""
    if dtype.names or items.dtype.kind not in ("biufc" if dtype.kind == "c" else "biuf"):
        return Listed(items if items.size else items.astype(dtype))
    with np.errstate(all="ignore"):
        typed = items.astype(dtype)
    lost = typed != items if dtype.kind in "biu" else np.isfinite(typed) != np.isfinite(items)
    if lost.any():
        raise ValueError(f"{name} holds {items[lost][0]}, which does not fit {dtype}")
    return Listed(typed)


def _type_of(name: str, given: Any) -> Type:
    library, array = array_of(name, given)
    return library.inspect(name, array)[0]


def _typed_like(name: str, given: Any, other_name: str, other: Any) -> Listed:
    dtype, items = _type_of(other_name, listed(other, INT64)), listed(given, INT64).items
    return _converted(name, items, dtype) if dtype.kind in "iu" and items.dtype.kind in "iu" else Listed(items)


def _listed_exactly(name: str, given: Any) -> Any:
    """As `listed`, but NumPy's choice of a type rounds no integer."""
    found = listed(given, None)
    if found is given or found.items.dtype != FLOAT64 or not (abs(found.items) >= 2.0**53).any():
        return found
    numbers = np.array(given, object)
    integers = [int(each) for each in numbers.flat if isinstance(each, int | np.integer)]
    if len(integers) < numbers.size:
        if rounded := [each for each in integers if float(each) != each]:
            raise ValueError(f"{name} holds floats and {rounded[0]}, which does not fit float64")
        return found
    least, most = min(integers), max(integers)
    if least < 0 and most >= 2**63:
        raise ValueError(f"{name} holds {least} and {most}, which fit no one integer type")
    return Listed(np.array(integers, INT64 if most < 2**63 else UINT64).reshape(numbers.shape))


def _listed_as(name: str, given: Any, dtype: Type) -> Listed:
    if dtype.names and isinstance(given, _LISTS) and all(isinstance(each, tuple) for each in given):
        return Listed(np.array([item_of(f"an item of {name}", each, dtype) for each in given], dtype))
    return _converted(name, _listed_exactly(name, given).items, dtype)


def of_one_type(**pair: Any) -> dict[str, Any]:
    """Two operands, of which a list takes the other's type. Two lists take their common one."""
    lists: dict[str, Any] = {name: given for name, given in pair.items() if isinstance(given, (*_LISTS, Listed))}
    if not lists:
        return pair
    if len(lists) == len(pair):
        lists = {name: _listed_exactly(name, given) for name, given in lists.items()}
        arrays = [given.items for given in lists.values()]
        dtype = np.result_type(*([items for items in arrays if items.size] or arrays))
        if dtype.kind == "f" and all(items.dtype.kind in "iu" for items in arrays):
            dtype = INT64 if any((items < 0).any() for items in arrays) else UINT64
    else:
        (name,) = pair.keys() - lists.keys()
        dtype = _type_of(name, pair[name])
    return pair | {name: _listed_as(name, given, dtype) for name, given in lists.items()}


def comparable(**pair: Any) -> dict[str, Any]:
    """Two operands for the natural order. A list keeps its own type, unless it meets complex numbers."""
    pair = {name: _listed_exactly(name, given) for name, given in pair.items()}
    if Listed in map(type, pair.values()) and any(_type_of(*each).kind == "c" for each in pair.items()):
        return of_one_type(**pair)
    return pair


def arrays_first(operands: dict[str, Any]) -> dict[str, Any]:
    """For operands of equal standing, so that an array and not a list decides where the call runs."""
    if library_of(next(iter(operands.values())).__class__) is not None:
        return operands
    return dict(sorted(operands.items(), key=lambda each: library_of(each[1].__class__) is None))


def with_segments(values: Any, segments: Any, name: str = "values") -> tuple[dict[str, Any], int]:
    """The operands of a segmented call, and the size of its segments if that is fixed, or else 0."""
    if not isinstance(segments, _OTHER_SEGMENTS):
        return {name: values, "offsets": segments}, 0
    if isinstance(segments, fixed_size):
        return {name: values}, segments.size
    if isinstance(segments, runs):
        raise TypeError("cohort.runs is for the segmented scans; to fold runs, call reduce_by_key")
    if isinstance(segments, Groups):
        raise TypeError(f"offsets cannot be a Groups; put {name} in the order of its .order, and pass its .offsets")
    begins, ends = segments.begins, segments.ends
    if isinstance(begins, _LISTS):
        begins = _typed_like("begins", begins, "ends", ends)
    elif isinstance(ends, _LISTS):
        ends = _typed_like("ends", ends, "begins", begins)
    return {name: values, "begins": begins, "ends": ends}, 0


def with_groups(values: Any, segments: Any, name: str = "values") -> tuple[dict[str, Any], int]:
    """As `with_segments`, for a call that takes a `Groups` too."""
    if isinstance(segments, Groups):
        return {name: values, "offsets": segments.offsets, "order": segments.order}, 0
    return with_segments(values, segments, name)


def _differ(own: Any, given: Any) -> bool:
    """Traced arrays are taken on trust."""
    if own is given or any(getattr(library_of(each.__class__), "is_traced", False) for each in (own, given)):
        return False
    if len(own) != len(given):
        return True
    with array_of("indices", own)[0].framework().eagerly():
        return bool(own.tolist() != list(given) if isinstance(given, _LISTS) else (own != given).any())


def _require_own_segments(fixed: FixedIndices, arrays: dict[str, Any], size: int) -> None:
    own = {"offsets": fixed._offsets, "order": fixed._order}
    has_other_arrays = any((each is None) == (name in arrays) for name, each in own.items())
    if has_other_arrays or "ids" in arrays or "begins" in arrays or (fixed._offsets is None and size == 0):
        raise ValueError("indices came from fixed_indices, for another form of segments")
    if size != fixed._size.shape[1]:
        raise ValueError(f"indices came from fixed_indices, for fixed_size({fixed._size.shape[1]}) and not {size}")
    for name, each in own.items():
        if _differ(each, arrays.get(name)):
            raise ValueError(f"indices came from fixed_indices, for other {'Groups' if name == 'order' else name}")


def add_picks(arrays: dict[str, Any], indices: Any, weights: Any, where: Any, size: int = 0) -> None:
    """`arrays` and `size` state the segments, as `with_groups` gives them."""
    if indices.__class__ is FixedIndices:
        _require_own_segments(indices, arrays, size)
        arrays["indices"] = indices.indices
        arrays.update(zip(TRANSPOSED, indices._transposed, strict=True))
    elif indices is not None:
        arrays["indices"] = indices
    if weights is not None:
        arrays["weights"] = weights
    if where is not None:
        arrays["where"] = listed(where, BOOL)


def check_for(arrays: dict[str, Any], check: Check) -> Check:
    """What `group_by` gives needs no check."""
    return False if check is UNLESS_CAPTURED and "order" in arrays and "indices" not in arrays else check
