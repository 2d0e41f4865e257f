"""Prints the count, mean, variance and median of one column of a CSV file, for each key in another."""

import argparse
import importlib
import sys
from functools import partial
from typing import Any

import cohort
import numpy as np
import pandas as pd  # type: ignore[import-untyped]

# A key is null only if it is empty, since NA is also a country.
NULL_VALUES = ["", "na", "n/a", "nan", "null", "none"]


def read_columns(path: str, key: str, value: str) -> tuple[Any, Any]:
    """The keys as text and the values as floats. Nulls are NaN."""
    # With the header as a row, pandas refuses lines that are too long, and renames no column.
    table = pd.read_csv(path, header=None, dtype=str, keep_default_na=False).fillna("")
    names = table.iloc[0].tolist()
    for name in (key, value):
        if (found := names.count(name)) != 1:
            raise ValueError(f"there are {found or 'no'} columns named {name!r} among {names}")
    keys, texts = table.iloc[1:, names.index(key)], table.iloc[1:, names.index(value)].str.strip()
    try:
        return keys.mask(keys == ""), texts.mask(texts.str.lower().isin(NULL_VALUES)).astype("float64")
    except ValueError as error:
        raise ValueError(f"the column {value!r} is not numeric: {error}") from None


def statistics(ids: Any, values: Any, count: int) -> dict[str, Any]:
    """Each id below `count` occurs, and others are dropped. The arrays are NumPy's, CuPy's or PyTorch's."""
    # [statistics]
    groups = cohort.group_by(ids, count)
    present = values == values  # false for NaN
    counts = cohort.segmented_reduce(present, groups)
    means = cohort.segmented_reduce(values, groups, "mean", where=present)
    variances = cohort.segmented_reduce(values, groups, "var", where=present, ddof=1)

    # NaNs sort last, so a group's numbers come first. If it has none, its upper middle is NaN.
    in_order = cohort.segmented_sort(values[groups.order], groups.offsets)
    begins = groups.offsets[:-1]
    medians = in_order[begins + (counts - 1) // 2] / 2 + in_order[begins + counts // 2] / 2
    # [statistics]
    return {"count": counts, "mean": means, "var": variances, "median": medians}


def group_csv(path: str, key: str, value: str, library: str = "numpy") -> Any:
    """A DataFrame with a row for each key, in order."""
    keys, values = read_columns(path, key, value)
    ids, distinct = pd.factorize(keys, sort=True)  # A null key gets -1.
    xp = importlib.import_module(library)
    put = partial(xp.asarray, device="cuda") if library == "torch" else xp.asarray
    found = statistics(put(ids), put(np.array(values)), len(distinct))
    return pd.DataFrame({name: column.tolist() for name, column in found.items()}, distinct.rename(key))


def main(arguments: list[str] | None = None) -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", help="in UTF-8, with commas and a header")
    parser.add_argument("key", help="the name of the column to group by")
    parser.add_argument("value", help="the name of a column of numbers")
    parser.add_argument("--library", choices=["numpy", "cupy", "torch"], default="numpy", help="whose arrays to use")
    given = parser.parse_args(arguments)
    try:
        table = group_csv(given.file, given.key, given.value, given.library)
    except (OSError, ValueError) as error:
        sys.exit(f"{given.file}: {error}".strip())
    except ImportError as error:
        sys.exit(str(error))
    table.to_csv(sys.stdout)


if __name__ == "__main__":
    main()
