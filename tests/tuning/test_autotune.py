"""tools/autotune.py. version_1.json is a tuning file that every release must keep reading."""

import json
import shutil
import subprocess
import sys
from pathlib import Path

import autotune
import pytest
from tuner import measure
from tuner.algorithms import ALGORITHMS

HERE = Path(__file__).resolve().parent
ROOT = HERE.parent.parent
STORED = HERE / "version_1.json"
HAS_GPU = shutil.which("nvidia-smi") and subprocess.run(["nvidia-smi", "-L"], capture_output=True).returncode == 0
ORDERINGS = ["sort_by_key --input-type f16 --value-bytes 16", "segmented_sort --comparator --bounds", "top_k", "merge"]


def tune(folder, *arguments):
    command = [sys.executable, ROOT / "tools/autotune.py", *arguments]
    return subprocess.run(command, cwd=folder, capture_output=True, text=True)


@pytest.mark.parametrize("save", [lambda text: text, lambda text: "\ufeff" + text.replace("\n", "\r\n\r\n")])
def test_a_stored_file_gives_a_selector_for_just_its_problem(tmp_path, save):
    (tmp_path / "stored.json").write_bytes(save(STORED.read_text()).encode())
    assert tune(tmp_path, "--from", "stored.json", "--name", "mine").returncode == 0
    best = json.loads(STORED.read_text())["best"]
    (tmp_path / "use.cpp").write_text(f"""
        #include "tuned.hpp"
        using namespace cohort;
        constexpr problem p{{.input_bytes = 1, .offset_bytes = 4, .op = operator_kind::addition,
                             .segments = segment_kind::by_offsets}};
        static_assert(mine{{}}(p) == segmented_reduce_policy{measure.spell(best)});
        static_assert(mine{{}}({{.arch = 80}}) == default_segmented_reduce_policy({{.arch = 80}}));
    """)
    includes = [f"-I{ROOT}/include", f"-I{ROOT}/sim/include"]
    subprocess.run(
        ["c++", "-std=c++20", "-fsyntax-only", "-DCOHORT_SIMULATOR", *includes, "use.cpp"], cwd=tmp_path, check=True
    )


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda file: file.update(version=2), "'version' is 2, but this release reads 1"),
        (lambda file: file.update(format="other"), "'format' is not 'cohort-tuning'"),
        (lambda file: file.update(policy_type=[]), "'policy_type' must be one of"),
        (lambda file: file.pop("best"), "'best' cannot be null"),
        (lambda file: file["best"].update(x=1), "'best' has a member that this release does not know: \"x\""),
        (lambda file: file["problem"].update(x=1), "'problem' has a member that this release does not know: \"x\""),
        (lambda file: file["best"].update(block_threads="1}; x"), "'best.block_threads' cannot be \"1}; x\""),
        (lambda file: file["problem"].update(op="x"), "'problem.op' cannot be \"x\""),
    ],
)
def test_a_bad_file_gets_one_line_and_loses_nothing(tmp_path, change, message):
    file = json.loads(STORED.read_text())
    change(file)
    (tmp_path / "bad.json").write_text(json.dumps(file))
    (tmp_path / "tuned.hpp").write_text("earlier")
    result = tune(tmp_path, "--from", "bad.json")
    assert result.returncode == 1
    assert result.stderr.startswith(f"autotune: bad.json is no valid tuning file: {message}")
    assert result.stderr.count("\n") == 1
    assert (tmp_path / "tuned.hpp").read_text() == "earlier"


@pytest.mark.parametrize("policy", autotune.POLICIES)
def test_a_file_may_hold_any_policy_and_name_runs(tmp_path, policy):
    best = dict.fromkeys((name for name, field in autotune.POLICIES[policy].items() if not field.is_flag), 32)
    file = json.loads(STORED.read_text()) | {"policy_type": policy, "problem": {"segments": "by_runs"}, "best": best}
    (tmp_path / "stored.json").write_text(json.dumps(file))
    assert tune(tmp_path, "--from", "stored.json").returncode == 0
    header = (tmp_path / "tuned.hpp").read_text()
    assert "{.segments = cohort::segment_kind::by_runs}" in header
    assert all(f"policy.{name} = 32;" in header for name in best)


def test_a_name_in_the_file_stays_within_its_comment(tmp_path):
    (tmp_path / "odd.json").write_text(json.dumps(json.loads(STORED.read_text()) | {"gpu": "x\n#error\\"}))
    assert tune(tmp_path, "--from", "odd.json").returncode == 0
    assert (tmp_path / "tuned.hpp").read_text().splitlines()[1] == "#pragma once"


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("reduce --shapes power_law", "reduce takes no segments"),
        ("segmented_reduce --lengths missing", "'missing' is no file"),
        ("segmented_reduce --shapes round", "there is no shape named 'round'"),
        ("reduce --items 2^31", "2^31 is not from 1 to 2^30"),
        ("reduce --name a;b", "'a;b' is no C++ name"),
        ("reduce --op maximum --reproducible", "--reproducible is for sums of floats"),
        ("reduce --try most_passes=1", "--try: the fields are block_threads,"),
        ("reduce --try block_threads=100", "--try: block_threads is a multiple of 32, up to 1024"),
        ("segmented_reduce --try evicts_input=1", "--try: evicts_input is true or false"),
        ("argmax --columns 2", "--columns is for expand, segmented_softmax, reduce, segmented_reduce and scatter_"),
        ("segmented_inclusive_scan --bounds", "a scan takes no --bounds"),
        ("histogram --input-type i8", "there are more --bins than the samples can name"),
        ("sort --value-bytes 8", "sort has no values, so it takes no --value-bytes"),
        ("sort --k 3", "--k is for top_k and segmented_top_k"),
        ("merge --comparator", "--comparator is for sort, sort_by_key, argsort, segmented_sort, "),
        ("sort --op maximum", "sort takes no --op"),
        ("top_k --output-type i64", "top_k writes keys of the input's type"),
        ("argsort --output-type i16", "indices are integers of 32 or 64 bits"),
        ("lower_bound --fixed-size 4", "lower_bound takes no segments"),
        ("select --kept 101", "--kept is a percentage, up to 100"),
        ("partition --op maximum", "partition takes no --op"),
        ("select --output-type f64", "select writes items of the input's type"),
        ("unique --kept 5", "--kept is for select and partition"),
        ("unique --bounds", "unique takes no --bounds"),
        ("run_length_encode --op maximum", "run_length_encode takes no --op"),
        ("reduce_by_key --value-bytes 16", "the values are integers of up to 8 bytes, or floats of 4 or 8"),
        ("reduce_by_key --float-values --op bit_or", "bit_or is for integers"),
        ("inclusive_scan --by-runs", "--by-runs is for the segmented scans"),
        ("segmented_inclusive_scan --by-runs --bounds", "a scan takes no --bounds"),
        ("group_by --input-type f32", "ids are integers"),
        ("group_by --input-type i16", "there are more --groups than the ids can name"),
        ("expand --output-type f64", "expand writes items of the input's type"),
        ("expand --groups 4", "--groups is for group_by and scatter_reduce"),
        ("segment_ids --input-type i64", "segment_ids reads no values, so it takes no --input-type"),
        ("segment_ids --output-type u16", "ids are integers of 32 or 64 bits"),
        ("segmented_softmax --input-type i32", "a softmax is tuned on floats"),
        ("segmented_softmax --op maximum", "segmented_softmax takes no --op"),
        ("scatter_reduce --columns 5", "rows of more than 4 --columns take no scatter_reduce_policy"),
        ("segmented_reduce --source-rows 9", "--source-rows needs --columns"),
        ("segmented_reduce --source-rows 2^30 --columns 2", "--source-rows times --columns may be at most 2^30"),
        ("segmented_reduce --weighted", "--weighted is for sums of floats with --source-rows"),
        ("reduce -o missing/tuned", "'missing' is no folder"),
    ],
)
def test_bad_options_are_refused_before_any_work(tmp_path, arguments, message):
    result = tune(tmp_path, *arguments.split())
    assert result.returncode == 2
    assert message in result.stderr.splitlines()[-1]


def call_for(monkeypatch, arguments):
    monkeypatch.setattr(sys, "argv", ["autotune.py", *arguments.split()])
    return autotune.parse().call


@pytest.mark.parametrize("arguments", ["reduce --bins 7", "argmax --op maximum --columns 1"])
def test_an_option_that_changes_nothing_is_taken(monkeypatch, arguments):
    assert call_for(monkeypatch, arguments).policy == "reduce_policy"


@pytest.mark.parametrize(
    ("arguments", "policy", "items"),
    [
        ("segmented_argsort", "sort_policy", 2**26),
        ("sort_by_key --comparator --items 1000", "merge_sort_policy", 1000),
        ("segmented_top_k --fixed-size 4096", "top_k_policy", 2**26),
        ("merge_by_key", "merge_policy", 2**26),
        ("upper_bound", "search_policy", 2**26),
        ("reduce", "reduce_policy", 2**28),
        ("partition", "select_policy", 2**28),
        ("reduce_by_key", "select_policy", 2**28),
        ("group_by", "group_by_policy", 2**26),
        ("segment_ids", "expand_policy", 2**28),
        ("scatter_reduce", "scatter_reduce_policy", 2**26),
        ("reduce --columns 8 --source-rows 100", "segmented_reduce_policy", 2**28),
    ],
)
def test_a_call_has_its_policy_and_its_size(monkeypatch, arguments, policy, items):
    call = call_for(monkeypatch, arguments)
    assert (call.policy, call.items) == (policy, items)
    assert call.tries().keys() <= autotune.POLICIES[policy].keys()


@pytest.mark.parametrize("arguments", [*ORDERINGS, "segmented_argsort --output-type i64", "lower_bound"])
def test_the_source_of_a_call_that_orders_keys_compiles(tmp_path, monkeypatch, arguments):
    (tmp_path / "call.hpp").write_text(call_for(monkeypatch, arguments).header())
    (tmp_path / "use.cpp").write_text("""
        #include "trial.hpp"
        const bool entered = tuner::enter<co::detail::default_selector_for<tuner::policy>>(0);
        const auto posed = tuner::pose(std::vector{0, 8});
    """)
    includes = [f"-I{ROOT / folder}" for folder in ("include", "sim/include", "bench", "tools/tuner")]
    command = ["c++", "-std=c++20", "-fsyntax-only", "-DCOHORT_SIMULATOR", "-I.", *includes, "use.cpp"]
    subprocess.run(command, cwd=tmp_path, check=True)


def test_a_sweep_combines_the_gains_of_several_fields(tmp_path, monkeypatch):
    call = call_for(monkeypatch, "reduce --try tiles_per_block=2,3,4 --try resident_threads=512,1024")
    default = {name: 1024 if name == "resident_threads" else 32 for name in autotune.POLICIES[call.policy]}

    class Timer:
        def __init__(self, *_):
            pass

        def measure(self, candidates):
            times = {
                number: [sum(abs(policy[name] - right) for name, right in wanted.items()) + 1.0]
                for number, policy in ({0: default} | candidates).items()
            }
            return measure.Report("a GPU", {}, default, times)

    wanted = default | {"block_threads": 256, "tiles_per_block": 3, "resident_threads": 512}
    monkeypatch.setattr(autotune, "Harness", Timer)
    monkeypatch.setattr(autotune.subprocess, "run", lambda *_, **__: subprocess.CompletedProcess([], 0))
    assert autotune.sweep(call, tmp_path)["best"] == wanted


@pytest.mark.skipif(not shutil.which("nvcc"), reason="nvcc is not on PATH")
def test_candidates_that_do_not_fit_are_left_out(tmp_path, monkeypatch, capsys):
    harness = measure.Harness(tmp_path, call_for(monkeypatch, "inclusive_scan"), [], "sm_90")
    assert harness.build({1: {"block_threads": 128}, 2: {"block_threads": 1024}}).is_file()
    assert capsys.readouterr().err == "too large for shared memory: {.block_threads = 1024}\n"


@pytest.mark.skipif(not HAS_GPU, reason="there is no GPU")
def test_a_sweep_writes_the_fastest_policy(tmp_path):
    (tmp_path / "lengths").write_bytes(b"\xef\xbb\xbf3\r\n\r\n0\r\n900\r\n")
    result = tune(tmp_path, "segmented_reduce", "--items", "2^20", "--lengths", "lengths", "--try", "block_threads=128")
    assert result.returncode == 0, result.stderr
    file = json.loads((tmp_path / "tuned.json").read_text())
    times = {str(trial["policy"]): trial["microseconds"][0] for trial in file["trials"]}
    assert times[str(file["best"])] <= min(times.values()) * autotune.MARGIN
    header = (tmp_path / "tuned.hpp").read_text()
    assert all(f"policy.{name} = {json.dumps(value)};" in header for name, value in file["best"].items())


@pytest.mark.skipif(not HAS_GPU, reason="there is no GPU")
@pytest.mark.parametrize(
    "arguments",
    [
        *{call: name for name, call in ALGORITHMS.items()}.values(),
        "reduce --columns 3 --reproducible",
        "segmented_reduce --columns 8 --source-rows 100 --weighted",
        *ORDERINGS,
    ],
)
def test_each_algorithm_agrees_with_its_serial_loop(tmp_path, monkeypatch, arguments):
    call = call_for(monkeypatch, f"{arguments} --items 100000")
    report = measure.Harness(tmp_path, call, autotune.shapes_of(call), "native").measure({})
    assert min(report.times[0]) > 0
    assert report.problem["input_bytes"] == call.input.bytes
    assert list(report.default) == list(autotune.POLICIES[call.policy])
