"""The group-by of a CSV file, against pandas."""

import numpy as np
import pandas as pd
import pytest
from group_csv import group_csv, main


@pytest.fixture
def file_of(tmp_path):
    def write(text):
        path = tmp_path / "table.csv"
        path.write_bytes(text if isinstance(text, bytes) else text.encode())
        return str(path)

    return write


@pytest.mark.parametrize("library", ["numpy", "cupy", "torch"])
def test_it_matches_pandas(library, file_of, request):
    if library != "numpy":
        request.getfixturevalue("gpu")
        pytest.importorskip(library)
    random = np.random.default_rng(1)
    keys = ["", "Zürich", '"Washington, D.C."', '"two\nlines"', *(f"town {i}" for i in range(300))]
    lines = [
        f"{keys[(rank - 1) % len(keys)]},x,{random.choice([str(random.normal(1e6, 3)), '', 'NA'], p=[0.8, 0.1, 0.1])}"
        for rank in random.zipf(1.3, 5000)
    ]
    lines += ["A first,x,", "only nulls,x,NaN", "only nulls,x,", "one,x,4", "short", "", "", "über,x,null"]
    path = file_of("\ufeff" + "\r\n".join(["town,other,price", *random.permutation(lines), ""]))
    expected = pd.read_csv(path).groupby("town")["price"].agg(["count", "mean", "var", "median"])
    pd.testing.assert_frame_equal(group_csv(path, "town", "price", library), expected, rtol=1e-8)


@pytest.mark.parametrize(
    ("rows", "expected"),
    [
        ("NA,1\nNA, 3\n01,5\n1,\n,7\n", ["01,1,5.0,,5.0", "1,0,,,", "NA,2,2.0,2.0,2.0"]),
        (",1\n", []),
        ("", []),
    ],
)
def test_what_it_prints(rows, expected, file_of, capsys):
    main([file_of("k,v\n" + rows), "k", "v"])
    assert capsys.readouterr().out.splitlines() == ["k,count,mean,var,median", *expected]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("key,v\na,1\n", r"no columns named 'k' among \['key', 'v'\]"),
        ("k,value\na,1\n", "no columns named 'v'"),
        ("k,v,v\na,1,2\n", "2 columns named 'v'"),
        ("k,v\na,1\nb,12 kg\n", "the column 'v' is not numeric: .*'12 kg'"),
        ("k,v\na,1,5\n", "Expected 2 fields in line 2, saw 3"),
        ("", "No columns"),
        (b"k,v\nZ\xfcrich,1\n", "utf-8"),
    ],
)
def test_a_bad_file_is_named(text, message, file_of):
    with pytest.raises(SystemExit, match=rf"table\.csv: .*{message}"):
        main([file_of(text), "k", "v"])


def test_a_missing_file_is_named(tmp_path):
    with pytest.raises(SystemExit, match="No such file"):
        main([str(tmp_path / "missing.csv"), "k", "v"])
