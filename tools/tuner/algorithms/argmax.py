"""The positions of the least and the greatest values."""

import argparse
from collections.abc import Iterator

from tuner.call import Call


class Argmax(Call):
    names = ("argmin", "argmax")
    segmented_names = ("segmented_argmin", "segmented_argmax")
    usual_output = "i32"
    source = """
auto with_call(auto f, const arrays& all, auto tuning) {
  return with_segments(f, all, co::device::argmax, co::device::segmented_argmax, tuning);
}

auto solve_serially(const std::vector<int>& offsets, auto make) {
  return bench::argmax_serially<long long>(offsets, make);
}
"""

    def __init__(self, options: argparse.Namespace):
        super().__init__(options)
        self.policy = "segmented_reduce_policy" if self.is_segmented else "reduce_policy"

    def conflicts(self) -> Iterator[str]:
        if self.output.is_float:
            yield "indices are integers"
