"""The parts of the autotuner."""

from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]


class TuningError(Exception):
    """A failure that one line explains to the user."""
