"""The transpose of a graph: for each row of the values, the segments that pick it."""

from typing import Any

from .._entry import traceable
from .._execute import execute
from .._operands import array_of, with_groups
from .._ops import group_by
from .._ops.expand import expand
from .._options import MOST_GROUPS, UNLESS_CAPTURED, Check, FixedIndices, bounds, whole_number
from .._rules.call import Call, Spec, is_known
from .._rules.picks import length_of_integers
from .._rules.rows import count_segments
from .._traced.framework import Framework
from .._traced.step import Step
from .._types import INT32, INT64, Type
from .past import segments_in


def signed(framework: Framework, integers: Any) -> Any:
    """As a type that holds -1, and that every operator of the framework takes."""
    library, _ = array_of("indices", integers)
    dtype = library.describe("indices", integers)[0]
    return integers if dtype in (INT32, INT64) else framework.cast(integers, INT64 if library.is_wide else INT32)


def ids_of(beside: Any, segments: Any, count: Any, rows: Any, check: Check = False) -> Any:
    """The segment of each row, or -1."""
    numbers = array_of("indices", beside)[0].positions(beside, count + 1, _type_up_to(beside, count))
    return expand(numbers[1:], segments, size=rows, check=check) - 1


def known_ids(framework: Framework, ids: Any, count: Any) -> Any:
    """With -1 for those that a scatter drops."""
    ids = signed(framework, ids)
    return framework.where((ids >= 0) & (ids < count), ids, -1)


def _type_up_to(beside: Any, *sizes: Any) -> Type:
    """A size that is only a symbol may be any."""
    fit = all(is_known(size) and size < 2**31 - 1 for size in sizes)
    return INT32 if fit or not array_of("indices", beside)[0].is_wide else INT64


def step_for(indices: Any, segments: Any, ids: Any, count: Any, sources: Any, keeps_rows: bool) -> Step:
    """`segments` is None where there are ids."""
    arrays, each = (
        ({"indices": indices, "ids": ids}, 0) if segments is None else with_groups(indices, segments, "indices")
    )
    dtype = _type_up_to(indices, indices.shape[0], count)
    options = {"segment_size": each, "count": count, "size": sources, "keeps_rows": keeps_rows, "dtype": dtype}
    return Step(rule, arrays, options)


def rule(indices: Spec, size: Any, keeps_rows: bool, dtype: Type, **_: Any) -> Call:
    """It gives the shapes of what `transpose` does, which is no one algorithm."""
    shapes = {"offsets": (size + 1,), **({"order": indices.shape} if keeps_rows else {}), "ids": indices.shape}
    return Call("", {}, {name: Spec(name, dtype, shape) for name, shape in shapes.items()})


def transpose(framework: Framework, step: Step) -> list[Any]:
    """The offsets of the sources, and the segments that pick each.

    With `keeps_rows` those stay in the order of the rows, and an order comes before them, as in a `Groups`.
    """
    arrays, options = step.arrays, step.options
    indices, count, dtype = arrays["indices"], options["count"], options["dtype"]
    if "ids" in arrays:
        ids = known_ids(framework, arrays["ids"], count)
    else:
        ids = ids_of(indices, segments_in(arrays, options), count, indices.shape[0], step.check)
    ids = framework.cast(ids, dtype)
    used = {"ids": framework.where(ids >= 0, signed(framework, indices), -1)}
    offsets, order = execute(group_by.rule, used, None, False, None, size=options["size"], dtype=dtype)
    return [offsets, order, ids] if options["keeps_rows"] else [offsets, ids[order]]


@traceable
def fixed_indices(indices: Any, offsets: Any, count: int, *, check: Check = UNLESS_CAPTURED) -> FixedIndices:
    """Indices into `count` rows, with the transpose that gradients over these segments need. Pass it as `indices`.

    That spares a CUDA graph, and a function of `jax.jit` that takes the indices as arguments, the work at each step.
    """
    library, indices = array_of("indices", indices)
    if isinstance(offsets, bounds):
        raise TypeError("fixed_indices takes offsets, a fixed_size or a Groups, and no bounds")
    framework = library.framework()
    arrays, each = with_groups(indices, offsets, "indices")
    given = Step(rule, framework.adopted_all(arrays), {"segment_size": each})
    specs = given.specs()
    segments = count_segments(specs, length_of_integers(specs["indices"]), each)
    sources = whole_number("count", count, 0, MOST_GROUPS)
    step = step_for(indices, segments_in(given.arrays, given.options), None, segments, sources, True)
    by_source, order, ids = transpose(framework, step._replace(check=check))
    own = given.arrays.get("offsets"), given.arrays.get("order"), library.new(indices, (0, each), INT32, False)
    return FixedIndices(library.copy(indices), *own, (by_source, order, ids, ids[order]))
