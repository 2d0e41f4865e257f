// What the kernels of a merge sort share: the tiles of the segments, and the place where each segment's items are.
//
// A *long* segment is sorted as an array of its own. It is cut into tiles from its first item on, blocks sort those,
// and each pass then merges groups of runs. A sort without segments has one long segment. For the others see
// windows.hpp.
#pragma once

#include <cohort/core/config.hpp>
#include <cohort/core/math.hpp>
#include <cohort/kernel/launch/entry.hpp>
#include <cohort/kernel/merge/slots.hpp>
#include <cohort/kernel/segments/forms.hpp>
#include <cohort/kernel/segments/marks.hpp>
#include <cohort/kernel/sort/route.hpp>
#include <cohort/target/arithmetic.hpp>
#include <cohort/target/grid.hpp>
#include <cohort/tuning/merge.hpp>

namespace cohort::detail {

// A pass pads each pair of runs to whole grains, so a tile leaves a thread spare for every pair but one.
COHORT_ANYWHERE constexpr int sort_tile_items(merge_sort_policy policy) {
  const int most = (policy.block_threads - ((1 << (policy.levels_per_pass - 1)) - 1)) * policy.items_per_thread;
  return most < 1024 ? most : most / 32 * 32;
}

struct long_tile {
  index begin, end;  // of its segment
  int number;        // within its segment
  int levels;        // that merging its segment's tiles takes

  COHORT_DEVICE static int levels_for(index tiles) { return tiles > 1 ? 64 - target::leading_zeros(tiles - 1) : 0; }
};

// What a survey of the segments has found.
struct long_counts {
  unsigned long long tiles;
  unsigned long long depths;  // Bit k is set if a segment takes k levels.
};

struct merge_sort_plan {
  index tiles = 0;       // of long segments, or the most that there can be
  index tiles_each = 0;  // if all segments have one size
  int levels = 0;        // that the longest segment can take
  int levels_per_pass = 1;
  int passes_left = 0;    // of the longest segment, once this step is done
  int levels_done = 0;    // before this pass
  index* cuts = nullptr;  // of each tile in each run of its group; null if tiles find their own
  long_tile* list = nullptr;
  long_counts* counts = nullptr;
  mark_word* marks = nullptr;  // of the short segments; null if the one block makes its own
  int window_step = 0;
};

template <class Arrays, class Before>
struct merge_sort_call : Arrays {
  using default_selector = default_selector_for<merge_sort_policy>;
  using key = typename Arrays::keys_type::item;
  using value = typename Arrays::values_type::item;
  static constexpr int key_size = Arrays::keys_type::item_bytes;
  static constexpr int value_size = Arrays::values_type::item_bytes;
  static constexpr bool has_segments = is_given<typename Arrays::segments_type>;
  static constexpr bool has_list = has_segments && !is_same<typename Arrays::segments_type, segment_list<multiples>>;

  // Keys and values have the same slots.
  static constexpr int period = max_of(slot_period(key_size), key_size <= 64 ? slot_period(value_size) : 1);

  merge_sort_plan plan;
  Before before;

  // Each run may start up to a period late, and the last grain may read a grain past them.
  COHORT_ANYWHERE static constexpr size_t room(merge_sort_policy policy, int item_bytes) {
    const int padding = (period << policy.levels_per_pass) + policy.items_per_thread;
    return shared_step(tile_bytes(policy, item_bytes) + static_cast<size_t>(padding * item_bytes));
  }
  COHORT_ANYWHERE static constexpr size_t shared_bytes(merge_sort_policy policy) {
    return room(policy, key_size) + room(policy, value_size);
  }
  COHORT_ANYWHERE static constexpr size_t static_bytes(merge_sort_policy policy) {
    return 2048 + (has_segments ? 12 * static_cast<size_t>(policy.block_threads) : 0);
  }

  // The tiles to visit for work that only segments of at least so many levels have.
  COHORT_DEVICE index tiles_with(int levels) const {
    if constexpr (has_list) {
      const long_counts found = *plan.counts;
      return found.depths >> levels == 0 ? 0 : min_of(static_cast<index>(found.tiles), plan.tiles);
    } else {
      return plan.tiles;
    }
  }

  COHORT_DEVICE long_tile tile(index number) const {
    if constexpr (has_list) {
      return plan.list[number];
    } else if constexpr (has_segments) {
      const index size = this->segments.offsets.size;
      const index segment = static_cast<unsigned>(number) / static_cast<unsigned>(plan.tiles_each);
      return {segment * size, (segment + 1) * size, static_cast<int>(number - segment * plan.tiles_each), plan.levels};
    } else {
      return {0, this->items, static_cast<int>(number), plan.levels};
    }
  }

  // Calls f(number) for each tile of this block. Only a list's length is unknown to the host, and so needs a loop.
  template <class Group, class F>
  COHORT_DEVICE void for_tiles_with(Group group, int levels, F f) const {
    if constexpr (has_list) {
      const index count = tiles_with(levels);
      for (index number = target::block_index(); number < count; number += target::block_count()) {
        f(number);
        group.sync();
      }
    } else {
      f(index{target::block_index()});
    }
  }

  // How many passes a tile's segment takes once this step is done, or less than 0 if it has no part in the step.
  COHORT_DEVICE int passes_left(const long_tile& tile) const {
    if constexpr (has_list) {
      return plan.passes_left - divide_up(plan.levels, plan.levels_per_pass) +
             divide_up(tile.levels, plan.levels_per_pass);
    } else {
      return plan.passes_left;
    }
  }
};

// The last pass reads the spare, so that it can write to an output that is the home.
COHORT_DEVICE place place_before(int passes_left) { return passes_left % 2 == 1 ? place::spare : place::home; }

// Calls f with an iterator to where a route's items from `first` on go, if so many passes are left after this step.
template <class Item, class In, class Out, class F>
COHORT_DEVICE void write_route(const route<Item, In, Out>& way, int passes_left, index first, F f) {
  if constexpr (is_same<Out, Item*>) {
    f((passes_left == 0 ? way.out : way.memory(place_before(passes_left))) + first);
  } else if (passes_left > 0) {
    f(way.memory(place_before(passes_left)) + first);
  } else if constexpr (is_given<Out>) {
    f(way.out + first);
  }
}

// A kernel that may have been launched to overlap the one before it calls this first.
COHORT_DEVICE void take_turn() {
  target::wait_for_previous_kernel();
  target::let_next_kernel_start();
}

}  // namespace cohort::detail
