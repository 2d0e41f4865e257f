// The arrays of one call, and what it must write. Each family of calls draws its trials in a file of its own.
#pragma once

#include <cstddef>

#include "matrix/data.hpp"
#include "matrix/values.hpp"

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
};

// The input has about `items` items.
trial draw_fold(const cell& each, random& source, std::int64_t items);
trial draw_differences(const cell& each, random& source, std::int64_t items);
trial draw_histogram(const cell& each, random& source, std::int64_t items);

}  // namespace matrix
