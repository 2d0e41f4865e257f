"""The scans."""

from collections.abc import Iterator

from tuner.call import Call


class Scan(Call):
    names = ("inclusive_scan", "exclusive_scan")
    segmented_names = ("segmented_inclusive_scan", "segmented_exclusive_scan")
    policy = "scan_policy"
    source = """
auto with_call(auto f, const arrays& all, auto tuning) {
  return with_segments(f, all, co::device::inclusive_scan, co::device::segmented_inclusive_scan, op, tuning);
}

auto solve_serially(const std::vector<int>& offsets, auto make) {
  return bench::scan_serially<accumulator>(offsets, make, op);
}
"""

    def conflicts(self) -> Iterator[str]:
        if self.options.bounds:
            yield "a scan takes no --bounds"
        yield from super().conflicts()
