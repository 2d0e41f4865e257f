#!/usr/bin/env python3
"""Looks in PTX files for the pattern that ptxas miscompiles: the test of a bit, kept while other bits are tested.

target::has_bit in include/cohort/target/thread.hpp describes the fault.
"""

import argparse
import re
import sys
from collections.abc import Iterator
from pathlib import Path

# A thread has seven predicate registers, so past this many other tests ptxas must spill the result or compute it again.
MOST_TESTS_BETWEEN = 6

FUNCTION = re.compile(r"^(?=[.\w ]*\.(?:entry|func)\b)", re.MULTILINE)
MASK = re.compile(r"and\.b(?:16|32|64)\s+(%\w+), (%\w+), (\d+);")
TEST = re.compile(r"setp\.(?:eq|ne)\.\w+\s+(%p\d+), (%\w+), \d+;")


def kept_tests(function: str) -> Iterator[str]:
    """Yields each predicate that holds one bit of a word, and is read after many more of its bits were tested."""
    word_of: dict[str, str] = {}
    tests_of: dict[str, int] = {}
    made: dict[str, tuple[str, int]] = {}
    for line in function.splitlines():
        if (mask := MASK.search(line)) and int(mask[3]).bit_count() == 1:
            word_of[mask[1]] = mask[2]
        elif (test := TEST.search(line)) and (word := word_of.get(test[2])):
            tests_of[word] = tests_of.get(word, 0) + 1
            made[test[1]] = word, tests_of[word]
        else:
            for predicate in made.keys() & re.findall(r"%p\d+", line):
                word, number = made[predicate]
                if tests_of[word] - number > MOST_TESTS_BETWEEN:
                    del made[predicate]
                    yield predicate


def faults_in(ptx: str) -> Iterator[str]:
    for function in FUNCTION.split(ptx):
        if predicates := list(kept_tests(function)):
            yield f"{function.splitlines()[0]} keeps bit tests in {', '.join(predicates)}"


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="+", type=Path)
    faults = [f"{path}: {fault}" for path in parser.parse_args().files for fault in faults_in(path.read_text())]
    for fault in faults:
        print(fault)
    return 1 if faults else 0


if __name__ == "__main__":
    sys.exit(main())
