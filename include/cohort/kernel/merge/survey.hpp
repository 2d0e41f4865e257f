// Tells the short segments of a merge sort from the long ones. It marks where the first lie, and lists the tiles of the
// second.
//
// A *window* is as long as a tile, and one starts at each multiple of a shorter step. A segment is *short* if it ends
// within the last window that starts at or before it.
#pragma once

#include <cohort/core/config.hpp>
#include <cohort/group/block.hpp>
#include <cohort/kernel/merge/sort_call.hpp>
#include <cohort/kernel/segments/forms.hpp>
#include <cohort/target/memory.hpp>
#include <cohort/target/signals.hpp>

namespace cohort::detail {

inline constexpr int survey_threads = 256;
inline constexpr int surveyed_per_thread = 4;

// The order of the list varies, but no result depends on it. Only segments that overlap can overfill it, and one that
// does leaves empty tiles.
COHORT_DEVICE void list_tiles(const merge_sort_plan& plan, item_range segment, int tile_items) {
  const index tiles = divide_up(segment.end - segment.begin, index{tile_items});
  const int levels = long_tile::levels_for(tiles);
  const auto first =
      static_cast<index>(target::atomic_add(&plan.counts->tiles, static_cast<unsigned long long>(tiles)));
  const index room = min_of(plan.tiles - first, tiles);
  target::set_bits(&plan.counts->depths, 1ULL << levels);
  for (int i = 0; i < room; ++i) {
    plan.list[first + i] = room == tiles ? long_tile{segment.begin, segment.end, i, levels} : long_tile{};
  }
}

template <class Segments>
__global__ void __launch_bounds__(survey_threads)
    survey_kernel(merge_sort_plan plan, int tile_items, Segments segments) {
  target::assume_flat_block();
  target::let_next_kernel_start();
  const index first =
      (index{target::block_index()} * survey_threads + block<survey_threads>::rank()) * surveyed_per_thread;
  item_range own[surveyed_per_thread]{};
  COHORT_UNROLL
  for (int i = 0; i < surveyed_per_thread; ++i) {
    if (first + i < segments.count) own[i] = segments.range(first + i);
  }
  mark_writer marks{plan.marks};
  COHORT_UNROLL
  for (const item_range segment : own) {
    const index length = segment.end - segment.begin;
    if (length == 0) continue;
    if (length <= tile_items - plan.window_step || segment.begin % plan.window_step + length <= tile_items) {
      marks.add(segment);
    } else {
      list_tiles(plan, segment, tile_items);
    }
  }
  marks.flush();
}

template <class Segments>
struct survey_entry {
  static constexpr auto kernel() { return &survey_kernel<Segments>; }
};

}  // namespace cohort::detail
