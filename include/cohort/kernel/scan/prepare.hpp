// The small kernel that prepares a scan over offsets.
#pragma once

#include <cohort/coop/partition_point.hpp>
#include <cohort/core/config.hpp>
#include <cohort/group/block.hpp>
#include <cohort/group/warp.hpp>
#include <cohort/kernel/grid/chained_tiles.hpp>
#include <cohort/kernel/segments/forms.hpp>
#include <cohort/target/grid.hpp>

namespace cohort::detail {

// Clears the chain. For each tile, and for the end, a warp finds the first offset that may give it a head.
template <bool Reverse, class Segments>
__global__ void __launch_bounds__(clearing_threads)
    prepare_scan_kernel(tile_chain chain, Segments segments, index tiles, int tile_items, index* first_offsets) {
  target::assume_flat_block();
  target::let_next_kernel_start();
  const index rank = index{target::block_index()} * clearing_threads + block<clearing_threads>::rank();
  if (rank < chain.word_count) chain.words[rank] = 0;
  const index tile = rank / target::warp_size;
  if (tile > tiles) return;
  // In a reverse scan, an offset gives a head to the item before it.
  const index start = tile * tile_items + (Reverse ? 1 : 0);
  const index first = partition_point(warp{}, 0, segments.count + 1, [&](index i) { return segments[i] < start; });
  if (warp::rank() == 0) first_offsets[tile] = first;
}

template <bool Reverse, class Segments>
struct prepare_scan_entry {
  static constexpr auto kernel() { return &prepare_scan_kernel<Reverse, Segments>; }
};

}  // namespace cohort::detail
