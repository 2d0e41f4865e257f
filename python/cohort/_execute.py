"""Runs any rule's call on a caller's arrays.

The host's time for each call counts, so all that depends on neither the number of rows nor the value of a `Number`
is worked out once and kept.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, TypeAlias

from ._arrays import library_of
from ._operands import Operand, array_of, output_of, require_together
from ._options import UNLESS_CAPTURED, Check, Policy
from ._plans import plan_for
from ._rules.call import Call, Number, Renew, Spec
from ._traces import Sizer, trace
from ._tuning import Tune, read_tuning
from ._types import UINT8, Type

if TYPE_CHECKING:
    from ._native import Plan

Rule: TypeAlias = Callable[..., Call]


@dataclass(slots=True)
class _Prepared:
    plan: "Plan"
    sizer: Sizer
    scalars: list[bytes]
    renew: Renew | None
    output_types: list[Type]
    leaves_gaps: bool
    has_no_columns: bool


_MOST_PREPARED = 1024
_prepared: dict[tuple[Any, ...], _Prepared] = {}


def _holds_number(option: Any) -> bool:
    return any(map(_holds_number, option)) if isinstance(option, tuple) else isinstance(option, Number)


def _prepare(rule: Rule, operands: list[Operand], options: dict[str, Any], tuning: Policy | str | None) -> _Prepared:
    require_together(operands)
    _, library, _, _, _, gpu = operands[0]
    specs = [Spec(name, dtype, tuple(shape), library.is_wide) for name, _, _, dtype, shape, _ in operands]
    call, sizer = trace(rule, specs, options)
    assert call.renew or not _holds_number(tuple(options.values())), "later calls would get this call's numbers"
    return _Prepared(
        plan_for(call, tuning, gpu),
        sizer,
        [each.value for each in call.scalars.values()],
        call.renew,
        [each.dtype for each in call.outputs.values()],
        call.leaves_gaps,
        call.options.get("columns") == 0,
    )


def _check_segments(rule: Rule, operands: list[Operand], segment_size: int, check: Check) -> None:
    """libcohort takes no rows without columns, so it gets a column of bytes in their place."""
    (first, library, values, _, shape, _), *others = operands
    segments = {name: array for name, _, array, *_ in others}
    if segment_size or (check and segments):
        column = library.new(values, (shape[0],), UINT8, True)
        execute(rule, {first: column, **segments}, None, check, None, segment_size=segment_size)


def execute(rule: Rule, arrays: dict[str, Any], out: Any, check: Check, tune: Tune, /, **options: Any) -> Any:
    """Gives `out`, or else a new array like the first of `arrays`, or a tuple of them if the call has several outputs.

    The rule gets a `Spec` for each of `arrays`, and for `out` unless that is None. Options that compare equal must mean
    the same to it, so a caller's number is either a checked integer or goes through `number`.
    """
    tuning = None if tune is None else read_tuning(tune)
    facts = [rule, tuning, *options, *options.values()]
    operands: list[Operand] = []
    shapes = []
    for name, array in arrays.items():
        owner = library_of(array.__class__)
        if owner is None:
            owner, array = array_of(name, array, operands)
        dtype, shape, gpu = owner.inspect(name, array)
        operands.append((name, owner, array, dtype, shape, gpu))
        shapes.append(shape)
        # Types of records are equal even if their items are of different classes.
        facts += name, owner, dtype, dtype.type, gpu, len(shape) == 1 or shape[1:]
    output = None if out is None else output_of(out)
    if output is not None:
        name, owner, _, dtype, shape, gpu = output
        shapes.append(shape)
        facts += name, owner, dtype, gpu, len(shape) == 1 or shape[1:]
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
        prepared = _prepare(rule, operands if output is None else [*operands, output], options, tuning)
        if len(_prepared) >= _MOST_PREPARED:
            _prepared.clear()
        _prepared[key] = prepared
        sizes, scalars = prepared.sizer(shapes), prepared.scalars
        assert sizes is not None
    counts, outputs = sizes

    addresses, packed = [], []
    targets: list[Any] = []
    for _, owner, array, _, _, _ in operands:
        packed.append(array := owner.packed(array))
        addresses.append(owner.address(array))
    if output is None:
        for dtype in prepared.output_types:
            target = library.new(beside, outputs[len(targets)], dtype, prepared.leaves_gaps)
            targets.append(target)
            addresses.append(library.address(target))
    else:
        out_owner = output[1]
        out_owner.prepare_to_write(out)
        addresses.append(out_owner.address(target := out_owner.packed(out)))

    if prepared.has_no_columns:
        _check_segments(rule, operands, options.get("segment_size", 0), check)
    else:
        stream = 0 if gpu is None else library.stream(gpu)
        checked = None if check is UNLESS_CAPTURED else bool(check)
        prepared.plan.launch(addresses, counts, scalars, stream, checked, library.waits, library, beside)
    del packed  # Copies must live until here, also under torch.compile, which drops a variable after its last use.
    if output is None:
        return target if len(targets) == 1 else tuple(targets)
    if target is not out:
        out_owner.assign(out, target)
    return out
