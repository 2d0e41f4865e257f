// What co::where and co::if_empty make of any recipe.
#pragma once

#include <cohort/core/config.hpp>
#include <cohort/core/optional.hpp>
#include <cohort/kernel/recipes/grains.hpp>
#include <cohort/kernel/recipes/terms.hpp>
#include <cohort/target/combine.hpp>

namespace cohort::detail {

// Empty has the `value` of a segment with no rows, and its `type`.
template <class Recipe, class Empty>
struct or_else_recipe : Recipe {
  Empty empty;

  template <class Out, class A>
  COHORT_DEVICE Out finish(const optional<A>& total) {
    return total ? Recipe::template finish<Out>(total) : convert<Out>(static_cast<typename Empty::type>(empty.value));
  }
};

template <class Recipe>
inline constexpr bool has_own_empty = requires(Recipe recipe) { recipe.empty; };

// The operator never sees an absent row.
template <class Op>
struct skipping {
  Op op;

  template <class A>
  COHORT_DEVICE maybe<A> operator()(const maybe<A>& a, const maybe<A>& b) {
    if (a.is_present == 0) return b;
    return {b.is_present != 0 ? combine(op, a.value, b.value) : a.value, 1};
  }
};

template <class Recipe>
struct masked_recipe : Recipe {
  template <class In, class Out>
  using item = maybe<typename Recipe::template item<typename if_present<In>::type, Out>>;
  template <class In, class Item>
  using grain_item = Item;
  template <class Item>
  using accumulator = maybe<typename Recipe::template accumulator<typename if_present<Item>::type>>;
  template <class Item>
  using result = typename Recipe::template result<typename if_present<Item>::type>;
  template <class A>
  static constexpr bool takes_any_order = Recipe::template takes_any_order<typename if_present<A>::type>;
  static constexpr bool sums_grains = false;

  skipping<decltype(Recipe::op)> op;

  COHORT_DEVICE auto any_order_op() { return skipping<bare<decltype(Recipe::any_order_op())>>{Recipe::any_order_op()}; }

  template <class Item>
  COHORT_DEVICE static accumulator<maybe<Item>> lift(const maybe<Item>& term, index position) {
    return {lift_item<Recipe>(term.value, position), term.is_present};
  }

  template <class Out, class A>
  COHORT_DEVICE Out finish(const optional<maybe<A>>& total) {
    return Recipe::template finish<Out>(optional<A>{total->value, total && total->is_present != 0});
  }
};

}  // namespace cohort::detail
