"""A kernel reads its parameters where the host puts them."""

import re
import shutil
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]


@pytest.mark.skipif(shutil.which("nvcc") is None, reason="nvcc is not on PATH")
def test_an_array_of_bools_takes_the_room_of_a_pointer(tmp_path):
    source, ptx = tmp_path / "kernel.cu", tmp_path / "kernel.ptx"
    source.write_text("""
        #include <jit/bools.hpp>
        struct call { cohort::detail::capi::bool_array values; bool* out; };
        extern "C" __global__ void first(call given) { *given.out = given.values[0]; }
    """)
    subprocess.run(["nvcc", "-std=c++20", f"-I{ROOT}/include", f"-I{ROOT}/capi", "-ptx", source, "-o", ptx], check=True)
    assert re.findall(r"\.b8 first_param_0\[(\d+)\]", ptx.read_text()) == ["16"]


def test_no_member_is_declared_with_no_unique_address():
    sources = [path for folder in ("include", "capi") for path in (ROOT / folder).rglob("*.[ch]pp")]
    assert sources
    assert [path for path in sources if "no_unique_address" in re.sub(r"//.*", "", path.read_text())] == []
