// The last kernel of a sort by bits. It sorts all that fits on chip: short segments, and the buckets that passes left.
#pragma once

#include <cohort/core/config.hpp>
#include <cohort/kernel/sort/call.hpp>
#include <cohort/kernel/sort/tile_sort.hpp>

namespace cohort::detail {

template <class Arrays, class Order>
struct tile_sort_call : radix_call<Arrays, Order> {
  // The input is cut into windows, which come before the list of short ranges. There are none if passes took it all.
  index windows;
  int window_items;

  COHORT_ANYWHERE static constexpr size_t shared_bytes(sort_policy policy) {
    return tile_sort_values_at(policy.block_threads, policy.items_per_thread, Arrays::keys_type::item_bytes) +
           tile_bytes(policy, Arrays::values_type::item_bytes);
  }

  COHORT_ANYWHERE static constexpr size_t static_bytes(sort_policy policy) {
    return collective_bytes(policy.block_threads, 4) + tile_bytes(policy, 1) / 2;
  }
};

// The segments of a tile: one for all items, or else those that `marks` has.
template <class Marks = absent>
struct whole_or_marked {
  int size;
  const Marks* marks = nullptr;

  COHORT_DEVICE bool has_gaps() const { return is_given<Marks> && marks != nullptr; }
  COHORT_DEVICE tile_segment operator()([[maybe_unused]] int item) const {
    if constexpr (is_given<Marks>) {
      if (has_gaps()) return (*marks)(item);
    }
    return {0, size};
  }
};

// The segments of a tile that holds whole rows of one size.
class tile_rows {
 public:
  COHORT_DEVICE explicit tile_rows(int size) : size_(size), reciprocal_((1U << 31) / static_cast<unsigned>(size) + 1) {}

  COHORT_DEVICE static bool has_gaps() { return false; }
  COHORT_DEVICE tile_segment operator()(int item) const {
    return {static_cast<int>(target::high_product(2 * static_cast<unsigned>(item), reciprocal_)) * size_, size_};
  }

 private:
  int size_;
  unsigned reciprocal_;
};

// A window, with all that its segments may reach, or one of the list. Past the last, its size is 0.
template <int Capacity, class Call>
COHORT_DEVICE short_range find_tile(const Call& call, index tile, index listed) {
  if (tile >= call.windows)
    return tile - call.windows < listed ? call.work.short_ranges[tile - call.windows] : short_range{0};
  const index begin = tile * call.window_items;
  return short_range::of(begin, min_of(call.items - begin, index{Call::has_marks ? Capacity : call.window_items}),
                         place::input);
}

template <class Selector, class Call>
__global__ void __launch_bounds__((threads_of<Selector, Call>), (resident_blocks_of<Selector, Call>))
    tile_sort_kernel(launch_stamp stamp, Call call) {
  constexpr auto policy = policy_of<Selector, Call>;
  constexpr sort_shape shape{policy};
  using sorter = tile_sorter<policy.block_threads, policy.items_per_thread, Call>;
  const auto group = checked_block<Selector, Call>(stamp);
  const sort_counters* counters = call.work.counters;
  const index listed =
      counters == nullptr ? 0 : min_of(static_cast<index>(counters->short_ranges), call.work.most_short_ranges);

  // A tile is prefetched one turn before its own, and so is looked up two before.
  const index blocks = target::block_count();
  short_range next = find_tile<shape.capacity>(call, target::block_index(), listed);
  short_range after_next = find_tile<shape.capacity>(call, target::block_index() + blocks, listed);
  for (index number = target::block_index(); next.size() > 0; number += blocks) {
    short_range tile = next;
    next = after_next;
    after_next = find_tile<shape.capacity>(call, number + 2 * blocks, listed);
    const bool is_window = number < call.windows;
    const bool prefetches = group.rank() == group.size() - 1;

    if constexpr (Call::has_marks) {
      using Marks = window_marks<shape.window, shape.capacity>;
      auto& marks = *reinterpret_cast<Marks*>(target::static_shared<sizeof(Marks), 16, Marks>());
      if (prefetches && number + blocks < call.windows) {
        const mark_word* ahead = call.work.marks + next.begin() / 32;
        target::prefetch(ahead, ahead + next.size() / 32);
      }
      if (is_window) {
        if (group.rank() < target::warp_size) marks.read(warp{}, call.work.marks + tile.begin() / 32, tile.size());
        group.sync();
        tile = short_range::of(tile.begin() + marks.begin, marks.size, place::input);
      }
      // After a window that lies within a long segment, the next is likely to.
      if (tile.size() > 0) {
        if (prefetches) call.prefetch(next);
        sorter{group, call, tile}.sort(whole_or_marked<Marks>{tile.size(), is_window ? &marks : nullptr});
      }
    } else {
      if (prefetches) call.prefetch(next);
      if constexpr (Call::has_rows) {
        sorter{group, call, tile}.sort(
            tile_rows{is_window ? static_cast<int>(call.segments.offsets.size) : tile.size()});
      } else {
        sorter{group, call, tile}.sort(whole_or_marked<>{tile.size()});
      }
    }
    group.sync();
  }
}

template <class Selector, class Call>
struct tile_sort_entry : tuned_entry<Selector, Call> {
  static constexpr auto kernel() { return &tile_sort_kernel<Selector, Call>; }
};

}  // namespace cohort::detail
