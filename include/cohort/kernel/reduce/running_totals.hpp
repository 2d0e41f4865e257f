// Lets any thread look up the total of any segment that ends within a tile.
#pragma once

#include <cohort/coop/detail/flag_bits.hpp>
#include <cohort/coop/detail/scan_ranks.hpp>
#include <cohort/coop/scan.hpp>
#include <cohort/core/config.hpp>
#include <cohort/group/block.hpp>
#include <cohort/group/shared_tile.hpp>
#include <cohort/group/warp.hpp>
#include <cohort/kernel/recipes/grains.hpp>
#include <cohort/kernel/recipes/long_total.hpp>
#include <cohort/target/memory.hpp>

namespace cohort::detail {

template <class Recipe, class Item>
using kept_in_grain = choose<Recipe::sums_grains, Item, typename Recipe::template accumulator<Item>>;

// The tile is scanned in parts that stay apart: each thread's grain by itself, and each warp's grains' totals. A
// look-up joins the parts that its segment reaches. That costs about one operation a segment where a full scan would
// cost one an item, and it takes one barrier. For a recipe that sums grains, a grain keeps its items, and a look-up
// sums those that it needs.
template <class Recipe, class Item, class A, int Threads, int N>
class running_totals {
  using Kept = kept_in_grain<Recipe, Item>;
  using grain_tile = shared_tile<Kept, N>;
  static constexpr int warps = Threads / target::warp_size;

 public:
  struct across_grains {
    // For each grain, the total from the last head before it, or from the start of the earlier grain's warp. For the
    // first grain it is what the earlier tiles carry in.
    A before_grain[Threads + 1];
    bool warp_has_head[warps];
  };

  static constexpr int tile_items = Threads * N;
  static constexpr bool may_round = false;  // see exact_totals.hpp

  // `grains` holds a tile of what the grains keep.
  COHORT_DEVICE explicit running_totals(unsigned char* grains, across_grains& shared = own_memory())
      : within_grain_{grains}, shared_{shared} {}

  COHORT_DEVICE static across_grains& own_memory() {
    return *reinterpret_cast<across_grains*>(
        target::static_shared<sizeof(across_grains), alignof(across_grains), running_totals>());
  }

  // The thread's grain starts at `position`. The first tile has a head.
  COHORT_DEVICE void scan(Recipe& recipe, const items<Item, N>& x, const flag_bits<N>& heads, index position,
                          bool /*is_worth_a_try*/) {
    const block<Threads> group;
    post(recipe, x, heads, position, true);
    if (group.rank() == Threads - 1) shared_.before_grain[0] = *carry_.get();
    group.sync();
    if (group.rank() == Threads - 1) carry_on(recipe);
  }

  // After this and a barrier, look-ups work that stay within the tile.
  COHORT_DEVICE void post(Recipe& recipe, const items<Item, N>& x, const flag_bits<N>& heads, index position,
                          bool writes_grain) {
    const block<Threads> group;
    const int lane = warp::rank();
    const unsigned lanes_with_heads = target::ballot(target::all_lanes, heads.any());
    A total = scan_grain(recipe, x, heads, position, lanes_with_heads != 0, writes_grain);
    if (lanes_with_heads == 0) {
      // Look-ups pass over this warp whole.
      total = reduce(warp{}, total, recipe.op, accumulate<A>);
    } else {
      total =
          scan_to_head<false>(lanes_of(warp{}), total, lanes_with_heads, recipe.op, limit<true>{warp::size()}).value;
    }
    shared_.before_grain[group.rank() + 1] = total;
    if (lane == 0) shared_.warp_has_head[group.rank() / target::warp_size] = lanes_with_heads != 0;
  }

  // The total of the `length` items before `end`, which may reach back past the tile. A placeholder if there are none.
  COHORT_DEVICE A total_before(Recipe& recipe, unsigned end, unsigned length) const {
    const unsigned in_grain = end % N;
    auto grain = static_cast<int>(end / N);
    A total = shared_.before_grain[grain];
    if (in_grain != 0 && length != 0) {
      const A own = total_in_grain(end, length);
      total = length > in_grain ? combine(recipe.op, total, own) : own;
    }
    COHORT_NO_UNROLL
    for (grain = (grain - 1) & -target::warp_size; grain >= 0 && length > end - grain * N; grain -= target::warp_size) {
      total = combine(recipe.op, shared_.before_grain[grain], total);
    }
    return total;
  }

 protected:
  using carry = long_total<A, decltype(Recipe::op)>;
  carry carry_{optional<A>{blank<A>()}};  // in the last thread

 private:
  // The total from the grain's last head on. No look-up falls within a grain that has none.
  COHORT_DEVICE A scan_grain(Recipe& recipe, const items<Item, N>& x, const flag_bits<N>& heads, index position,
                             [[maybe_unused]] bool warp_has_head, [[maybe_unused]] bool writes_grain) const {
    const int rank = block<Threads>::rank();
    if constexpr (Recipe::sums_grains) {
      if (writes_grain && heads.any()) within_grain_.write_grain(rank, x);
      return Recipe::sum_grain(x, N - 1 - heads.template places_before_first<true>(), N);
    } else {
      const auto lifted = lift_grain<Recipe>(x, position);
      if (!warp_has_head) return convert<A>(reduce(thread{}, lifted, recipe.op, accumulate<Kept>));
      const auto grain = inclusive_scan(thread{}, lifted, recipe.op, restart_at{heads}, accumulate<Kept>);
      if (heads.any()) within_grain_.write_grain(rank, grain);
      return convert<A>(grain[N - 1]);
    }
  }

  COHORT_DEVICE A total_in_grain(unsigned end, [[maybe_unused]] unsigned length) const {
    if constexpr (Recipe::sums_grains) {
      const unsigned in_grain = end % N;
      return Recipe::sum_grain(within_grain_.read_grain(static_cast<int>(end / N)),
                               length < in_grain ? static_cast<int>(in_grain - length) : 0, static_cast<int>(in_grain));
    } else {
      return convert<A, Kept>(within_grain_[static_cast<int>(end - 1)]);
    }
  }

  COHORT_DEVICE void carry_on(Recipe& recipe) {
    A total = shared_.before_grain[Threads];
    bool reaches = !shared_.warp_has_head[warps - 1];
    COHORT_UNROLL
    for (int earlier = warps - 2; earlier >= 0; --earlier) {
      const A part = shared_.before_grain[(earlier + 1) * target::warp_size];
      if (reaches) total = combine(recipe.op, part, total);
      reaches &= !shared_.warp_has_head[earlier];
    }
    if (reaches) {
      carry_.add(recipe.op, optional<A>{total});
    } else {
      carry_ = carry{optional<A>{total}};
    }
  }

  grain_tile within_grain_;
  across_grains& shared_;
};

}  // namespace cohort::detail
