// How load and store move a thread's items in accesses of up to 16 bytes.
#pragma once

#include <cohort/core/config.hpp>
#include <cohort/core/items.hpp>
#include <cohort/core/limit.hpp>
#include <cohort/core/math.hpp>
#include <cohort/group/shape.hpp>
#include <cohort/target/memory.hpp>
#include <cohort/target/warp.hpp>

#ifndef COHORT_X_LOAD
#define COHORT_X_LOAD 1
#define COHORT_X_STORE 2
#endif
#ifndef COHORT_X_STRIDE
#define COHORT_X_STRIDE 1
#endif

namespace cohort::detail {

// A thread's share of a tile, as the pieces that single accesses move.
//
// Where a thread's run is longer than a piece, the accesses of a warp would each touch half of many 32-byte sectors.
// So teams of neighbouring lanes trade pieces, and access neighbouring pieces together.
template <class Group, class T, int N, class Layout, int MostLanes>
class wide_access {
  static constexpr bool is_blocked = is_same<Layout, blocked>;
  static constexpr size_t run_bytes = sizeof(T) * (is_blocked ? N : 1);
  static constexpr size_t width = target::access_width(run_bytes);
  static constexpr int per_run = static_cast<int>(run_bytes / width);
  static constexpr bool has_warps = !spans_blocks<Group> && max_size<Group> >= target::warp_size;
  static constexpr int team = is_blocked && has_warps ? lesser(per_run & -per_run, MostLanes) : 1;
  static constexpr int S = COHORT_X_STRIDE;

 public:
  using pieces = target::pieces<items<T, N>, width>;

  template <bool Whole>
  COHORT_DEVICE static bool applies(Group group, const T* first, limit<Whole> tile) {
    if constexpr (width <= alignof(T) && team == 1) {
      return false;
    } else {
      const int rank = team > 1 ? group.rank() | (target::warp_size - 1) : group.rank();
      const bool full_warp = team == 1 || (has_fixed_size<Group> && max_size<Group> % target::warp_size == 0);
      const bool inside = (Whole && full_warp) || position<Layout, N>(rank, group.size(), N - 1) < tile.count;
      return inside & target::is_aligned(first, width);
    }
  }

  COHORT_DEVICE static pieces read(Group group, const T* first) {
    pieces x;
    sync_team();
    COHORT_UNROLL
    for (int i = 0; i < pieces::count; ++i) {
      x.at[i] = target::read_piece<width>(reinterpret_cast<const target::piece<width>*>(first) + place(group, i));
    }
    sync_team();
    return trade(group, x);
  }

  COHORT_DEVICE static void write(Group group, T* first, const pieces& own) {
    const pieces x = trade(group, own);
    sync_team();
    COHORT_UNROLL
    for (int i = 0; i < pieces::count; ++i) {
      target::write_piece(reinterpret_cast<target::piece<width>*>(first) + place(group, i), x.at[i]);
    }
    sync_team();
  }

 private:
  // To the caller, each thread accesses its own items, in order with its other accesses to them.
  COHORT_DEVICE static void sync_team() {
    if constexpr (team > 1) target::sync_lanes(target::all_lanes);
  }

  // The piece of the tile that the thread's i-th access moves.
  COHORT_DEVICE static int place(Group group, int i) {
    if constexpr (is_blocked) {
      const int seat = group.rank() / S % team;
      return (group.rank() - seat * S) * per_run + seat + (i % team * S * per_run + i / team * team);
    } else {
      return (i / per_run * group.size() + group.rank()) * per_run + i % per_run;
    }
  }

  // Transposes each square of the team's lanes and as many pieces.
  COHORT_DEVICE static pieces trade(Group group, pieces x) {
    COHORT_UNROLL
    for (int bit = 1; bit < team; bit *= 2) {
      const bool upper = (group.rank() & bit * S) != 0;
      COHORT_UNROLL
      for (int i = 0; i < pieces::count; ++i) {
        if ((i & bit) != 0) continue;
        COHORT_UNROLL
        for (int w = 0; w < static_cast<int>(width / 4); ++w) {
          auto& low = x.at[i].part[w];
          auto& high = x.at[i | bit].part[w];
          const auto got = target::shuffle<target::route::across>(target::all_lanes, upper ? low : high, bit * S);
          low = upper ? got : low;
          high = upper ? high : got;
        }
      }
    }
    return x;
  }
};

// Which of a thread's items are within `tile`, as a limit on the offsets of their positions from its first.
template <class Layout, int N, class Group, bool Whole>
COHORT_DEVICE limit<Whole> from_own_first(Group group, limit<Whole> tile) {
  return {tile.count - position<Layout, N>(group.rank(), group.size(), 0)};
}

}  // namespace cohort::detail
