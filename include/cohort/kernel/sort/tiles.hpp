// The last kernel of a sort by bits. It sorts all that fits on chip: short segments, and the buckets that passes left.
#pragma once

#include <cohort/coop/broadcast.hpp>
#include <cohort/core/config.hpp>
#include <cohort/kernel/sort/call.hpp>
#include <cohort/kernel/sort/tile/segments.hpp>
#include <cohort/kernel/sort/tile/sort.hpp>
#include <cohort/target/grid.hpp>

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

  // The warps' posts, and five bits for each item: its marks, and a wall.
  COHORT_ANYWHERE static constexpr size_t static_bytes(sort_policy policy) {
    return collective_bytes(policy.block_threads, 4) + 44 * (policy.block_threads / target::warp_size) +
           (radix_call<Arrays, Order>::has_segments ? tile_bytes(policy, 5) / 8 + 64 : 0);
  }
};

// A block's tiles. Each lane looks up one of the next 32, so that few turns wait for that. With marks, tiles are mostly
// windows, which need no read, and registers are scarce. So all lanes look up the same one, a turn ahead.
template <int Capacity, class Call>
class own_tiles {
 public:
  COHORT_DEVICE explicit own_tiles(const Call& call) : call_(call) {}

  COHORT_DEVICE bool has_more() const { return next_.size() > 0; }
  COHORT_DEVICE short_range next() const { return next_; }
  COHORT_DEVICE bool next_is_window() const { return number_ < call_.windows; }

  COHORT_DEVICE short_range take() {
    const short_range taken = next_;
    number_ += target::block_count();
    if constexpr (Call::has_marks) {
      next_ = ahead_;
      ahead_ = find_ahead();
    } else {
      turn_ = (turn_ + 1) % warp::size();
      if (turn_ == 0) ahead_ = find_ahead();
      next_ = of_turn();
    }
    return taken;
  }

 private:
  // A window, with all that its segments may reach, or one of the list. Past the last, its size is 0.
  COHORT_DEVICE short_range find(index tile) const {
    if (tile >= call_.windows)
      return tile - call_.windows < listed_ ? call_.work.short_ranges[tile - call_.windows] : short_range{0};
    const index begin = tile * call_.window_items;
    return short_range::of(begin, min_of(call_.items - begin, index{Call::has_marks ? Capacity : call_.window_items}),
                           place::input);
  }

  COHORT_DEVICE short_range find_ahead() const {
    return find(number_ + index{Call::has_marks ? 1 : warp::rank()} * target::block_count());
  }

  COHORT_DEVICE short_range of_turn() const { return broadcast(warp{}, ahead_, turn_); }

  const Call& call_;
  index listed_ = call_.work.counters == nullptr
                      ? 0
                      : min_of(static_cast<index>(call_.work.counters->short_ranges), call_.work.most_short_ranges);
  index number_ = target::block_index();
  int turn_ = 0;
  short_range ahead_ = find_ahead();
  short_range next_ = Call::has_marks ? find(number_) : of_turn();
};

// Without marks a tile's extent is known, so its items wait in registers.
template <int N, int Threads, class Call>
COHORT_DEVICE void sort_known_tiles(block<Threads> group, const Call& call) {
  own_tiles<Threads * N, Call> tiles{call};
  auto loaded = tile_items<N, Call>::load(group, call, tiles.next());
  const auto load_next = [&] { loaded = tile_items<N, Call>::load(group, call, tiles.next()); };
  const auto items_of = [&](auto /*wanted*/) { return loaded; };
  while (tiles.has_more()) {
    [[maybe_unused]] const bool is_window = tiles.next_is_window();
    const short_range tile = tiles.take();
    if constexpr (Call::has_rows) {
      const tile_rows rows{is_window ? static_cast<int>(call.segments.offsets.size) : tile.size()};
      sort_tile<N>(group, call, tile, rows, items_of, load_next);
    } else {
      sort_tile<N>(group, call, tile, whole_tile{tile.size()}, items_of, load_next);
    }
    group.sync();
  }
}

// A window's marks say where its tile lies, so its items wait in the L2 cache.
template <int N, int Window, int Threads, class Call>
COHORT_DEVICE void sort_marked_tiles(block<Threads> group, const Call& call) {
  using Marks = window_marks<Threads, Window, Threads * N>;
  auto& marks = *reinterpret_cast<Marks*>(target::static_shared<sizeof(Marks), 16, Marks>());
  const bool prefetches = group.rank() == Threads - 1;
  for (own_tiles<Threads * N, Call> tiles{call}; tiles.has_more(); group.sync()) {
    const bool is_window = tiles.next_is_window();
    short_range tile = tiles.take();
    if (prefetches && tiles.next_is_window()) {
      const mark_word* ahead = call.work.marks + tiles.next().begin() / 32;
      target::prefetch(ahead, ahead + tiles.next().size() / 32);
    }
    if (is_window) {
      marks.read(group, call.work.marks + tile.begin() / 32, tile.size());
    } else {
      marks.cover(group, tile.size());
    }
    group.sync();
    tile = short_range::of(tile.begin() + marks.begin, marks.size, tile.from());
    // After a window that lies within a long segment, the next is likely to, so it is not prefetched.
    if (tile.size() == 0) continue;
    // Another block may be writing the items that are not this tile's.
    const auto items_of = [&](auto wanted) { return tile_items<N, Call>::load(group, call, tile, wanted); };
    const auto prefetch_next = [&] {
      if (prefetches) call.prefetch(tiles.next());
    };
    sort_tile<N>(group, call, tile, marked_tile<Marks>{marks, is_window}, items_of, prefetch_next);
  }
}

template <class Selector, class Call>
__global__ void __launch_bounds__((threads_of<Selector, Call>), (resident_blocks_of<Selector, Call>))
    tile_sort_kernel(launch_stamp stamp, Call call) {
  constexpr auto policy = policy_of<Selector, Call>;
  constexpr sort_shape shape{policy};
  const auto group = checked_block<Selector, Call>(stamp);
  target::wait_for_previous_kernel();
  if constexpr (Call::has_marks) {
    sort_marked_tiles<policy.items_per_thread, shape.window>(group, call);
  } else {
    sort_known_tiles<policy.items_per_thread>(group, call);
  }
}

template <class Selector, class Call>
struct tile_sort_entry : tuned_entry<Selector, Call> {
  static constexpr auto kernel() { return &tile_sort_kernel<Selector, Call>; }
};

}  // namespace cohort::detail
