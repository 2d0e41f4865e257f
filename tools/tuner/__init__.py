"""The parts of the autotuner."""


class TuningError(Exception):
    """A failure that one line explains to the user."""
