"""A large type with padding is written in words."""

import re
import shutil
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]

SOURCE = """
#include <cohort/coop/scan.hpp>
#include <cohort/kernel/sort/work.hpp>

namespace co = cohort;

struct padded {
  long long sums[5];
  int count;
};

__global__ void scan(padded* x) {
  const auto add = [](padded a, const padded& b) {
    for (int i = 0; i < 5; ++i) a.sums[i] += b.sums[i];
    a.count += b.count;
    return a;
  };
  x[threadIdx.x].count = co::inclusive_scan(co::block<256>{}, padded{{threadIdx.x}, 1}, add).count;
}

__global__ void enqueue(co::detail::sort_work work, long long size) {
  using co::detail::place;
  work.enqueue({threadIdx.x, size, {0, 9}, 0, place::input, place::input, 0, {}});
}
"""


@pytest.mark.skipif(shutil.which("nvcc") is None, reason="nvcc is not on PATH")
def test_nothing_is_stored_byte_by_byte(tmp_path):
    (source := tmp_path / "padded.cu").write_text(SOURCE)
    flags = ["-std=c++20", "-DNDEBUG", "-arch=sm_90", f"-I{ROOT}/include", "-ptx"]
    subprocess.run(["nvcc", *flags, source], cwd=tmp_path, check=True)
    ptx = source.with_suffix(".ptx").read_text()
    assert set(re.findall(r"\bst\.(?:[\w.]*\.)?[bu](\d+)\s", ptx)) <= {"32", "64"}
    assert "st.shared" in ptx
    assert "st.global" in ptx
