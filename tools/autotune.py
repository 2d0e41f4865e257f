#!/usr/bin/env python3
"""Sweeps the policies of one device-wide call on this machine's GPU. docs/tuning.md is its manual."""

import json
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

from tuner import TuningError, space, stored
from tuner.call import Call
from tuner.measure import Harness, progress, spell
from tuner.options import parse
from tuner.schema import POLICIES, PROBLEM
from tuner.space import Policy

# A policy replaces the default only if it wins by more than timings vary.
MARGIN = 1.005


def shapes_of(call: Call) -> list[str]:
    options = call.options
    if options.fixed_size:
        return ["fixed_size"]
    if not call.is_segmented:
        return ["one_segment"]
    return [*(f"@{path}" for path in options.lengths), *options.shapes] or list(call.usual_shapes)


def sweep(call: Call, folder: Path) -> stored.Tuning:
    """Tries every shape of tile, then the other fields one by one around the best, and last all their gains at once."""
    if subprocess.run(["nvidia-smi", "--list-gpus"], capture_output=True).returncode != 0:
        raise TuningError("there is no GPU")
    fields = POLICIES[call.policy]
    shapes = shapes_of(call)
    progress(f"Measuring the default policy on: {', '.join(shapes)}")
    harness = Harness(folder, call, shapes, "native")
    first = harness.measure({})
    default = stored.typed(fields, first.default)
    values = space.values_to_try(fields, default, call.input.bytes) | call.tries() | dict(call.options.settings)
    trials = [(default, first.times[0])]

    def ranking() -> list[tuple[Policy, list[float]]]:
        return sorted(
            trials, key=lambda trial: statistics.geometric_mean(trial[1]) * (1 if trial[0] == default else MARGIN)
        )

    def best() -> tuple[Policy, list[float]]:
        return ranking()[0]

    def try_out(number: int, policies: list[Policy]) -> None:
        if fresh := [policy for policy in policies if all(policy != tried for tried, _ in trials)]:
            progress(f"Round {number} of 3: compiling {len(fresh)} policies")
            candidates = dict(enumerate(fresh, 1))
            trials.extend((candidates[key], times) for key, times in harness.measure(candidates).times.items() if key)

    try_out(1, space.tiles(default, values))
    tiled = best()[0]
    try_out(2, space.neighbours(tiled, values))
    ranked = [policy for policy, _ in ranking()]
    try_out(3, [space.combined(tiled, ranked[: ranked.index(tiled)])])

    gain = statistics.geometric_mean(trials[0][1]) / statistics.geometric_mean(best()[1])
    print(f"{spell(best()[0])} is {gain:.2f} times as fast as the default on {first.gpu}")
    return {
        "format": stored.FORMAT,
        "version": stored.VERSION,
        "algorithm": call.options.algorithm,
        "command": sys.argv[1:],
        "gpu": first.gpu,
        "policy_type": call.policy,
        "problem": stored.typed(PROBLEM, first.problem),
        "best": best()[0],
        "shapes": shapes,
        "trials": [{"policy": policy, "microseconds": times} for policy, times in trials],
    }


def write(stem: Path, suffix: str, text: str) -> None:
    path = Path(f"{stem}{suffix}")
    path.write_text(text)
    print(f"Wrote {path}")


def main() -> None:
    options = parse()
    try:
        if options.stored:
            tuning = stored.load(options.stored)
        else:
            with tempfile.TemporaryDirectory() as folder:
                tuning = sweep(options.call, Path(folder))
            write(options.output, ".json", json.dumps(tuning, indent=1) + "\n")
        write(options.output, ".hpp", stored.header(tuning, options.name))
    except (TuningError, OSError) as failure:
        sys.exit(f"autotune: {failure}")


if __name__ == "__main__":
    main()
