"""Python functions as the operators of device-wide algorithms."""

import cohort
import numpy as np
import pytest
from cohort.coop._operators import compile_operator


def last_set(left, right):
    return right if right != 0 else left


def test_an_operator_compiles_or_says_why_not(compiler):
    name, code = compile_operator(last_set, np.dtype("int32"), 90)
    assert name.isidentifier()
    assert code.startswith(b"\xed\x43\x4e\x7f")  # LTO-IR
    with pytest.raises(TypeError, match="op must give int32"):
        compile_operator(lambda left, right: (left, right), np.dtype("int32"), 90)


def test_a_scan_keeps_its_operands_in_order(compiler):
    values = np.where(np.arange(50_000) % 7 == 0, np.arange(50_000), 0)
    if not compiler.has_gpu:
        with pytest.raises(RuntimeError, match="needs a GPU"):
            cohort.inclusive_scan(values, last_set)
        pytest.skip("there is no GPU")
    assert cohort.inclusive_scan(values, last_set).tolist() == (np.arange(50_000) // 7 * 7).tolist()
