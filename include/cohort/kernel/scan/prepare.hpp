// What the tiles of a scan share, and the small kernel that prepares it.
#pragma once

#include <cohort/coop/partition_point.hpp>
#include <cohort/core/config.hpp>
#include <cohort/group/block.hpp>
#include <cohort/group/warp.hpp>
#include <cohort/kernel/segments/forms.hpp>
#include <cohort/target/grid.hpp>
#include <cohort/target/signals.hpp>

namespace cohort::detail {

struct scan_state {
  int tiles = 1;                     // in each column
  target::signal* chains = nullptr;  // one for each column, if it has several tiles
  index chain_words = 0;             // of each
  index* first_offsets = nullptr;    // for each tile and for the end, the first offset that may give it a head
};

inline constexpr int prepare_threads = 256;

// Clears the chains. With segments, a warp also finds each tile's offsets.
template <bool Reverse, class Segments>
__global__ void __launch_bounds__(prepare_threads)
    prepare_scan_kernel(scan_state state, index words, Segments segments, int tile_items) {
  target::assume_flat_block();
  target::let_next_kernel_start();
  const index rank = index{target::block_index()} * prepare_threads + block<prepare_threads>::rank();
  if (rank < words) state.chains[rank] = 0;
  if constexpr (is_given<Segments>) {
    const index tile = rank / target::warp_size;
    if (tile > state.tiles) return;
    // In a reverse scan, an offset gives a head to the item before it.
    const index start = tile * tile_items + (Reverse ? 1 : 0);
    const index first = partition_point(warp{}, 0, segments.count + 1, [&](index i) { return segments[i] < start; });
    if (warp::rank() == 0) state.first_offsets[tile] = first;
  }
}

template <bool Reverse, class Segments>
struct prepare_scan_entry {
  static constexpr auto kernel() { return &prepare_scan_kernel<Reverse, Segments>; }
};

}  // namespace cohort::detail
