// How load and store move a thread's items in accesses of up to 16 bytes.
#pragma once

#include <cohort/core/config.hpp>
#include <cohort/core/items.hpp>
#include <cohort/core/limit.hpp>
#include <cohort/core/math.hpp>
#include <cohort/group/shape.hpp>
#include <cohort/target/barriers.hpp>
#include <cohort/target/memory.hpp>
#include <cohort/target/warp.hpp>

namespace cohort::detail {

// A thread's share of a tile, as the pieces that single accesses move.
//
// Where a thread's run is many pieces long, a warp's access would take a little of many cache lines and sectors. So
// from TradeFrom pieces on, teams of lanes trade pieces by shuffles, and each access covers neighbouring runs whole.
template <class Group, class T, int N, class Layout, int TradeFrom>
class wide_access {
  static constexpr bool is_blocked = is_same<Layout, blocked>;
  static constexpr size_t run_bytes = sizeof(T) * (is_blocked ? N : 1);
  static constexpr size_t width = target::access_width(run_bytes);
  static constexpr int per_run = static_cast<int>(run_bytes / width);
  static constexpr bool has_warps = !spans_blocks<Group> && max_size<Group> >= target::warp_size;
  static constexpr int team = is_blocked && has_warps && per_run >= TradeFrom ? min_of(per_run & -per_run, 8) : 1;
  static constexpr int spacing = target::warp_size / team;  // between the lanes of a team

 public:
  using pieces = target::pieces<items<T, N>, width>;

  template <bool Whole>
  COHORT_DEVICE static bool applies(Group group, const T* first, limit<Whole> tile) {
    if constexpr (width <= alignof(T) && team == 1) {
      return false;
    } else {
      const int rank = team > 1 ? group.rank() | (target::warp_size - 1) : group.rank();
      const bool full_warp = team == 1 || divides_by<Group, target::warp_size>;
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
      const int seat = group.rank() / spacing % team;
      return (group.rank() - seat * spacing) * per_run + seat + (i % team * spacing * per_run + i / team * team);
    } else {
      return position<Layout, N>(group.rank(), group.size(), i / per_run) * per_run + i % per_run;
    }
  }

  // Transposes each square of the team's lanes and as many pieces.
  COHORT_DEVICE static pieces trade(Group group, pieces x) {
    COHORT_UNROLL
    for (int bit = 1; bit < team; bit *= 2) {
      const bool upper = (group.rank() & bit * spacing) != 0;
      COHORT_UNROLL
      for (int i = 0; i < pieces::count; ++i) {
        if ((i & bit) != 0) continue;
        COHORT_UNROLL
        for (int w = 0; w < static_cast<int>(width / 4); ++w) {
          auto& low = x.at[i].part[w];
          auto& high = x.at[i | bit].part[w];
          const auto got = target::shuffle<target::route::across>(target::all_lanes, upper ? low : high, bit * spacing);
          low = upper ? got : low;
          high = upper ? high : got;
        }
      }
    }
    return x;
  }
};

}  // namespace cohort::detail
