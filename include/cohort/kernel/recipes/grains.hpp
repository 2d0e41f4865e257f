// Folds a thread's grain by any recipe.
#pragma once

#include <cohort/coop/detail/fold.hpp>
#include <cohort/core/config.hpp>
#include <cohort/core/items.hpp>
#include <cohort/core/limit.hpp>
#include <cohort/core/operators.hpp>

namespace cohort::detail {

template <class Recipe, class Item>
COHORT_DEVICE typename Recipe::template accumulator<Item> lift_item(const Item& x, [[maybe_unused]] index position) {
  if constexpr (Recipe::sums_grains) {
    return Recipe::sum_grain(items<Item, 1>{{x}}, 0, 1);
  } else {
    return Recipe::lift(x, position);
  }
}

// Item i lies at position_of(i).
template <class Recipe, class Item, int N, class PositionOf>
COHORT_DEVICE auto lift_items(const items<Item, N>& x, PositionOf position_of) {
  auto lifted = blank<items<typename Recipe::template accumulator<Item>, N>>();
  COHORT_UNROLL
  for (int i = 0; i < N; ++i) lifted[i] = Recipe::lift(x[i], position_of(i));
  return lifted;
}

template <class Recipe, class Item, int N>
COHORT_DEVICE auto lift_grain(const items<Item, N>& x, index position) {
  return lift_items<Recipe>(x, [position](int i) { return position + i; });
}

// The total of the first `count` items of a grain that starts at `position`. A placeholder if there are none.
template <class A, class Recipe, class Item, int N>
COHORT_DEVICE A fold_grain(Recipe& recipe, const items<Item, N>& x, int count, index position) {
  if constexpr (Recipe::sums_grains) {
    return Recipe::sum_grain(x, 0, count);
  } else {
    return convert<A>(fold(lift_grain<Recipe>(x, position), recipe.op, limit<false>{count}));
  }
}

}  // namespace cohort::detail
