"""The rules of shapes and types, with no array and no plan."""

import subprocess
import sys

import numpy as np
import pytest
from cohort._ops import (
    argmin,
    dot,
    expand,
    group_by,
    histogram,
    merge,
    recurrence,
    reduce,
    runs,
    scan,
    scatter_reduce,
    search,
    select,
    softmax,
    sort,
    top_k,
)
from cohort._rules.call import Function, Number, Scalar, Spec


class Size:
    """A symbol that takes arithmetic, and fails if anything asks for its value."""

    def __init__(self, text):
        self.text = text

    def __repr__(self):
        return self.text

    def __add__(self, other):
        return Size(f"{self} + {other}")

    def __sub__(self, other):
        return Size(f"{self} - {other}")

    def __floordiv__(self, other):
        return Size(f"{self} // {other}")

    def __mul__(self, other):
        return Size(f"{self} * {other}")

    __rmul__ = __mul__

    def refuse(self, *_):
        raise AssertionError(f"the rule needs the value of {self}")

    __hash__ = __int__ = __index__ = __bool__ = __eq__ = __ne__ = __lt__ = __le__ = __gt__ = __ge__ = refuse


def specs(is_wide=True, **arguments):
    """A list is an array's type and sizes, of which a text is a symbol."""
    for name, given in arguments.items():
        if isinstance(given, list):
            shape = tuple(Size(size) if isinstance(size, str) else size for size in given[1:])
            arguments[name] = Spec(name, np.dtype(given[0]), shape, is_wide)
    return arguments


def outcome(call):
    return f"{call.algorithm}: " + " ".join(f"{each.dtype}{list(each.shape)}" for each in call.outputs.values())


VALUES, OFFSETS = ["int8", "n", 3], ["int32", "m"]


@pytest.mark.parametrize(
    ("rule", "arguments", "expected"),
    [
        (reduce.rule, {}, "reduce: int64[3]"),
        (reduce.rule, {"op": "max", "offsets": OFFSETS}, "segmented_reduce: int8[m - 1, 3]"),
        (reduce.rule, {"op": "mean", "segment_size": 4}, "segmented_reduce: float64[n // 4, 3]"),
        (reduce.rule, {"op": "mean", "is_wide": False}, "reduce: float32[3]"),
        (reduce.rule, {"begins": OFFSETS, "ends": OFFSETS, "dtype": "int16"}, "segmented_reduce: int16[m, 3]"),
        (reduce.rule, {"offsets": OFFSETS, "out": ["float32", "s", 3]}, "segmented_reduce: float32[s, 3]"),
        (reduce.rule, {"values": ["uint8", "n", "h", "k"]}, "reduce: uint64[h, k]"),
        (scan.inclusive_rule, {"is_wide": False}, "inclusive_scan: int32[n, 3]"),
        (scan.exclusive_rule, {"offsets": OFFSETS, "init": Number(1)}, "segmented_exclusive_scan: int64[n, 3]"),
        (argmin.argmin_rule, {"dtype": "uint32"}, "argmin: uint32[3]"),
        (argmin.argmax_rule, {"offsets": OFFSETS}, "segmented_argmax: int64[m - 1, 3]"),
    ],
)
def test_rows_may_be_symbols(rule, arguments, expected):
    assert outcome(rule(**specs(**{"values": VALUES} | arguments))) == expected


KEYS, MATRIX = ["int8", "n"], ["int8", "n", "w"]


@pytest.mark.parametrize(
    ("rule", "arguments", "expected"),
    [
        (sort.sort_rule, {"keys": KEYS}, "sort: int8[n]"),
        (sort.argsort_rule, {"keys": MATRIX, "axis": 0, "is_wide": False}, "segmented_argsort: int32[n, w]"),
        (sort.sort_by_key_rule, {"keys": KEYS, "values": MATRIX}, "sort_by_key: int8[n] int8[n, w]"),
        (top_k.rule, {"keys": KEYS, "k": 5}, "top_k: int8[5] int64[5]"),
        (top_k.rule, {"keys": MATRIX, "k": 5, "axis": 0}, "segmented_top_k: int8[5, w] int64[5, w]"),
        (top_k.rule, {"keys": KEYS, "k": 5, "offsets": OFFSETS}, "segmented_top_k: int8[m - 1, 5] int64[m - 1, 5]"),
        (merge.merge_rule, {"a": KEYS, "b": ["int8", "m"]}, "merge: int8[n + m]"),
        (search.rule, {"sorted": OFFSETS, "needles": MATRIX, "side": "right"}, "upper_bound: int64[n, w]"),
        (select.select_rule, {"values": MATRIX, "mask": KEYS, "size": Size("s")}, "select: int64[] int8[s, w]"),
        (runs.folds_rule, {"keys": KEYS, "values": MATRIX}, "reduce_by_key: int64[] int8[n] int64[n, w]"),
        (group_by.rule, {"ids": KEYS, "size": Size("g")}, "group_by: int64[g + 1] int64[n]"),
    ],
)
def test_the_sizes_of_keys_may_be_symbols(rule, arguments, expected):
    assert outcome(rule(**specs(**arguments))) == expected


ROWS, PICKS, FLAGS = ["float32", "n", 2, 4], ["int32", "e"], ["bool", "e"]
GATHERED = {"values": ROWS, "indices": PICKS}


@pytest.mark.parametrize(
    ("rule", "arguments", "expected"),
    [
        (reduce.rule, GATHERED | {"weights": ["float64", "e", 2], "where": FLAGS}, "reduce: float64[2, 4]"),
        (reduce.rule, GATHERED | {"segment_size": 4, "empty": Number(0)}, "segmented_reduce: float32[e // 4, 2, 4]"),
        (reduce.rule, GATHERED | {"offsets": OFFSETS, "order": PICKS}, "segmented_reduce: float32[m - 1, 2, 4]"),
        (reduce.rule, {"values": VALUES, "op": "var", "ddof": 1}, "reduce: float64[3]"),
        (argmin.argmin_rule, GATHERED | {"where": FLAGS}, "argmin: int64[2, 4]"),
        (scatter_reduce.rule, GATHERED | {"ids": PICKS, "size": Size("g")}, "scatter_reduce: float32[g, 2, 4]"),
        (histogram.rule, {"samples": PICKS, "bins": 7, "weights": ["float32", "e"]}, "histogram: float32[7]"),
        (expand.expand_rule, {"values": VALUES, "offsets": OFFSETS, "size": Size("s")}, "expand: int8[s, 3]"),
        (expand.ids_rule, {"offsets": OFFSETS, "order": PICKS, "size": Size("e")}, "segment_ids: int64[e]"),
        (softmax.rule, GATHERED | {"offsets": OFFSETS, "where": FLAGS}, "segmented_softmax: float32[e, 2, 4]"),
        (
            dot.rule,
            {"a": ["int8", "s", 2, 4], "b": ROWS, "offsets": OFFSETS, "indices": PICKS},
            "segmented_dot: float32[e, 2]",
        ),
        (recurrence.rule, {"a": ["float64"], "b": ROWS}, "linear_recurrence: float32[n, 2, 4]"),
        (recurrence.rule, {"a": VALUES, "b": VALUES, "offsets": OFFSETS}, "segmented_linear_recurrence: int64[n, 3]"),
    ],
)
def test_the_sizes_of_picked_and_ragged_rows_may_be_symbols(rule, arguments, expected):
    assert outcome(rule(**specs(**arguments))) == expected


@pytest.mark.parametrize(
    ("arguments", "shape", "operands"),
    [
        ({"bins": 7}, "[7]", "values"),
        ({"bins": ["float32", "e"]}, "[e - 1]", "values edges"),
        ({"bins": 7, "range": (Number(0), Number(1.0))}, "[7]", "values low high"),
        ({"bins": 7, "range": (Number(0), Number(1.0, "float32"))}, "[7]", "values low high step"),
    ],
)
def test_the_forms_of_bins(arguments, shape, operands):
    call = histogram.rule(**specs(samples=["float32", "n"], **arguments))
    assert outcome(call) == f"histogram: int64{shape}"
    assert [*call.inputs, *call.scalars] == operands.split()


def test_a_call_describes_its_plan():
    arguments = specs(values=["float16", 10, 2, 3], offsets=["uint8", 4])
    call = scan.exclusive_rule(**arguments, op="prod", init=Number(2), reverse=True)
    assert call.inputs == arguments
    assert call.scalars == {"init": Scalar(np.dtype("float16"), np.float16(2).tobytes())}
    assert call.functions == {"op": Function("multiplies", np.dtype("float32"))}
    assert call.options == {"columns": 6, "reverse": True, "accumulator": np.dtype("float32"), "clears_gaps": True}
    assert "clears_gaps" not in scan.exclusive_rule(arguments["values"], segment_size=5).options


@pytest.mark.parametrize(
    ("error", "cause", "arguments"),
    [
        (TypeError, "offsets must be integers", {"offsets": ["float32", "m"]}),
        (ValueError, "offsets must have one axis", {"offsets": ["int32", "m", 2]}),
        (ValueError, "offsets is empty", {"offsets": ["int32", 0]}),
        (TypeError, "but ends has int64", {"begins": OFFSETS, "ends": ["int64", "m"]}),
        (ValueError, r"but the result has \(m - 1, 3\)", {"offsets": OFFSETS, "out": ["int8", "s", 4]}),
        (ValueError, "out has the shape", {"out": ["int8", 3, 1]}),
    ],
)
def test_what_is_known_is_checked(error, cause, arguments):
    with pytest.raises(error, match=cause):
        reduce.rule(**specs(values=VALUES, **arguments))


def reduced_shape(rows, offsets):
    values = Spec("values", np.dtype("float32"), (rows, 3))
    return reduce.rule(values, offsets=Spec("offsets", np.dtype("int32"), (offsets,))).outputs["out"].shape


def test_the_symbols_of_jax():
    export = pytest.importorskip("jax.export")
    rows, offsets = export.symbolic_shape("n, m")
    assert reduced_shape(rows, offsets) == (offsets - 1, 3)


def test_the_symbols_of_torch():
    sizes = pytest.importorskip("torch.fx.experimental.symbolic_shapes").ShapeEnv()
    rows, offsets = sizes.create_unbacked_symint(), sizes.create_unbacked_symint()
    assert str(reduced_shape(rows, offsets)) == f"({offsets} - 1, 3)"
    assert not sizes.guards


def test_a_rule_needs_no_native_module():
    program = """
import sys
sys.modules["cohort._native"] = None
import numpy as np
from cohort._ops.reduce import rule
from cohort._rules.call import Spec
print(rule(Spec("values", np.dtype("int8"), (9, 2))).outputs["out"].shape, {"cupy", "jax", "torch"} & set(sys.modules))
"""
    assert subprocess.check_output([sys.executable, "-c", program], text=True) == "(2,) set()\n"
