// Sorts up to a block's capacity of items on chip, each within its segment.
#pragma once

#include <cohort/core/config.hpp>
#include <cohort/kernel/sort/tile/by_exchanges.hpp>
#include <cohort/kernel/sort/tile/by_merging.hpp>
#include <cohort/kernel/sort/tile/by_ranks.hpp>

namespace cohort::detail {

// items_of(wanted) gives the tile_items, where wanted(i) says whether an item lies in a segment. meanwhile() is called
// when they have left their registers. A barrier must come between two sorts.
template <int N, int Threads, class Call>
COHORT_DEVICE void sort_tile(block<Threads> group, const Call& call, short_range range, const auto& segments,
                             auto items_of, auto meanwhile) {
  held_tile<Threads, N, Call> tile{group, call, range.begin(), range.size()};
  const tile_items<N, Call> loaded = items_of(segments.wanted(tile.own));
  tile.keys = loaded.keys;
  constexpr bool exchanges = Call::is_bare && sizeof(typename Call::key) <= 4;
  if constexpr (!exchanges) tile.note_segments(segments);
  if constexpr (Call::has_values) {
    tile.own.for_padded([&](int i) { tile.values()[tile.own.item(i)] = loaded.values[i]; });
  }

  using sorter = choose<exchanges, exchange_sorter<Threads, N, Call>, rank_sorter<Threads, N, Call>>;
  if (sorter{tile}.sort(segments, meanwhile)) return;
  sort_by_merging(tile);
  meanwhile();
}

}  // namespace cohort::detail
