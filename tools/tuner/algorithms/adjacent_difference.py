"""The differences of neighbours."""

from collections.abc import Iterator

from tuner.call import Call


class AdjacentDifference(Call):
    names = ("adjacent_difference",)
    policy = "adjacent_difference_policy"
    source = """
auto with_call(auto f, const arrays& all, auto tuning) {
  return f(co::device::adjacent_difference, all.values, all.out, tuning);
}

auto solve_serially(const std::vector<int>& offsets, auto make) {
  const auto value = [&](int i) { return i < 0 ? accumulator{} : static_cast<accumulator>(make(bench::hash(i))); };
  std::vector<accumulator> differences(offsets.back());
  for (int i = 0; i < offsets.back(); ++i) differences[i] = value(i) - value(i - 1);
  return differences;
}
"""

    def conflicts(self) -> Iterator[str]:
        if self.options.op != "plus":
            yield "it is tuned as it subtracts, which also serves your own operator, so it takes no --op"
        yield from super().conflicts()
