"""The autotuner's readers under seeded damage. COHORT_STRESS_SEED and COHORT_STRESS_SECONDS choose a longer run."""

import itertools
import json
import os
import random
import re
import sys
import time
from pathlib import Path

import pytest
from tuner import TuningError, options, stored

STORED = Path(__file__).with_name("version_1.json")
CLEAN = json.loads(STORED.read_text()) | {"trials": [], "command": []}
AWKWARD_BYTES = [b"\0", b"\xff", b"\xef\xbb\xbf", b"\r", b'"', b"\\", b"\\ud800", b"[" * 100_000, b"9" * 5000, b"-"]
AWKWARD_VALUES = [None, True, -1, 0, 1, 1.0, 2**31, 2**64, float("nan"), "", "x\n\\", "x" * 9000, [], [[1]], {}]
AWKWARD_WORDS = ["", "0", "-1", "2^99", "2^", "1e3", "\u0663", "9" * 5000, "=", "evicts_input=x", "x" * 5000, "a\nb"]


def rounds(usual):
    """A source of random numbers for each round."""
    seed = os.environ.get("COHORT_STRESS_SEED", "0")
    seconds = os.environ.get("COHORT_STRESS_SECONDS")
    end = time.monotonic() + int(seconds or 0)
    for number in itertools.takewhile(lambda n: time.monotonic() < end if seconds else n < usual, itertools.count()):
        yield random.Random(f"{seed} {number}")


def damaged(source):
    file = json.loads(json.dumps(CLEAN))
    if source.random() < 0.5:
        section = source.choice([file, file["problem"], file["best"]])
        section[source.choice(list(section))] = source.choice(AWKWARD_VALUES)
        return json.dumps(file).encode()
    text = json.dumps(file, indent=1).encode()
    at = source.choice([source.randrange(len(text)), *source.choices([m.end() for m in re.finditer(b": ", text)])])
    return text[:at] + source.choice([source.randbytes(1), *AWKWARD_BYTES]) + text[at + source.choice([0, 1, 9999]) :]


def outline(header):
    """The words and signs, of which a file that lacks members gives fewer."""
    return set(re.findall(r"\w+|\S", re.sub(r"\b(\d+|true|false)\b", "n", header.partition("\n")[2])))


def test_a_damaged_tuning_file_gives_only_numbers_to_the_header_or_one_short_line(tmp_path):
    path = tmp_path / "damaged.json"
    expected = outline(stored.header(CLEAN, "mine"))
    for source in rounds(1000):
        text = damaged(source)
        path.write_bytes(text)
        try:
            tuning = stored.load(path)
        except TuningError as refusal:
            message = str(refusal)
        else:
            assert outline(stored.header(tuning, "mine")) <= expected, text
            continue
        assert re.fullmatch(rf"{re.escape(str(path))} is no valid tuning file: .{{1,300}}", message), text


def parsed_or_status():
    try:
        return options.parse()
    except SystemExit as end:
        return end.code


@pytest.mark.parametrize("option", ["--items", "--bins", "--columns", "--try", "--shapes", "--lengths", "--name", "-o"])
def test_an_awkward_argument_is_taken_or_refused_with_the_usage(option, monkeypatch, capsys):
    for word in AWKWARD_WORDS:
        for spelling in (word, f"{word}/{word}", f"block_threads={word}"):
            monkeypatch.setattr(sys, "argv", ["autotune.py", "segmented_reduce", option, spelling])
            outcome = parsed_or_status()
            assert ("error: " in capsys.readouterr().err) == (outcome == 2)
