"""Tuning files of version 1 in a copy of the sources whose problem, policies and algorithms have grown.

version_1.hpp.txt is the header that the autotuner of release 0.1 wrote for version_1.json.
"""

import shutil
import subprocess
import sys
from pathlib import Path

import pytest

HERE = Path(__file__).resolve().parent
ROOT = HERE.parent.parent
STORED = HERE / "version_1.json"
COMPILE = ["c++", "-std=c++20", "-DCOHORT_SIMULATOR", "-DFMT_HEADER_ONLY", "-Iinclude", f"-I{ROOT}/sim/include"]

GROWTH = {
    "problem.hpp": {
        "extremum, bitwise);": "extremum, bitwise, comparison);",
        "is_reproducible, false);": "is_reproducible, false);\n  COHORT_FIELD(int, spare_bytes, 5);",
    },
    "segmented_reduce.hpp": {
        "evicts_input, true);": "evicts_input, true);\n  COHORT_FIELD(int, spares, 2, .limit = {.most = 8});",
        "return look_up_default(table, p);": "auto found = look_up_default(table, p); found.spares = 3; return found;",
    },
}


@pytest.fixture(scope="module")
def later(tmp_path_factory):
    folder = tmp_path_factory.mktemp("later")
    for part in ("include", "tools"):
        shutil.copytree(ROOT / part, folder / part)
    for name, changes in GROWTH.items():
        path = folder / "include/cohort/tuning" / name
        for old, new in changes.items():
            assert path.read_text().count(old) == 1
            path.write_text(path.read_text().replace(old, new))
    return folder


def run(folder, *command):
    return subprocess.run(command, cwd=folder, capture_output=True, text=True)


def output_of(folder, *command):
    result = run(folder, *command)
    assert result.returncode == 0, result.stderr
    return result.stdout


def test_the_autotuner_libcohort_and_the_released_header_all_select(later):
    output_of(later, sys.executable, "tools/autotune.py", "--from", STORED, "--name", "written")
    (later / "print.cpp").write_text("""
        #include <cstdio>
        #include <cohort/tuning/segmented_reduce.hpp>
        #include <src/policies.cpp>
        int main(int, char** arguments) {
          using namespace cohort::detail::capi;
          std::puts(selector_source(policy_info_of<cohort::segmented_reduce_policy>(), "", arguments[1], {}).c_str());
        }
    """)
    output_of(later, *COMPILE, f"-I{ROOT}/capi", "print.cpp", "-o", "print")
    (later / "use.cpp").write_text(f"""
        #include "tuned.hpp"
        #include "{HERE}/version_1.hpp.txt"
        using namespace cohort;
        {output_of(later, "./print", STORED.read_text())}

        template <class Selector>
        constexpr bool selects(int spares) {{
          problem p{{.input_bytes = 1, .offset_bytes = 4, .op = operator_kind::addition,
                     .segments = segment_kind::by_offsets}};
          const bool tuned = Selector{{}}(p) == segmented_reduce_policy{{192, 48, 2, 1024, 768, false, spares}};
          p.spare_bytes = 6;
          return tuned && Selector{{}}(p) == default_segmented_reduce_policy(p);
        }}
        static_assert(selects<written>(3) && selects<selector>(3) && selects<released>(2));
    """)
    output_of(later, *COMPILE, "-fsyntax-only", "use.cpp")


def test_a_new_field_is_held_to_its_limit(later):
    result = run(later, sys.executable, "tools/autotune.py", "segmented_reduce", "--try", "spares=9")
    assert result.stderr.endswith("--try: spares is up to 8\n")
    (later / "limit.cpp").write_text("""
        #include <cohort/kernel/launch/policy.hpp>
        #include <cohort/tuning/segmented_reduce.hpp>
        cohort::detail::checked_numbers<cohort::segmented_reduce_policy{.spares = 9}> checked;
    """)
    errors = run(later, *COMPILE, "-fsyntax-only", "limit.cpp").stderr
    assert errors.count("error:") == 1
    assert "past the limit that its field declares" in errors


def test_a_new_algorithm_is_one_file(later):
    (later / "tools/tuner/algorithms/spare.py").write_text(
        "from tuner.call import Call, Option\n"
        "class Spare(Call):\n"
        "    names, policy, source = ('spare',), 'scan_policy', ''\n"
        "    own_options = (Option('spare_count', 1, {'type': int}),)\n"
    )
    for arguments, message in (
        ("spare --spare-count 2 --try x=1", "--try: the fields are block_threads, items_per_thread, resident_threads"),
        ("reduce --spare-count 2", "--spare-count is for spare"),
    ):
        assert run(later, sys.executable, "tools/autotune.py", *arguments.split()).stderr.endswith(f"{message}\n")
