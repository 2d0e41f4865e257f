"""One call's arrays: their checks, their packed copies, and the array for its result."""

import copy
import math
from typing import Any

import numpy as np

from ._libraries import Library, Shape, library_of
from ._options import UNLESS_CAPTURED, Check, Op, Tune, bounds, fixed_size
from ._plans import Algorithm, Bins, Segments, plan_for, read_tuning
from ._types import INT64, UINT8, Type, supported, type_named

_LISTS = (list, tuple, range)
_SEARCHES = (Algorithm.ARGMIN, Algorithm.ARGMAX)
_SCANS = (Algorithm.INCLUSIVE_SCAN, Algorithm.EXCLUSIVE_SCAN)


def _array_of(name: str, given: Any, if_empty: Type | None = None) -> tuple[Library, Any]:
    """An empty list has no type of its own, and takes `if_empty`."""
    if isinstance(given, _LISTS):
        given = np.array(given)
        given = given if given.size else given.astype(if_empty)
    library = library_of(given.__class__)
    if library is None:
        raise TypeError(f"{name} must be a PyTorch, CuPy, JAX or NumPy array, not {type(given).__name__}")
    return library, given


def _narrowed(name: str, integers: Any, dtype: Type) -> Any:
    typed = integers.astype(dtype)
    if (lost := integers[typed != integers]).size:
        raise ValueError(f"{name} holds {lost[0]}, which does not fit {dtype}")
    return typed


def _place(gpu: int | None) -> str:
    return "the host" if gpu is None else f"GPU {gpu}"


class Call:
    segments = Segments.NONE
    bins = Bins.INDICES
    offsets: object = None
    ends: object = None
    edges: object = None
    offset_type: Type | None = None
    edge_type: Type | None = None
    segment_size = 0
    segment_count = 0
    range: bytes | None = None
    init: bytes | None = None
    init_type: Type | None = None
    columns = 1

    def __init__(self, name: str, values: Any, if_empty: Type | None = None) -> None:
        self.name = name
        self.library, self.values = _array_of(name, values, if_empty)
        self.type, self.gpu = self.library.inspect(name, self.values)

    def take_rows(self) -> Shape:
        """Takes the first axis as rows and all others as columns, and gives the shape of one row."""
        axes = self.values.ndim
        if axes == 0:
            raise ValueError("values has no axis; it must be [items] or [rows, columns]")
        if axes == 1:
            return ()
        row = tuple(self.values.shape)[1:]
        self.columns = math.prod(row)
        return row

    def _companion(self, name: str, array: Any, library: Library) -> Type:
        dtype, gpu = library.inspect(name, array)
        if gpu != self.gpu:
            raise ValueError(f"{name} is on {_place(gpu)}, but {self.name} is on {_place(self.gpu)}")
        if library is not self.library and gpu is not None and library.name != self.library.name:
            raise TypeError(
                f"{name} is from {library.name} and {self.name} from {self.library.name}, whose streams differ"
            )
        return dtype

    def vector(self, name: str, given: Any, list_type: Type | None = None) -> tuple[object, Type, int]:
        """An array of one axis that goes with the values: exported, and with its type and length.

        A list of integers takes `list_type`.
        """
        library, array = _array_of(name, given, INT64)
        if array is not given:
            if list_type is not None and array.dtype.kind in "iu":
                array = _narrowed(name, array, list_type)
            if self.gpu is not None:
                supported(name, array.dtype)
                library, array = self.library, self.library.upload(self.values, array)
        dtype = self._companion(name, array, library)
        shape = array.shape
        if len(shape) != 1:
            raise ValueError(f"{name} must have one axis, but has the shape {tuple(shape)}")
        return library.export(library.packed(array)), dtype, shape[0]

    def _positions(self, name: str, given: Any, list_type: Type | None = None) -> tuple[object, Type, int]:
        found = self.vector(name, given, list_type)
        if found[1].kind not in "iu":
            raise TypeError(f"{name} must be integers, not {found[1]}")
        return found

    def take_segments(self, segments: Any) -> None:
        """Follows take_rows."""
        if isinstance(segments, fixed_size):
            self.segments, self.segment_size = Segments.FIXED_SIZE, segments.size
            self.segment_count = self.values.shape[0] // segments.size
        elif isinstance(segments, bounds):
            self.segments = Segments.BOUNDS
            if isinstance(segments.begins, _LISTS):
                self.ends, end_type, _ = self._positions("ends", segments.ends)
                begins = self._positions("begins", segments.begins, end_type)
            else:
                begins = self._positions("begins", segments.begins)
                self.ends, end_type, _ = self._positions("ends", segments.ends, begins[1])
            self.offsets, self.offset_type, self.segment_count = begins
            if end_type != self.offset_type:
                raise TypeError(f"begins has the type {self.offset_type}, but ends has {end_type}")
        else:
            self.segments = Segments.OFFSETS
            self.offsets, self.offset_type, length = self._positions("offsets", segments)
            if length == 0:
                raise ValueError("offsets is empty, but must have one more item than there are segments")
            self.segment_count = length - 1

    def type_of_out(self, out: Any) -> Type:
        library = library_of(out.__class__)
        if library is None:
            raise TypeError(f"out must be a PyTorch, CuPy or NumPy array, not {type(out).__name__}")
        return self._companion("out", out, library)

    def integer_result(self, dtype: Any, out: Any) -> Type:
        """The type of indices or counts."""
        named = self.library.default_type(INT64) if dtype is None else supported("dtype", type_named(dtype))
        result = named if out is None else self.type_of_out(out)
        if dtype is not None and result != named:
            raise TypeError(f"dtype is {named}, but out has the type {result}")
        if result.kind not in "iu":
            raise TypeError(f"the result's type must be an integer, not {result}")
        return result

    def lend(self, size: int) -> int:
        """The address of temporary memory on the GPU, which lives as long as this object."""
        self.workspace, address = self.library.allocate(self.values, size)
        return address

    def _check_segments(self, algorithm: Algorithm, results: int, check: Check) -> None:
        """libcohort takes no rows without columns, so it gets a column of bytes in their place."""
        column = copy.copy(self)
        column.values = self.library.new(self.values, (self.values.shape[0],), UINT8, True)
        column.type, column.columns, column.init, column.init_type = UINT8, 1, None, None
        result = self.library.default_type(INT64) if algorithm in _SEARCHES else UINT8
        column.run(algorithm, (results,), result, None, None, check)

    def run(
        self,
        algorithm: Algorithm,
        shape: Shape,
        dtype: Type,
        out: Any,
        tune: Tune,
        check: Check,
        op: Op = "sum",
        accumulator: Type | None = None,
        reverse: bool = False,
        reproducible: bool = False,
    ) -> Any:
        """Gives `out`, whose type is `dtype`, or else a new array."""
        library = self.library
        out_library = library
        if out is not None:
            out_library, _ = _array_of("out", out)
            if tuple(out.shape) != shape:
                raise ValueError(f"out has the shape {tuple(out.shape)}, but the result has {shape}")
            out_library.prepare_to_write(out)
        plan = plan_for(
            algorithm,
            self.segments,
            self.bins,
            (self.type, dtype, accumulator, self.offset_type, self.edge_type, self.init_type),
            op,
            self.columns if self.columns > 1 else 0,
            bool(reverse),
            bool(reproducible),
            read_tuning(tune),
            self.gpu,
        )
        if out is None:
            # A scan leaves alone what lies in no segment.
            has_gaps = self.offsets is not None and algorithm in _SCANS
            out = target = library.new(self.values, shape, dtype, has_gaps)
        else:
            target = out_library.packed(out)
        if self.columns == 0:
            if self.segments == Segments.FIXED_SIZE or (check and self.offsets is not None):
                self._check_segments(algorithm, shape[0], check)
            return out
        plan.run(
            library.export(library.packed(self.values)),
            out_library.export(target),
            self.offsets,
            self.ends,
            self.edges,
            self.segment_size,
            self.init,
            self.range,
            0 if self.gpu is None else library.stream(self.gpu),
            check is not UNLESS_CAPTURED and bool(check),
            check is UNLESS_CAPTURED,
            library.waits,
            self,
        )
        if target is not out:
            out_library.assign(out, target)
        return out
