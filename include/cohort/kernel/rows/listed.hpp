// Which rows a tile has. They follow each other in the values, or else a list in shared memory names them.
#pragma once

#include <cohort/coop/load_balance.hpp>
#include <cohort/coop/scan.hpp>
#include <cohort/core/config.hpp>
#include <cohort/group/block.hpp>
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

// The `count` rows from `first` on, of the segments laid end to end. They lie in the segments `within`.
template <int Threads, class Segments>
COHORT_DEVICE neighbouring_rows find_rows(block<Threads> /*group*/, const Segments& /*segments*/, index first,
                                          int count, among /*within*/, unsigned char* /*memory*/) {
  return {first, count};
}

// Each segment notes at its first row how far its rows are shifted, and a scan hands that on to the others. This ends
// with a barrier.
template <int Threads, class Begins, class Ends>
COHORT_DEVICE listed_rows find_rows(block<Threads> group, const segment_bounds<Begins, Ends>& bounds, index first,
                                    int count, among within, unsigned char* memory) {
  constexpr index none = index{1} << 62;
  const auto latest = [](index earlier, index later) { return later == none ? earlier : later; };
  auto* list = reinterpret_cast<index*>(memory);
  for (int row = group.rank(); row < count; row += Threads) list[row] = none;
  group.sync();
  const index* sums = bounds.summed_lengths;
  const auto note = [&](index segment, unsigned row) {
    const item_range range = bounds.range(segment);
    if (range.end > range.begin) list[row] = range.begin - sums[segment];
  };
  if (group.rank() == Threads - 1 && count > 0 && sums[within.first] < first && first < sums[within.first + 1])
    note(within.first, 0);
  visit_offsets(group, sums, {within.first, min_of(within.last, bounds.count)}, first, count, note);
  group.sync();

  // An odd share meets no bank conflicts.
  const int begin = group.rank() * (divide_up(count, Threads) | 1);
  const int end = min_of(begin + (divide_up(count, Threads) | 1), count);
  index shift = none;
  for (int row = begin; row < end; ++row) shift = latest(shift, list[row]);
  shift = exclusive_scan(group, shift, latest, init{index{0}});
  for (int row = begin; row < end; ++row) list[row] = first + row + (shift = latest(shift, list[row]));
  group.sync();
  return {list, count};
}

}  // namespace cohort::detail
