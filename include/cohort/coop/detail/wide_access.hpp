// How load and store move a thread's items in accesses of up to 16 bytes, where those are aligned and all valid.
#pragma once

#include <cohort/coop/detail/piece_trade.hpp>
#include <cohort/core/config.hpp>
#include <cohort/core/items.hpp>
#include <cohort/core/limit.hpp>
#include <cohort/group/shape.hpp>
#include <cohort/target/barriers.hpp>
#include <cohort/target/memory.hpp>
#include <cohort/target/warp.hpp>

namespace cohort::detail {

// A thread's share of a tile, as the pieces that single accesses move.
//
// Where a thread's run is many pieces long, a warp's access would take a little of many cache lines and sectors. So
// from TradeFrom pieces on, lanes trade them.
template <class Group, class T, int N, class Layout, int TradeFrom>
class wide_access {
  static constexpr bool is_blocked = is_same<Layout, blocked>;
  static constexpr size_t run_bytes = sizeof(T) * (is_blocked ? N : 1);
  static constexpr size_t width = target::access_width(run_bytes);
  static constexpr int per_run = static_cast<int>(run_bytes / width);
  static constexpr bool has_warps = !spans_blocks<Group> && max_size<Group> >= target::warp_size;

 public:
  using pieces = target::pieces<items<T, N>, width>;

  static constexpr bool trades = is_blocked && has_warps && per_run >= TradeFrom;

  // Whether a pointer that is aligned for T may still lie within a piece of blocked items.
  static constexpr bool may_straddle = is_blocked && width > alignof(T);

  // The lanes of a warp get the same answer, so that none waits for memory twice.
  template <bool Whole>
  COHORT_DEVICE static bool applies(Group group, const T* first, limit<Whole> tile) {
    if constexpr (width <= alignof(T) && !trades) {
      return false;
    } else {
      const int last_lane = group.rank() | (target::warp_size - 1);
      const int rank = trades                               ? last_lane
                       : is_blocked && !spans_blocks<Group> ? min_of(last_lane, group.size() - 1)
                                                            : group.rank();
      const bool all_inside = Whole && (!trades || divides_by<Group, target::warp_size>);
      const bool inside = all_inside || position<Layout, N>(rank, group.size(), N - 1) < tile.count;
      return inside & target::is_aligned(first, width);
    }
  }

  COHORT_DEVICE static pieces read(Group group, const T* first) {
    pieces x;
    sync_traders();
    COHORT_UNROLL
    for (int i = 0; i < pieces::count; ++i) {
      x.at[i] = target::read_piece<width>(reinterpret_cast<const target::piece<width>*>(first) + place(group, i));
    }
    sync_traders();
    return trade::to_runs(group.rank(), x);
  }

  COHORT_DEVICE static void write(Group group, T* first, const pieces& own) {
    const pieces x = trade::to_accesses(group.rank(), own);
    sync_traders();
    COHORT_UNROLL
    for (int i = 0; i < pieces::count; ++i) {
      target::write_piece(reinterpret_cast<target::piece<width>*>(first) + place(group, i), x.at[i]);
    }
    sync_traders();
  }

 private:
  using trade = piece_trade<pieces, trades>;

  // To the caller, each thread accesses its own items, in order with its other accesses to them.
  COHORT_DEVICE static void sync_traders() {
    if constexpr (trades) target::sync_lanes(target::all_lanes);
  }

  // The piece of the tile that the thread's i-th access moves.
  COHORT_DEVICE static int place(Group group, int i) {
    if constexpr (is_blocked) {
      return trade::place(group.rank(), i);
    } else {
      return position<Layout, N>(group.rank(), group.size(), i / per_run) * per_run + i % per_run;
    }
  }
};

}  // namespace cohort::detail
