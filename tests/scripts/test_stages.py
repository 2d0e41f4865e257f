"""./test never passes a stage that failed, and says what it skipped."""

import re

import pytest


@pytest.fixture(autouse=True)
def _test_logs(machine):
    for preset in ("sim", "no-gpu", "gpu"):
        log = machine.checkout / f"build/{preset}/Testing/Temporary/LastTest.log"
        log.parent.mkdir(parents=True)
        log.write_text("[  SKIPPED ] launch.forms_clusters (0 ms)\n[  SKIPPED ] launch.forms_clusters\n")


def test_a_failed_build_ends_its_stage_but_not_the_next(machine):
    machine.add("nvcc")
    machine.add("cmake", '[ "$2" != build/sim ]')
    result = machine.call("test", "sim", "cuda")
    assert result.returncode == 1
    assert result.stdout.endswith("Stages: 1 passed, 1 failed, 0 skipped\n")
    assert [call.split()[1] for call in machine.calls("ctest")] == ["build/no-gpu"]


def test_a_failed_test_fails(machine):
    machine.add("ctest", "exit 8")
    assert machine.call("test", "sim").returncode == 1


def test_says_what_it_skipped(machine):
    result = machine.call("test", "sim", "cuda", "gpu")
    assert result.returncode == 0
    assert [line for line in result.stdout.splitlines() if line.startswith("Skipped")] == [
        "Skipped: launch.forms_clusters",
        "Skipped: nvcc is not on PATH",
        "Skipped: there is no GPU",
    ]
    assert result.stdout.endswith("Stages: 1 passed, 0 failed, 2 skipped\n")


def test_only_the_shuffled_stage_has_a_seed(machine):
    machine.add("ctest", 'echo "seed=$COHORT_SIM_SEED"')
    lines = machine.call("test", "shuffled", "sim").stdout.splitlines()
    assert [line for line in lines if line.startswith("seed")] == ["seed=1", "seed="]


def test_the_default_and_the_stage_sim_share_the_tests_out(machine):
    assert machine.call("test").stdout.endswith("Stages: 1 passed, 0 failed, 0 skipped\n")
    assert machine.call("test", "sim").returncode == 0
    first, second = machine.calls("ctest")
    assert "--tests-regex" in first
    assert first.replace("--tests-regex", "--exclude-regex") == second


def test_the_help_lists_every_stage_where_it_runs(machine):
    def stages_run(*arguments):
        return re.findall(r"^== (\w+)$", machine.call("test", *arguments).stdout, re.MULTILINE)

    _, *sections, _ = machine.call("test", "--help").stdout.split("\n\n")
    default, rest, named = (
        ", ".join(re.findall(r"^  (\w+(?:, \w+)*)", section, re.MULTILINE)).split(", ") for section in sections
    )
    assert (stages_run(), stages_run("--rest")) == (default, rest)
    defined = re.findall(r"^stage_(\w+)\(", (machine.checkout / "test").read_text(), re.MULTILINE)
    assert sorted(default + rest + named) == sorted(defined)


def test_stages_share_one_wheel_but_calls_do_not(machine):
    machine.add("nvcc")
    machine.add(machine.checkout / "scripts/install.sh")
    machine.add(machine.checkout / "build/venv/bin/pytest")
    machine.add(machine.checkout / "build/venv/bin/auditwheel")
    machine.add(machine.checkout / "build/venv/bin/pip", "mkdir -p build/wheels")
    for calls in (1, 2):
        assert machine.call("test", "python", "numba").returncode == 0
        assert len(machine.calls("pip wheel")) == calls


def test_four_turns_cover_both_halves_under_both_sanitizers(machine):
    machine.add("sed")
    machine.add(machine.checkout / "scripts/install.sh")
    for turn in range(4, 8):
        assert machine.call("test", "asan", "tsan", COHORT_TURN=str(turn)).returncode == 0
    assert [call.split()[-2:] for call in machine.calls("cmake") if "HALF" in call] == [
        [preset, f"-DCOHORT_TEST_HALF={half}"] for half in (0, 1) for preset in ("asan", "tsan")
    ]


def test_a_turn_that_is_no_number_runs_nothing(machine):
    result = machine.call("test", "sim", COHORT_TURN="x")
    assert (result.returncode, machine.log.read_text()) == (2, "")
    assert "COHORT_TURN is 'x'" in result.stderr


def test_an_unknown_stage_runs_nothing(machine):
    result = machine.call("test", "sim", "simm")
    assert (result.returncode, result.stderr) == (2, "test: no stage is called 'simm'; try --help\n")
    assert machine.log.read_text() == ""


@pytest.mark.parametrize("status", [0, 1])
def test_compute_sanitizer_judges_each_program(machine, status):
    machine.add_gpu()
    machine.add("nvcc")
    machine.add("ctest", "echo '  Test  #9: first'; echo '  Test #10: second'; echo 'Total Tests: 2'")
    machine.add("compute-sanitizer", f'case "$*" in *second*) exit {status};; esac')
    assert machine.call("test", "racecheck").returncode == status
    calls = [call.split() for call in machine.calls("compute-sanitizer")]
    assert [(call[1], call[-2]) for call in calls] == [
        ("racecheck", "build/racecheck/bin/first"),
        ("racecheck", "build/racecheck/bin/second"),
    ]
