// Lets any thread look up the total of any segment that ends within a tile.
#pragma once

#include <cohort/coop/scan.hpp>
#include <cohort/core/config.hpp>
#include <cohort/group/block.hpp>
#include <cohort/group/shared_tile.hpp>
#include <cohort/group/warp.hpp>
#include <cohort/kernel/recipes.hpp>
#include <cohort/target/memory.hpp>

namespace cohort::detail {

// The tile is scanned in two parts that stay apart: each thread's row by itself, and the rows' totals across the
// block. A look-up joins the two. That costs one operation a segment where a full scan would cost one an item.
// For a recipe that sums rows, the row keeps its items, and a look-up sums those that it needs.
template <class Recipe, class Item, int Threads, int N, int X>
class running_totals {
  using A = typename Recipe::template accumulator<Item>;
  using row_tile = shared_tile<choose<Recipe::sums_rows, Item, A>, N>;

 public:
  // `rows` holds a tile of what the rows keep.
  COHORT_DEVICE explicit running_totals(unsigned char* rows)
      : within_row_{rows},
        before_row_{
            reinterpret_cast<A*>(target::static_shared<(Threads + 1) * sizeof(A), alignof(A), running_totals>())} {}

  // The thread's row starts at `position`. After a first tile, a row that has no head goes on from the last tile's end.
  COHORT_DEVICE void scan(Recipe& recipe, const items<Item, N>& x, const flag_bits<N>& heads, index position,
                          bool is_first_tile) const {
    const block<Threads> group;
    A total = scan_row(recipe, x, heads, position);
    if (group.rank() == 0 && !is_first_tile) {
      before_row_[0] = before_row_[Threads];
      if (!heads.any()) total = combine(recipe.op, before_row_[0], total);
    }
    if constexpr (Threads == target::warp_size) group.sync();  // A wider block's scan has barriers of its own.
    before_row_[group.rank() + 1] = inclusive_scan(group, total, recipe.op, restart_at{heads.any()}, accumulate<A>);
    group.sync();
  }

  // The total of the `length` items before `end`, which may reach back past the tile. A placeholder if there are none.
  COHORT_DEVICE A total_before(Recipe& recipe, unsigned end, unsigned length) const {
    const unsigned in_row = end % N;
    const A earlier = before_row_[end / N];
    if (in_row == 0 || length == 0) return earlier;
    const A own = total_in_row(end, length);
    return length > in_row ? combine(recipe.op, earlier, own) : own;
  }

 private:
  // The total from the row's last head on.
  COHORT_DEVICE A scan_row(Recipe& recipe, const items<Item, N>& x, const flag_bits<N>& heads, index position) const {
    const int rank = block<Threads>::rank();
    // No look-up falls within a row that has no head.
    if constexpr (Recipe::sums_rows) {
      if (heads.any()) within_row_.write_row(rank, x);
      return sum_row(x, N - 1 - heads.template places_before_first<true>(), N);
    } else {
      const auto lifted = lift_row<Recipe>(x, position);
      if (!(X & 1) && target::ballot(target::all_lanes, heads.any()) == 0) {
        return reduce(thread{}, lifted, recipe.op, accumulate<A>);
      }
      const auto row = inclusive_scan(thread{}, lifted, recipe.op, restart_at{heads}, accumulate<A>);
      within_row_.write_row(rank, row);
      return row[N - 1];
    }
  }

  COHORT_DEVICE A total_in_row(unsigned end, [[maybe_unused]] unsigned length) const {
    if constexpr (Recipe::sums_rows) {
      const unsigned in_row = end % N;
      return sum_row(within_row_.read_row(static_cast<int>(end / N)),
                     length < in_row ? static_cast<int>(in_row - length) : 0, static_cast<int>(in_row));
    } else {
      return within_row_[static_cast<int>(end - 1)];
    }
  }

  row_tile within_row_;
  A* before_row_;  // for each row and for the end, the total from the last head before it
};

}  // namespace cohort::detail
