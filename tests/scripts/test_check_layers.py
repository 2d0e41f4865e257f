"""Plants violations in a small tree of headers, and sees each one reported."""

import subprocess
import sys
from pathlib import Path

import check_layers
import pytest

CLEAN = {
    "cohort.hpp": "#include <cohort/coop.hpp>\n#include <cohort/device/a.hpp>\n",
    "coop.hpp": "#include <cohort/coop/a.hpp>\n",
    "device/a.hpp": "#include <cohort/host/a.hpp>\n#include <cohort/kernel/a.hpp>\n",
    "host/a.hpp": "#include <vector>\n#include <cohort/target/host.hpp>\ncudaStream_t stream;\n",
    "kernel/a.hpp": "#include <cohort/coop.hpp>\n#include <cohort/tuning/a.hpp>\n",
    "coop/a.hpp": "#include <cohort/group/a.hpp>\n",
    "group/a.hpp": "#include <cohort/target/a.hpp>\n",
    "target/a.hpp": '#include <cohort/core/a.hpp>\n#include <cohort/sim/a.hpp>\n#if __CUDA_ARCH__\nasm("x");\n#endif\n',
    "target/host.hpp": "#include <cuda_runtime.h>\nauto code = cudaFree(nullptr);\n",
    "tuning/a.hpp": "#include <cohort/core/a.hpp>\n",
    "core/a.hpp": "#include <cohort/core/config.hpp>\n",
    "core/config.hpp": "#if defined(__CUDACC__)\n#endif\n",
    "../../sim/include/cohort/sim/a.hpp": "#include <atomic>\nvoid __syncthreads();\n",
}


def plant(root: Path, name: str, text: str) -> list[str]:
    """The violations in the clean tree, once `text` starts the header `name`."""
    for header, content in (CLEAN | {name: text + "\n" + CLEAN.get(name, "")}).items():
        path = (root / "include/cohort" / header).resolve()
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(content)
    return check_layers.violations(root)


@pytest.mark.parametrize(
    "text",
    [
        "",
        "// asm, cudaMalloc(p) and threadIdx",
        "/*\n#include <vector>\n#if __CUDACC__\n*/",
        'auto text = "\\" asm cudaMalloc(p)";',
        "int plasma = current(1'000);",
        "#if defined(NDEBUG)\n#endif",
        "#include <cohort/coop/a.hpp>",
    ],
)
def test_harmless_text_passes(tmp_path, text):
    assert plant(tmp_path, "coop/a.hpp", text) == []


@pytest.mark.parametrize(
    ("layer", "included"),
    [
        ("core", "target/a.hpp"),
        ("tuning", "target/a.hpp"),
        ("target", "group/a.hpp"),
        ("group", "coop/a.hpp"),
        ("group", "coop.hpp"),
        ("coop", "tuning/a.hpp"),
        ("coop", "sim/a.hpp"),
        ("kernel", "host/a.hpp"),
        ("kernel", "cohort.hpp"),
        ("host", "group/a.hpp"),
        ("host", "device/a.hpp"),
        ("device", "sim/a.hpp"),
    ],
)
def test_an_include_against_the_table(tmp_path, layer, included):
    assert plant(tmp_path, f"{layer}/b.hpp", f"\n#  include <cohort/{included}>") == [
        f"include/cohort/{layer}/b.hpp:2: {layer} may not include cohort/{included}"
    ]


def test_a_relative_include_against_the_table(tmp_path):
    assert plant(tmp_path, "core/b.hpp", '#include "../host/a.hpp"') == [
        "include/cohort/core/b.hpp:1: core may not include ../host/a.hpp"
    ]


def test_the_simulator_includes_nothing_of_the_library(tmp_path):
    assert plant(tmp_path, "../../sim/src/a.cpp", "#include <cohort/core/a.hpp>") == [
        "sim/src/a.cpp:1: sim may not include cohort/core/a.hpp"
    ]


def test_a_folder_that_is_no_layer(tmp_path):
    assert plant(tmp_path, "util/a.hpp", "") == ["include/cohort/util/a.hpp:1: util is not a layer"]


def test_an_include_of_a_missing_header(tmp_path):
    assert plant(tmp_path, "coop/a.hpp", "#include <cohort/core/b.hpp>") == [
        "include/cohort/coop/a.hpp:1: cohort/core/b.hpp does not exist"
    ]


@pytest.mark.parametrize(
    ("header", "included"),
    [("coop.hpp", "vector"), ("core/a.hpp", "cstddef"), ("target/a.hpp", "cuda/std/type_traits")],
)
def test_the_kernel_header_reaches_another_library(tmp_path, header, included):
    assert plant(tmp_path, header, f"#include <{included}>") == [
        f"include/cohort/{header}:1: <cohort/coop.hpp> reaches {included}, a header of another library"
    ]


@pytest.mark.parametrize("text", ["f([&](int i,\n auto x) {});", "f = []<class T>(T) {};"])
def test_the_kernel_header_reaches_a_generic_lambda(tmp_path, text):
    [found] = plant(tmp_path, "core/a.hpp", text)
    assert found.startswith("include/cohort/core/a.hpp:1: <cohort/coop.hpp> reaches a generic lambda")


def test_the_kernel_header_reaches_the_host_half_of_the_target(tmp_path):
    [found] = plant(tmp_path, "group/a.hpp", "#include <cohort/target/host.hpp>")
    assert found.startswith("include/cohort/target/host.hpp:1: <cohort/coop.hpp> reaches cuda_runtime.h")


@pytest.mark.parametrize(
    ("text", "what"),
    [
        ('asm volatile("bar.sync 0;");', "PTX"),
        ('char quote = \'"\'; __asm__("trap;");', "PTX"),
        ("cudaMalloc (&p, 4);", "a CUDA runtime call"),
        ("cuLaunchKernel(f);", "a CUDA runtime call"),
        ("#include <cuda_fp16.h>", "a CUDA header"),
        ("int rank = threadIdx.x;", "a CUDA builtin"),
        ("__syncthreads();", "a CUDA builtin"),
        ("__ballot_sync(mask, true);", "a CUDA builtin"),
        ("atomicAdd(p, 1);", "a CUDA builtin"),
        ("#ifdef __CUDACC__", "a test of the back end"),
        ("#ifndef COHORT_SIMULATOR", "a test of the back end"),
        ("  # elif COHORT_ARCH >= 90", "a test of the back end"),
        ("#if defined(NDEBUG) && \\\n  defined(__CUDA_ARCH__)", "a test of the back end"),
    ],
)
def test_back_end_code_outside_the_target(tmp_path, text, what):
    [found] = plant(tmp_path, "kernel/a.hpp", "/* Two\n lines. */\n" + text)
    assert found.startswith(f"include/cohort/kernel/a.hpp:3: {what} belongs in target/")


def plant_in_crate(root: Path, name: str, text: str) -> list[str]:
    """The violations in a crate whose module `high` uses `low`, once `text` is the file `name`."""
    crate = {"lib.rs": "mod high;\nmod low;\npub use high::{Other, Top};", "high.rs": "use crate::low::Base;"}
    for file, content in (crate | {"low/mod.rs": "mod inner;", name: text}).items():
        path = root / "rust/src" / file
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(content)
    return plant(root, "coop/a.hpp", "")


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("low/mod.rs", "use crate::high::Top;"),
        ("low/mod.rs", "use super::high;"),
        ("low/inner.rs", "use super::super::Top;"),
        ("low/inner.rs", "use crate::{\n    low::{a::{b, c}, d},\n    Top,\n};"),
        ("low/inner.rs", "fn f() -> u32 { crate::high::SIZE }"),
    ],
)
def test_a_circle_of_rust_modules(tmp_path, name, text):
    assert plant_in_crate(tmp_path, name, text) == [
        "rust/src: modules import each other in a circle: high -> low -> high"
    ]


@pytest.mark.parametrize(
    "text",
    ["/// See [`crate::Top`].", 'const A: &str = "crate::high";', "use super::high;", "use crate::{low::{Top}};"],
)
def test_harmless_rust_passes(tmp_path, text):
    assert plant_in_crate(tmp_path, "low/inner.rs", text) == []


def test_the_exit_status(tmp_path):
    def status():
        return subprocess.run([sys.executable, check_layers.__file__, tmp_path], capture_output=True).returncode

    assert status() == 1, "a folder without the headers must not pass"
    plant(tmp_path, "coop/a.hpp", "")
    assert status() == 0
    plant(tmp_path, "coop/a.hpp", "#include <vector>")
    assert status() == 1
