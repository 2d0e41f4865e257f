import cohort
import numpy as np
import pytest

VALUES = np.ones(4, "float32")
RECORDS = np.zeros(4, [("a", "i4")])


@pytest.mark.parametrize(
    ("error", "cause", "changes"),
    [
        (TypeError, "values must be a PyTorch", {"values": None}),
        (TypeError, "values has the type object", {"values": np.array([None])}),
        (TypeError, "values has the type <U1", {"values": ["a"]}),
        (TypeError, "masked", {"values": np.ma.masked_equal(VALUES, 1)}),
        (ValueError, "no axis", {"values": np.ones((), "float32")}),
        (TypeError, "records", {"values": RECORDS}),
        (TypeError, "offsets must be integers", {"offsets": [0.0, 1.0, 4.0]}),
        (ValueError, "offsets is empty", {"offsets": []}),
        (ValueError, "one axis", {"offsets": [[0, 1, 4]]}),
        (ValueError, r"offsets\[2\]", {"offsets": [0, 3, 2]}),
        (ValueError, r"offsets\[0\]", {"offsets": [-1, 3, 4]}),
        (ValueError, r"offsets\[2\]", {"offsets": [0, 3, 5]}),
        (ValueError, "ends", {"offsets": cohort.bounds([0, 1], [1])}),
        (ValueError, "ends holds 260", {"offsets": cohort.bounds(np.zeros(2, "uint8"), [1, 260])}),
        (ValueError, "fixed_size", {"offsets": cohort.fixed_size(2), "values": np.ones(5, "float32")}),
        (ValueError, "no operator 'total'", {"op": "total"}),
        (TypeError, "op must be", {"op": 3}),
        (ValueError, "needs integers", {"op": "bit_or"}),
        (cohort.CompileError, "misspelt", {"op": cohort.Operator("#include <misspelt>", "f"), "init": 0}),
        (ValueError, "identifier", {"op": cohort.Operator("", "f()"), "init": 0}),
        (TypeError, "init must be a number", {"init": "0"}),
        (ValueError, "does not fit float32", {"init": 1e300}),
        (ValueError, "does not fit float32", {"init": 10**400}),
        (ValueError, "does not fit int8", {"init": 2**40, "dtype": "int8"}),
        (TypeError, "dtype has the type", {"dtype": "datetime64[s]"}),
        (ValueError, "sums of real floats", {"op": "max", "reproducible": True}),
        (ValueError, r"out has the shape \(2,\)", {"offsets": [0, 4]}),
        (TypeError, "out must be", {"out": [0, 0]}),
        (ValueError, "read-only", {"out": np.broadcast_to(np.float32(0), 2)}),
        (ValueError, "overlaps values", {"out": VALUES[:2]}),
        (TypeError, "tune must be", {"tune": 3}),
        (FileNotFoundError, "missing.json", {"tune": "missing.json"}),
        (ValueError, "has no most_passes", {"tune": cohort.Policy(most_passes=2)}),
    ],
)
def test_nothing_is_written(error, cause, changes):
    out = np.full(2, 7, "float32")
    with pytest.raises(error, match=cause):
        cohort.segmented_reduce(**{"values": VALUES, "offsets": [0, 1, 4], "out": out} | changes)
    assert out.tolist() == [7, 7]
    assert VALUES.tolist() == [1] * 4


@pytest.mark.parametrize(
    ("error", "cause", "arguments"),
    [
        (ValueError, "bins is 0", [0, (0, 1)]),
        (ValueError, "bins is 16777217", [2**24 + 1, (0, 1)]),
        (TypeError, "bins must be an integer", [2.5, (0, 1)]),
        (ValueError, "samples must be integers", [4]),
        (TypeError, "pair", [4, 1.0]),
        (ValueError, "range", [4, (1, 1)]),
        (ValueError, "range", [4, (0, np.inf)]),
        (ValueError, r"edges\[2\]", [[0.0, 2.0, 1.0]]),
        (ValueError, "number of edges is 1", [[0.0]]),
        (ValueError, "no range", [[0, 1], (0, 1)]),
    ],
)
def test_bad_bins(error, cause, arguments):
    with pytest.raises(error, match=cause):
        cohort.histogram(VALUES, *arguments)


def test_unchecked_offsets_stay_inside_the_arrays():
    random = np.random.default_rng(2)
    guarded = np.full(102, 7, "float32")
    for _ in range(10):
        offsets = random.integers(-(2**62), 2**62, 101) >> random.integers(0, 62, 101)
        cohort.segmented_reduce(np.ones(9000, "float32"), offsets, out=guarded[1:-1], check=False)
        assert guarded[0] == guarded[-1] == 7


@pytest.mark.parametrize("call", [cohort.segmented_reduce, cohort.segmented_exclusive_scan, cohort.segmented_argmax])
def test_segments_are_checked_without_columns(call):
    values = np.empty((4, 0))
    with pytest.raises(ValueError, match=rf"{call.__name__}: offsets\[1\] is too large"):
        call(values, [0, 9, -1])
    with pytest.raises(ValueError, match="does not divide"):
        call(values, cohort.fixed_size(3))
    assert call(values, [0, 1, 2, 3, 4]).shape == call(values, [0, 9, 2, 3, 4], check=False).shape == (4, 0)


@pytest.mark.parametrize("shape", [(0,), (0, 3), (0, 0)])
def test_segments_are_checked_without_rows(shape):
    with pytest.raises(ValueError, match=r"ends\[0\] is too large"):
        cohort.segmented_inclusive_scan(np.empty(shape), cohort.bounds([0], [1]))


def first_of(members):
    return cohort.Operator(f"struct item {{ {members} }}; __device__ item first(item a, item) {{ return a; }}", "first")


@pytest.mark.parametrize(
    ("members", "fields"),
    [
        ("int a, b;", "f4, f4"),
        ("int a; float b;", "f4, i4"),
        ("float a[2]; struct { short b, c; } d;", "(2,)f4, i4"),
        ("int a, b, c;", "c8, i4"),
    ],
)
def test_an_operator_for_other_fields(members, fields):
    with pytest.raises(cohort.CompileError, match="other fields than the items"):
        cohort.inclusive_scan(np.zeros(3, fields), first_of(members))


@pytest.mark.parametrize(
    ("members", "fields"),
    [
        ("float a[2]; struct { unsigned short b, c; } d;", "c8, (2,)i2"),
        ("bool a; char unused[3]; float b;", np.dtype("?, f4", align=True)),
        ("float a; int b;", {"names": ["b", "a"], "formats": ["i4", "f4"], "offsets": [4, 0]}),
        ("union { int a; float b; }; float c;", "f4, f4"),
        ("unsigned a : 16, b : 16; float c;", "u2, u2, f4"),
    ],
)
def test_an_operator_that_may_fit(members, fields):
    values = np.zeros(3, fields)
    values[0] = 1
    assert (cohort.inclusive_scan(values, first_of(members)) == values[0]).all()
