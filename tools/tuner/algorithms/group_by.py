"""The grouping of ids that are uniform over the groups."""

import argparse
from collections.abc import Iterator

from tuner.call import GROUPS, TYPES, Call


class GroupBy(Call):
    names = ("group_by",)
    policy = "group_by_policy"
    own_options = (GROUPS,)
    poses = True
    usual_items = 2**26
    usual_input = "i32"
    usual_output = "i32"
    value = "bits % groups"
    source = """
auto with_call(auto f, const arrays& all, auto tuning) {
  return f(co::device::group_by, all.values, all.out, all.second_out, tuning);
}

instance pose(const auto& offsets) {
  const auto id_of = [](int i) { return static_cast<std::size_t>(value_maker{}(bench::hash(i))); };
  instance made{.expected = std::vector<output>(offsets.back()), .second_expected = std::vector<second>(groups + 1)};
  auto& starts = made.second_expected;
  for (int i = 0; i < offsets.back(); ++i) ++starts[id_of(i)];
  std::partial_sum(starts.begin(), starts.end(), starts.begin());
  for (int i = offsets.back() - 1; i >= 0; --i) made.expected[--starts[id_of(i)]] = i;
  return made;
}
"""

    def __init__(self, options: argparse.Namespace):
        super().__init__(options)
        self.second = TYPES[options.offset_type].spelling
        self.groups = options.groups or 2**16

    def constants(self) -> dict[str, object]:
        return {"groups": self.groups}

    def conflicts(self) -> Iterator[str]:
        if self.input.is_float or self.output.is_float or self.output.bytes < 4:
            yield "ids are integers, and an order has 32 or 64 bits"
        if self.groups > 2 ** (8 * self.input.bytes - self.input.is_signed):
            yield "there are more --groups than the ids can name"
        yield from self.takes_no_operator()
