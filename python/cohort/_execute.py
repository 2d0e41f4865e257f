"""Runs any rule's call on a caller's arrays.

The host's time for each call counts, so all that depends on neither the number of rows nor the value of a `Number`
is worked out once and kept.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, NamedTuple, TypeAlias

from ._arrays import library_of
from ._arrays.library import Library, Watched
from ._checks import checked_inputs, has_passed, note_passed, state_of
from ._operands import Operand, Outputs, array_of, output_of, refuse_overlaps, require_together
from ._options import TRANSPOSED, UNLESS_CAPTURED, Check, Policy
from ._plans import plan_for
from ._rules.call import POSITIONS, Call, Number, Renew, Spec, moved_shape
from ._traces import Sizer, trace
from ._tuning import Tune, read_tuning
from ._types import UINT8, Shape, Type

if TYPE_CHECKING:
    from ._native import Plan
    from .distributed._ranks import Ranks

Rule: TypeAlias = Callable[..., Call]


class _Result(NamedTuple):
    dtype: Type
    given: int | None  # the place among the operands of the caller's array for it
    start: str | None  # as in Call.starts


@dataclass(slots=True)
class _Prepared:
    plan: "Plan"
    sizer: Sizer
    scalars: list[bytes]
    renew: Renew | None
    inputs: list[int]  # their places among the operands
    results: list[_Result]
    moved_axis: tuple[int, int] | None
    has_no_columns: bool
    checked: list[int]  # the places of the inputs that a check reads
    has_limit: bool  # whether it holds them against the rows of the first operand


_MOST_PREPARED = 1024
_prepared: dict[tuple[Any, ...], _Prepared] = {}


def _holds_number(option: Any) -> bool:
    return any(map(_holds_number, option)) if isinstance(option, tuple) else isinstance(option, Number)


def _prepare(
    rule: Rule, operands: list[Operand], options: dict[str, Any], size: int | None, tuning: Policy | str | None
) -> _Prepared:
    require_together(operands)
    _, library, _, _, _, gpu = operands[0]
    specs = [Spec(name, dtype, tuple(shape), library.is_wide) for name, _, _, dtype, shape, _ in operands]
    call, sizer = trace(rule, specs, options, size)
    assert call.renew or not _holds_number(tuple(options.values())), "later calls would get this call's numbers"
    places = {spec.name: place for place, spec in enumerate(specs)}
    results = {**call.outputs, **call.hollow_outputs}
    return _Prepared(
        plan_for(call, tuning, gpu),
        sizer,
        [each.value for each in call.scalars.values()],
        call.renew,
        [places[each.name] for each in call.inputs.values()],
        [_Result(each.dtype, places.get(each.name), call.starts.get(name)) for name, each in results.items()],
        call.moved_axis,
        call.options.get("columns") == 0,
        [places[each.name] for each in checked_inputs(call)],
        "edges" not in call.inputs and not call.options.get("cuts"),
    )


def _check_segments(
    rule: Rule, operands: list[Operand], options: dict[str, Any], check: Check, size: int | None, ranks: "Ranks | None"
) -> None:
    """libcohort takes no rows without columns, so it gets a column of bytes in their place. Ranks agree by that too."""
    (first, library, values, _, shape, _), *others = operands
    segments = {name: array for name, _, array, *_ in others if name != "weights" and name not in TRANSPOSED}
    segment_size, axis = options.get("segment_size", 0), options.get("axis", 0)
    if first == "values" and (segment_size or (check and (segments or ranks))):
        arrays = {first: library.new(values, (shape[axis],), UINT8, True), **segments}
        sized = {"segment_size": segment_size} if segment_size else {}
        if ranks is None:
            execute_with(rule, arrays, None, check, None, sized, size)
        else:
            launch(rule, arrays, None, check, None, sized, size, False, False, ranks)


def _started(start: str, operands: list[Operand], shape: Shape, dtype: Type) -> tuple[Library, Any]:
    """A new result that holds what `Call.starts` asks for."""
    _, library, beside, *_ = operands[0]
    if start == POSITIONS:
        return library, library.positions(beside, shape[0], dtype)
    return next((owner, owner.copy(array)) for name, owner, array, *_ in operands if name == start)


def execute(
    rule: Rule,
    arrays: dict[str, Any],
    out: Any,
    check: Check,
    tune: Tune,
    /,
    *,
    size: int | None = None,
    waits: bool = False,
    **options: Any,
) -> Any:
    """Gives `out`, or else a new array like the first of `arrays`, or a tuple of them if the call has several results.

    `out` is None, an array or `Outputs`. The rule gets a `Spec` for each of those arrays, and of `arrays`. Options that
    compare equal must mean the same to it, so a caller's number is either a checked integer or goes through `number`.
    It gets `size` too, if that is given. As with a number of rows, a new value of that costs nothing.
    With `waits`, the call has finished on return, and is refused while a graph is being captured.
    """
    return execute_with(rule, arrays, out, check, tune, options, size, waits)


def execute_with(
    rule: Rule,
    arrays: dict[str, Any],
    out: Any,
    check: Check,
    tune: Tune,
    options: dict[str, Any],
    size: int | None = None,
    waits: bool = False,
) -> Any:
    """As `execute`, for a caller that has the options together already. To pack them again takes half a microsecond."""
    try:
        return launch(rule, arrays, out, check, tune, options, size, waits, True)
    except Watched as watched:
        framework = watched.library.framework()
    return framework.execute(rule, arrays, out, check, tune, options if size is None else options | {"size": size})


def launch(
    rule: Rule,
    arrays: dict[str, Any],
    out: Any,
    check: Check,
    tune: Tune,
    options: dict[str, Any],
    size: int | None,
    waits: bool,
    may_be_watched: bool,
    ranks: "Ranks | None" = None,
) -> Any:
    """Puts the work on the stream. It raises `Watched` before that, if the call must go through a framework."""
    tuning = None if tune is None else read_tuning(tune)
    facts = [rule, tuning, *options, *options.values()]
    operands: list[Operand] = []
    shapes = []
    for name, array in arrays.items():
        owner = library_of(array.__class__)
        if owner is None:
            owner, array = array_of(name, array, operands)
        dtype, shape, gpu = owner.inspect(name, array, may_be_watched)
        operands.append((name, owner, array, dtype, shape, gpu))
        shapes.append(shape)
        # Types of records are equal even if their items are of different classes.
        facts += name, owner, dtype, dtype.type, gpu, len(shape) == 1 or shape[1:]
    if out is not None:
        for name, array in out.items() if out.__class__ is Outputs else (("out", out),):
            operands.append(output := output_of(name, array, may_be_watched))
            _, owner, _, dtype, shape, gpu = output
            shapes.append(shape)
            facts += name, owner, dtype, gpu, len(shape) == 1 or shape[1:]
    if size is not None:
        shapes.append((size,))
        facts.append("size")
    _, library, beside, _, _, gpu = operands[0]

    facts.append(library.is_wide)
    key = tuple(facts)
    try:
        prepared = _prepared.get(key)
    except TypeError:  # An option is a list or the like. No call looks up the empty key.
        prepared, key = None, ()
    if (
        prepared is None
        or (sizes := prepared.sizer(shapes)) is None
        or (scalars := prepared.scalars if prepared.renew is None else prepared.renew(options)) is None
    ):
        prepared = _prepare(rule, operands, options, size, tuning)
        if len(_prepared) >= _MOST_PREPARED:
            _prepared.clear()
        _prepared[key] = prepared
        sizes, scalars = prepared.sizer(shapes), prepared.scalars
        assert sizes is not None
    counts, result_shapes = sizes

    moved = prepared.moved_axis
    addresses, packed, copies = [], [], []
    results: list[Any] = []
    for place in prepared.inputs:
        _, owner, array, dtype, _, _ = operands[place]
        packed.append(array := owner.packed(array if moved is None else owner.moved(array, *moved), dtype.kind))
        addresses.append(owner.address(array))
    for dtype, given, start in prepared.results:
        if given is None:
            owner, shape = library, result_shapes[len(results)]
            if start is not None:
                owner, target = _started(start, operands, shape, dtype)
            else:
                shape = shape if moved is None else moved_shape(shape, *moved)
                target = library.new(beside, shape, dtype, False)
            results.append(target)
        else:
            name, owner, array, _, _, _ = operands[given]
            owner.prepare_to_write(name, array)
            results.append(array)
            view = array if moved is None else owner.moved(array, *moved)
            if (target := owner.packed(view)) is not view:
                copies.append((owner, view, target))
        if len(addresses) < len(counts):
            addresses.append(owner.address(target))

    if copies:
        refuse_overlaps(operands[len(arrays) :])
    if prepared.has_no_columns:
        _check_segments(rule, operands[: len(arrays)], options, check, size, ranks)
    elif ranks is not None:
        ranks.launch(prepared.plan, addresses, counts, scalars, operands[0], results + [each[2] for each in copies])
    else:
        stream = 0 if gpu is None else library.stream(gpu)
        checked: bool | None = bool(check)
        unchanged = None
        if check is UNLESS_CAPTURED:
            checked = None
            if prepared.checked and gpu is not None:
                unchanged = state_of(operands, prepared.checked, options.get("axis", 0), prepared.has_limit)
                if has_passed(unchanged):
                    checked = False
        prepared.plan.launch(addresses, counts, scalars, stream, checked, waits or library.waits, library, beside)
        if checked is None and unchanged and not library.is_capturing():
            note_passed(unchanged, [operands[place][2] for place in prepared.checked])
    del packed  # Copies must live until here, also under torch.compile, which drops a variable after its last use.
    for owner, view, target in copies:
        owner.assign(view, target)
    if moved is not None:
        results = [
            library.packed(library.moved(array, moved[1], moved[0])) if result.given is None else array
            for array, result in zip(results, prepared.results, strict=True)
        ]
    return results[0] if len(results) == 1 else tuple(results)
