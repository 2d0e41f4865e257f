// Folds a thread's grain by any recipe.
#pragma once

#include <cohort/coop/detail/fold.hpp>
#include <cohort/core/config.hpp>
#include <cohort/core/items.hpp>
#include <cohort/core/limit.hpp>
#include <cohort/core/operators.hpp>

namespace cohort::detail {

template <class Recipe, class Item, int N>
COHORT_DEVICE auto lift_grain(const items<Item, N>& x, index position) {
  auto lifted = blank<items<typename Recipe::template accumulator<Item>, N>>();
  COHORT_UNROLL
  for (int i = 0; i < N; ++i) lifted[i] = Recipe::lift(x[i], position + i);
  return lifted;
}

// The total of the first `count` items of a grain that starts at `position`. A placeholder if there are none.
template <class Recipe, class Item, int N>
COHORT_DEVICE auto fold_grain(Recipe& recipe, const items<Item, N>& x, int count, index position) {
  if constexpr (Recipe::sums_grains) {
    return Recipe::sum_grain(x, 0, count);
  } else {
    return fold(lift_grain<Recipe>(x, position), recipe.op, limit<false>{count});
  }
}

// `earlier`, and then items [begin, end) of such a grain, of which there is at least one.
template <class Recipe, class A, class Item, int N>
COHORT_DEVICE optional<A> fold_part(Recipe& recipe, const optional<A>& earlier, const items<Item, N>& x, int begin,
                                    int end, index position) {
  if constexpr (Recipe::sums_grains) {
    return optional<A>{append(recipe.op, earlier, Recipe::sum_grain(x, begin, end))};
  } else {
    using mask = choose<(N <= 32), unsigned, unsigned long long>;
    const mask within = (mask{2} << (end - 1)) - (mask{1} << begin);
    using Op = decltype(recipe.op);
    const mask starts = commutes<Op, A> || earlier ? 0 : mask{1} << begin;
    A total = earlier.value_or(identity<Op, A>());
    COHORT_UNROLL
    for (int i = 0; i < N; ++i) {
      const A item = Recipe::lift(x[i], position + i);
      if ((within & ~starts & mask{1} << i) != 0) total = combine(recipe.op, total, item);
      if ((starts & mask{1} << i) != 0) total = item;
    }
    return optional<A>{total};
  }
}

}  // namespace cohort::detail
