"""The reduction of rows by ids that are uniform over the groups. `carried` holds the ids."""

import argparse
from collections.abc import Iterator

from tuner.call import COLUMNS, GROUPS, MOST_ITEMS, TYPES, Call

MOST_TABLE_COLUMNS = 4


class ScatterReduce(Call):
    names = ("scatter_reduce",)
    policy = "scatter_reduce_policy"
    own_options = (COLUMNS, GROUPS)
    poses = True
    usual_items = 2**26
    source = """
auto with_call(auto f, const arrays& all, auto tuning) {
  return with_columns(
      [&](auto... options) { return f(co::device::scatter_reduce, all.values, all.carried, all.out, op, options...); },
      co::init{0}, tuning);
}

instance pose(const auto& offsets) {
  const std::size_t rows = offsets.back();
  instance made{.values = small_numbers(rows * columns)};
  std::vector<accumulator> totals(groups * columns);
  for (std::size_t i = 0; i < rows; ++i) {
    accumulator* row = &totals[made.carried.emplace_back(bench::hash(rows * columns + i) % groups) * columns];
    for (int c = 0; c < columns; ++c) row[c] = op(row[c], static_cast<accumulator>(made.values[i * columns + c]));
  }
  made.expected.assign(totals.begin(), totals.end());
  return made;
}
"""

    def __init__(self, options: argparse.Namespace):
        super().__init__(options)
        self.row_size = options.columns
        self.second = TYPES[options.offset_type].spelling
        self.groups = options.groups or 256

    def constants(self) -> dict[str, object]:
        return {"groups": self.groups}

    def conflicts(self) -> Iterator[str]:
        if self.row_size > MOST_TABLE_COLUMNS:
            yield f"rows of more than {MOST_TABLE_COLUMNS} --columns take no scatter_reduce_policy"
        if self.groups * self.row_size > MOST_ITEMS:
            yield "--groups times --columns may be at most 2^30"
        yield from super().conflicts()
