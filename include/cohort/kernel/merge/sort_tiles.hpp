// The first step of a merge sort: each block sorts one tile of a long segment.
#pragma once

#include <cohort/core/config.hpp>
#include <cohort/kernel/launch/entry.hpp>
#include <cohort/kernel/merge/keyed_tile.hpp>
#include <cohort/kernel/merge/sort_call.hpp>

namespace cohort::detail {

// Merges the threads' sorted grains, in rounds of pairs of runs. The tile's place 0 has slot `shift`.
//
// crossing(thread) gives the places of the segment that goes on into that thread's grain from the grain before. A
// round merges only the segment that crosses the middle of a pair. If that is short, most threads have nothing to do.
template <bool HasSegments, class Tile, class Crossing>
COHORT_DEVICE void merge_grains(const Tile& tile, typename Tile::grain& own, int shift, int count, Crossing crossing) {
  using Group = typename Tile::group;
  constexpr int n = Tile::n;
  const int first = Group::rank() * n;
  bool has_changed = first < count;
  COHORT_NO_UNROLL
  for (int width = 1; width * n < count; width *= 2) {
    if (has_changed) tile.write(shift + first, own);
    Group::sync();
    const int middle = ((Group::rank() & -2 * width) + width) * n;
    const slot_run segment = middle < count ? crossing(middle / n) : slot_run{};
    const int begin = max_of(segment.first, middle - width * n);
    const int end = min_of(segment.first + segment.count, middle + width * n);
    has_changed = first + n > begin && first < end;
    if (has_changed) {
      tile.template merge<HasSegments>(own, {shift + begin, middle - begin}, {shift + middle, end - middle},
                                       first - begin);
    }
    Group::sync();
  }
}

template <class Selector, class Call>
__global__ void __launch_bounds__((threads_of<Selector, Call>), (resident_blocks_of<Selector, Call>))
    sort_tiles_kernel(launch_stamp stamp, Call call) {
  using Tile = keyed_tile<Selector, Call>;
  const auto group = checked_block<Selector, Call>(stamp);
  const Tile tile{call};
  take_turn();
  call.for_tiles_with(group, 0, [&](index number) {
    const long_tile where = call.tile(number);
    const index first = where.begin + index{where.number} * Tile::capacity;
    const auto count = static_cast<int>(min_of(where.end - first, index{Tile::capacity}));
    const int shift = slot_for<Call::period>(first);

    const slot_run share = tile.share_of(count);
    const target::bulk_loads loads;
    tile.fetch(loads, place::input, first + share.first, {shift + share.first, share.count});
    loads.wait();

    const int held = count - group.rank() * Tile::n;
    auto own = tile.read(shift + group.rank() * Tile::n);
    if (share.count == warp::size() * Tile::n) {
      tile.sort(own, [](int /*i*/) { return true; });
    } else if (held > 0) {
      tile.sort(own, [&](int i) { return i < held; });
    }
    merge_grains<false>(tile, own, shift, count, [&](int /*thread*/) { return slot_run{0, count}; });
    tile.store(own, call.passes_left(where), first, count);
  });
}

template <class Selector, class Call>
struct sort_tiles_entry : tuned_entry<Selector, Call> {
  static constexpr auto kernel() { return &sort_tiles_kernel<Selector, Call>; }
};

}  // namespace cohort::detail
