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

// The size of an entry in the list, for bounds of this size.
COHORT_ANYWHERE constexpr int listed_bytes(size_t offset_bytes) { return offset_bytes <= 4 ? 4 : 8; }

template <class Entry>
struct listed_rows {
  static constexpr bool is_listed = true;
  const Entry* list;
  int count;

  COHORT_DEVICE index operator[](int row) const { return list[row]; }
};

// The `count` rows from `first` on, of the segments laid end to end. They lie in the segments `within`.
template <int Threads, class Segments>
COHORT_DEVICE neighbouring_rows find_rows(block<Threads> /*group*/, const Segments& /*segments*/, index first,
                                          int count, among /*within*/, unsigned char* /*memory*/) {
  return {first, count};
}

// Each segment names its first row, and a scan hands its shift on to the others. This ends with a barrier.
template <int Threads, class Begins, class Ends>
COHORT_DEVICE auto find_rows(block<Threads> group, const segment_bounds<Begins, Ends>& bounds, index first, int count,
                             among within, unsigned char* memory) {
  using Entry = choose<listed_bytes(segment_bounds<Begins, Ends>::offset_bytes) == 4, unsigned, index>;
  constexpr auto unnamed = static_cast<Entry>(-1);
  constexpr index no_shift = index{1} << 62;
  auto* list = reinterpret_cast<Entry*>(memory);
  for (int row = group.rank(); row < count; row += Threads) list[row] = unnamed;
  group.sync();
  const index* sums = bounds.summed_lengths;
  const auto note = [&](index segment, unsigned row) {
    const item_range range = bounds.range(segment);
    if (range.end > range.begin) list[row] = static_cast<Entry>(range.begin + (first + row - sums[segment]));
  };
  if (group.rank() == Threads - 1 && count > 0 && sums[within.first] < first && first < sums[within.first + 1])
    note(within.first, 0);
  visit_offsets(group, sums, {within.first, min_of(within.last, bounds.count)}, first, count, note);
  group.sync();

  // An odd share meets no bank conflicts.
  const int begin = group.rank() * (divide_up(count, Threads) | 1);
  const int end = min_of(begin + (divide_up(count, Threads) | 1), count);
  index shift = no_shift;
  for (int row = begin; row < end; ++row) {
    if (list[row] != unnamed) shift = index{list[row]} - row;
  }
  const auto latest = [](index earlier, index later) { return later == no_shift ? earlier : later; };
  auto next = static_cast<Entry>(exclusive_scan(group, shift, latest, init{index{0}}) + begin);
  for (int row = begin; row < end; ++row, ++next) {
    if (list[row] != unnamed) next = list[row];
    list[row] = next;
  }
  group.sync();
  return listed_rows<Entry>{list, count};
}

}  // namespace cohort::detail
