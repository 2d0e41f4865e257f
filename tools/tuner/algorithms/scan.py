"""The scans."""

import argparse
from collections.abc import Iterator

from tuner.call import TYPES, Call, Option


class Scan(Call):
    names = ("inclusive_scan", "exclusive_scan")
    segmented_names = ("segmented_inclusive_scan", "segmented_exclusive_scan")
    policy = "scan_policy"
    own_options = (Option("by_runs", False, {"action": "store_true", "help": "give a scan's segments as co::runs"}),)
    source = """
auto with_call(auto f, const arrays& all, auto tuning) {
  if constexpr (by_runs) {
    return f(co::device::segmented_inclusive_scan, all.values, co::runs{all.carried}, all.out, op, tuning);
  } else {
    return with_segments(f, all, co::device::inclusive_scan, co::device::segmented_inclusive_scan, op, tuning);
  }
}

auto solve_serially(const std::vector<int>& offsets, auto make) {
  return bench::scan_serially<accumulator>(offsets, make, op);
}
"""

    def __init__(self, options: argparse.Namespace):
        super().__init__(options)
        self.by_runs = options.by_runs
        self.second = TYPES[options.offset_type].spelling

    def conflicts(self) -> Iterator[str]:
        if self.by_runs and not self.is_segmented:
            yield "--by-runs is for the segmented scans"
        if self.options.bounds:
            yield "a scan takes no --bounds"
        yield from super().conflicts()
