// Which rows a tile has. They follow each other in the values, or else a list in shared memory names them.
#pragma once

#include <cohort/coop/partition_point.hpp>
#include <cohort/core/config.hpp>
#include <cohort/group/block.hpp>
#include <cohort/group/warp.hpp>
#include <cohort/kernel/rows/room.hpp>
#include <cohort/kernel/segments/forms.hpp>

namespace cohort::detail {

struct neighbouring_rows {
  static constexpr bool is_listed = false;
  index first;
  int count;

  COHORT_DEVICE index operator[](int row) const { return first + row; }
};

struct listed_rows {
  static constexpr bool is_listed = true;
  const index* list;
  int count;

  COHORT_DEVICE index operator[](int row) const { return list[row]; }
};

// The `count` rows from `first` on, of segments laid end to end. They lie in the segments from `low` to `high`.
template <int Threads, class Segments>
COHORT_DEVICE neighbouring_rows find_rows(block<Threads> /*group*/, const Segments& /*segments*/, index first,
                                          int count, index /*low*/, index /*high*/, unsigned char* /*memory*/) {
  return {first, count};
}

// A thread lists some neighbouring rows, and searches only where it crosses the end of a segment. This ends with a
// barrier.
template <int Threads, class Begins, class Ends>
COHORT_DEVICE listed_rows find_rows(block<Threads> group, const segment_bounds<Begins, Ends>& bounds, index first,
                                    int count, index low, index high, unsigned char* memory) {
  auto* list = reinterpret_cast<index*>(memory);
  const index* sums = bounds.summed_lengths;
  const int each = divide_up(count, Threads) | 1;
  index end = 0;
  index shift = 0;
  COHORT_NO_UNROLL
  for (int i = group.rank() * each; i < min_of(group.rank() * each + each, count); ++i) {
    const index row = first + i;
    if (row >= end) {
      if (sums[low + 1] <= row)
        low = partition_point(thread{}, low + 1, high, [&](index s) { return sums[s + 1] <= row; });
      end = sums[low + 1];
      shift = bounds.range(low).end - end;
      ++low;
    }
    list[i] = row + shift;
  }
  group.sync();
  return {list, count};
}

}  // namespace cohort::detail
