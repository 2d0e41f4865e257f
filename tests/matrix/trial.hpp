// The arrays of one call, and what it must write. Each family of calls draws its trials in a file of its own.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <iterator>
#include <vector>

#include "matrix/data.hpp"
#include "matrix/values.hpp"
#include "stress/segments.hpp"

namespace matrix {

struct trial {
  array values;
  array expected;  // Items that the call must leave alone keep their first bytes.
  array offsets{int32, 0};
  array ends{int32, 0};
  array edges{int32, 0};  // or the two ends of a range
  array init{int32, 0};
  std::size_t segment_size = 0;
  std::size_t columns = 1;
  bool is_in_place = false;

  // Calls that order keys have these too. runner.hpp says what they are.
  array other_keys{int32, 0};
  array carried{int32, 0};
  array other_carried{int32, 0};
  array second_expected{int32, 0};
  bool is_second_in_place = false;
  std::int64_t k = 0, first_bit = 0, end_bit = 0;

  // And those of selection and runs these.
  array keys{int32, 0};
  array expected_count{int32, 0};

  // And those that gather and scatter these, with their flags in `keys`.
  array indices{int32, 0};
  array order{int32, 0};
  array ids{int32, 0};
  array weights{int32, 0};
  array if_empty{int32, 0};
  double ddof = 0;
  double relative_error = 0, absolute_error = 0;  // A result may be off by their sum.

  void expect_count(const cell& each, std::size_t count) {
    expected_count = {each.count(), 1};
    expected_count.set(0, of_bits(each.count(), count));
  }
};

// The results in an output that is too short, just long enough or longer, and that has whole rows.
inline array in_any_room(random& source, array results, std::size_t columns = 1) {
  const auto rows = static_cast<std::int64_t>(results.size() / columns);
  const std::int64_t rooms[]{rows, rows, rows + between(source, 1, 5000 / columns + 1), between(source, 0, rows),
                             std::max<std::int64_t>(rows - 1, 0)};
  results.bytes.resize(rooms[source() % std::size(rooms)] * columns * results.of.bytes, 1);
  return results;
}

// Gives the segments, and trims the rows to a whole number of those of a fixed size.
std::vector<stress::range> draw_segments(const cell& each, random& source, std::int64_t& rows, trial& made);

// Draws the keys, and gives their runs.
std::vector<stress::range> draw_runs(const cell& each, random& source, std::int64_t rows, trial& made);

// Uniform, skewed or in stretches. A stray is negative, just too large, or valid but for one high bit.
array draw_ids(type of, random& source, std::int64_t items, std::int64_t groups);

// Few groups, about as many as fit on chip, or many.
std::int64_t draw_scatter_size(random& source);

array draw_weights(const cell& each, random& source, std::size_t count);

// The input has about `items` items.
trial draw_fold(const cell& each, random& source, std::int64_t items);
trial draw_differences(const cell& each, random& source, std::int64_t items);
trial draw_histogram(const cell& each, random& source, std::int64_t items);
trial draw_order(const cell& each, random& source, std::int64_t items);
trial draw_selection(const cell& each, random& source, std::int64_t items);
trial draw_list_of_runs(const cell& each, random& source, std::int64_t items);
trial draw_groups(const cell& each, random& source, std::int64_t items);
trial draw_gather(const cell& each, random& source, std::int64_t items);

}  // namespace matrix
