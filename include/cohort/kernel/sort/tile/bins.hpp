// Keys are counted into bins, about one for each, in any order. That brings each near its place.
#pragma once

#include <cohort/coop/scan.hpp>
#include <cohort/core/config.hpp>
#include <cohort/group/warp_posts.hpp>
#include <cohort/kernel/sort/tile/bin_map.hpp>
#include <cohort/kernel/sort/tile/held.hpp>

namespace cohort::detail {

template <int Threads, int N, class Call>
COHORT_DEVICE void clear_bins(const held_tile<Threads, N, Call>& tile) {
  COHORT_UNROLL
  for (int at = 0; at < N; at += 4) {
    if (at + 4 <= N || 4 * tile.group.rank() < (N - at) * Threads)
      target::write_wide(tile.bins() + at * Threads + 4 * tile.group.rank(), words<16>{});
  }
}

// Clears the bins, and gives the range of the keys in segments. It has a barrier.
template <int Threads, int N, class Call>
COHORT_DEVICE auto prepare_bins(const held_tile<Threads, N, Call>& tile, bool has_gaps) {
  using Range = ordinal_range<wrapping<typename Call::key>>;
  clear_bins(tile);
  Range seen;
  if (!has_gaps && tile.own.warp_holds_all()) {
    tile.own.for_padded([&](int i) { seen.include(tile.call.order(tile.keys[i])); });
  } else {
    tile.own.for_padded([&](int i) { seen.include_if(tile.lies_in_segment(i), tile.call.order(tile.keys[i])); });
  }
  const warp_posts<Threads, Range, Range> posts{tile.group, seen.across(warp{})};
  tile.group.sync();
  return posts.read().across(warp{});
}

// Counts each item into the bin that it has noted, and notes its slot there. It ends with a barrier.
template <int Threads, int N, class Call>
COHORT_DEVICE void take_tickets(held_tile<Threads, N, Call>& tile) {
  tile.own.for_padded([&](int i) {
    const unsigned bin = Call::has_marks ? tile.ticket_of(i).bin() : tile.notes[i];
    tile.notes[i] = halves::of(tile.notes[i], target::atomic_add(tile.bins() + bin, 1U));
  });
  tile.group.sync();
}

// Notes each item's ticket in place of its segment. It ends with a barrier.
template <int Threads, int N, class Call, class Ordinal>
COHORT_DEVICE void count_into_bins(held_tile<Threads, N, Call>& tile, ordinal_range<Ordinal> ordinals) {
  bin_map<typename Call::key, decltype(Call::order)>{tile.call.order, ordinals}.apply([&](auto bin_within) {
    tile.own.for_padded([&](int i) {
      const tile_stretch segment = tile.segment(i);
      const unsigned bin =
          segment.begin() + bin_within(tile.keys[i], tile.own.item(i) - segment.begin(), segment.size());
      tile.notes[i] = bin + (Call::has_marks && segment.size() == 0 ? no_item : 0);
    });
  });
  if (!Call::has_segments && !tile.own.warp_holds_all())
    tile.own.for_padded([&](int i) { tile.notes[i] = tile.own.holds(i) ? tile.notes[i] : tile.own.item(i); });
  take_tickets(tile);
}

// The N neighbouring bins that a thread sums.
template <int N>
class own_bins {
 public:
  COHORT_DEVICE explicit own_bins(const auto& tile) : bins_(tile.bins() + tile.group.rank() * N) {
    COHORT_UNROLL
    for (int i = 0; i < N; ++i) counts_[i] = bins_[i];
  }

  COHORT_DEVICE unsigned fold(auto f) const {
    unsigned all = 0;
    for (const unsigned count : counts_) all = f(all, count);
    return all;
  }

  // Replaces each count by f(begin, count). Many counts are read again, as they would not stay in registers.
  COHORT_DEVICE void lay_out(unsigned begin, auto f) const {
    COHORT_UNROLL
    for (int i = 0; i < N; ++i) {
      const unsigned count = N > 12 ? bins_[i] : counts_[i];
      bins_[i] = f(begin, count);
      begin += count;
    }
  }

 private:
  unsigned* bins_;
  items<unsigned, N> counts_;
};

template <int Threads, int N, class Call>
COHORT_DEVICE bool holds_lookalike(const held_tile<Threads, N, Call>& tile) {
  bool found = false;
  tile.own.for_padded([&](int i) { found |= has_lookalike(tile.keys[i]); });
  return found;
}

}  // namespace cohort::detail
