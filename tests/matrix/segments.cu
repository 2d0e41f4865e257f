// The segments of a trial, in its cell's form.
#include <algorithm>
#include <vector>

#include "matrix/trial.hpp"

namespace matrix {

using stress::range;

std::vector<range> draw_segments(const cell& each, random& source, std::int64_t& rows, trial& made) {
  if (each.form == form::whole) return {{0, rows}};
  if (each.form == form::runs) return draw_runs(each, source, rows, made);
  std::vector<range> ranges;
  if (each.form == form::fixed_size) {
    const auto size = std::clamp<std::int64_t>(support::random_size(source, 14), 1, std::max<std::int64_t>(rows, 1));
    made.segment_size = size;
    rows -= rows % size;
    for (std::int64_t row = 0; row < rows; row += size) ranges.push_back({row, row + size});
    return ranges;
  }
  const bool is_list = each.form != form::bounds;
  ranges =
      is_list ? stress::draw_ranges(source, rows) : stress::scattered_ranges(source, rows, !each.writes_each_row());
  made.offsets = {each.offset(), ranges.size() + (is_list && !ranges.empty() ? 1 : 0)};
  made.ends = {each.offset(), is_list ? 0 : ranges.size()};
  for (std::size_t s = 0; s < ranges.size(); ++s) {
    made.offsets.set(s, of_bits(each.offset(), ranges[s].begin));
    (is_list ? made.offsets : made.ends).set(is_list ? s + 1 : s, of_bits(each.offset(), ranges[s].end));
  }
  return ranges;
}

}  // namespace matrix
