// The recipe of co::reproducible.
#pragma once

#include <cohort/core/config.hpp>
#include <cohort/core/items.hpp>
#include <cohort/kernel/recipes/binned_sum.hpp>
#include <cohort/kernel/recipes/fold.hpp>

namespace cohort::detail {

// A float sum that no grouping or order changes.
template <class Init, class Requested>
struct reproducible_recipe {
  template <class In, class Out>
  using item = accumulator_for<Requested, In, Out>;
  template <class In, class Item>
  using grain_item = Item;
  template <class Item>
  using accumulator = binned_sum<choose<is_same<Item, double>, double, float>>;
  template <class Item>
  using result = Item;
  template <class A>
  static constexpr bool takes_any_order = true;
  static constexpr bool sums_grains = true;
  static constexpr operator_kind kind = operator_kind::addition;

  plus_operator op;
  Init init;

  COHORT_DEVICE plus_operator& any_order_op() { return op; }

  // The sum of the items in [begin, end).
  template <class T, int N>
  COHORT_DEVICE static binned_sum<T> sum_grain(items<T, N> x, int begin, int end) {
    if (begin > 0 || end < N) {
      COHORT_UNROLL
      for (int i = 0; i < N; ++i) x[i] = i >= begin && i < end ? x[i] : T{};
    }
    return binned_sum<T>::of(x);
  }

  template <class Out, class T>
  COHORT_DEVICE Out finish(const optional<binned_sum<T>>& total) const {
    auto sum = total.value_or({});
    if constexpr (is_given<Init>) sum = sum + binned_sum<T>::of(items<T, 1>{{*initial_value<T>(init)}});
    return convert<Out>(sum.rounded());
  }
};

}  // namespace cohort::detail
