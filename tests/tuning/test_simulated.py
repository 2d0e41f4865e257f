"""The autotuner's harness on the simulator, where it checks a call against its serial loop but times nothing."""

import subprocess
import sys

import autotune
import pytest
from tuner import ROOT, schema

CUDA_RUNTIME = """
#include <cstring>
enum cudaError_t { cudaSuccess };
inline const char* cudaGetErrorString(cudaError_t) { return ""; }
inline cudaError_t cudaMemset(void* to, int byte, size_t size) { return std::memset(to, byte, size), cudaSuccess; }
"""
TIMER = """
#include "support/session.hpp"
double bench::time_us(const std::function<void()>& launch) { return launch(), 1; }
"""
FOLDERS = ("include", "sim/include", "bench", "tools/tuner")
COMPILER = ["c++", "-std=c++20", "-DCOHORT_SIMULATOR", "-I.", *(f"-I{ROOT / folder}" for folder in FOLDERS)]


@pytest.fixture(scope="module")
def objects(tmp_path_factory):
    folder = tmp_path_factory.mktemp("objects")
    (folder / "timer.cpp").write_text(TIMER)
    sources = ["timer.cpp", ROOT / "bench/support/shapes.cpp", *(ROOT / "sim/src").glob("*.cpp")]
    subprocess.run([*COMPILER, "-c", *sources], cwd=folder, check=True)
    return list(folder.glob("*.o"))


@pytest.mark.parametrize(
    "arguments",
    [
        "select --input-type f16 --kept 10",
        "partition --input-type i64 --by-flags",
        "unique --input-type bf16 --shapes mostly_empty uniform_4",
        "run_length_encode --input-type u8 --offset-type i64 --fixed-size 7",
        "reduce_by_key --value-bytes 8 --float-values",
        "reduce_by_key --input-type f32 --value-bytes 1 --op bit_xor --shapes power_law",
        "segmented_inclusive_scan --by-runs --offset-type i64 --shapes mostly_empty uniform_64",
        "group_by --input-type u16 --offset-type i64",
        "expand --input-type f16 --columns 3 --bounds --shapes mostly_empty",
        "segment_ids --output-type i64 --fixed-size 7",
        "segmented_softmax --columns 2 --shapes power_law",
        "scatter_reduce --input-type bf16 --output-type f32 --columns 2",
        "segmented_reduce --input-type f16 --columns 12 --source-rows 100 --weighted --shapes power_law",
    ],
)
def test_a_call_agrees_with_its_serial_loop(objects, tmp_path, monkeypatch, arguments):
    monkeypatch.setattr(sys, "argv", ["autotune.py", *arguments.split()])
    call = autotune.parse().call
    (tmp_path / "call.hpp").write_text(call.header())
    (tmp_path / "cuda_runtime.h").write_text(CUDA_RUNTIME)
    sources = [*objects, "-x", "c++", ROOT / "tools/tuner/harness.cu"]
    subprocess.run([*COMPILER, *sources, "-lboost_context", "-pthread", "-o", "harness"], cwd=tmp_path, check=True)

    shapes = autotune.shapes_of(call)
    facts = subprocess.check_output([tmp_path / "harness", "30000", *shapes], text=True).splitlines()
    assert facts[1 : 1 + len(shapes)] == ["time 0 1"] * len(shapes)
    assert [fact.split()[1] for fact in facts if fact.startswith("default")] == list(autotune.POLICIES[call.policy])
    has_runs = f"problem segments {schema.ENUMERATIONS['segment_kind'].index('by_runs')}" in facts
    assert has_runs == (call.by_runs or (call.is_segmented and call.policy == "select_policy"))
    assert ("problem is_gathered 1" in facts) == ("--source-rows" in arguments)
