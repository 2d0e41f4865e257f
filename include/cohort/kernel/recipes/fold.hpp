// What a device-wide algorithm computes, apart from how it walks its input.
//
// A recipe converts each input value to its `item` type, lifts an item and its position to an `accumulator`, combines
// those with `op`, and finishes a total, which may be missing, as an output. That is a `result` if the output does not
// say. One that `sums_grains` has no lift: it takes a thread's whole grain at once, and zero stands for no item.
#pragma once

#include <cohort/coop/detail/fold.hpp>
#include <cohort/core/config.hpp>
#include <cohort/core/items.hpp>
#include <cohort/core/limit.hpp>
#include <cohort/core/operators.hpp>
#include <cohort/kernel/recipes/binned_sum.hpp>
#include <cohort/tuning/problem.hpp>

namespace cohort::detail {

template <class In, class Out>
struct default_accumulator : type_is<widened<In>> {};
template <arithmetic In, arithmetic Out>
struct default_accumulator<In, Out> : type_is<bare<decltype(true ? widened<In>{} : widened<Out>{})>> {};

// Requested is the type that co::accumulate names, or `absent`.
template <class Requested, class In, class Out>
using accumulator_for = typename choose<is_given<Requested>, type_is<Requested>, default_accumulator<In, Out>>::type;

// The caller's operator, after co::init if that is given.
template <class Op, class Init, class Requested>
struct fold_recipe {
  template <class In, class Out>
  using item = accumulator_for<Requested, In, Out>;
  template <class Item>
  using accumulator = Item;
  template <class Item>
  using result = Item;
  template <class A>
  static constexpr bool takes_any_order = commutes<Op, A>;
  static constexpr bool sums_grains = false;
  static constexpr operator_kind kind = kind_of_operator<Op>;

  Op op;
  Init init;

  template <class A>
  COHORT_DEVICE static A lift(const A& item, index /*position*/) {
    return item;
  }

  template <class Out, class A>
  COHORT_DEVICE Out finish(const optional<A>& total) {
    return convert<Out>(join(op, initial_value<A>(init), total).value_or(identity<Op, A>()));
  }
};

template <class T, class Index>
struct located {
  T value;
  Index position;
};

// The position of the first least or greatest item. A NaN beats every number, as in minimum and maximum.
template <bool Greatest, class Index>
struct position_recipe {
  template <class In, class Out>
  using item = widened<In>;
  template <class Item>
  using accumulator = located<Item, Index>;
  template <class Item>
  using result = index;
  template <class A>
  static constexpr bool takes_any_order = false;
  static constexpr bool sums_grains = false;
  static constexpr operator_kind kind = operator_kind::extremum;

  struct first_best {
    template <class T>
    COHORT_DEVICE located<T, Index> operator()(const located<T, Index>& a, const located<T, Index>& b) const {
      if constexpr (floating<T>) {
        return (Greatest ? b.value <= a.value : a.value <= b.value) || is_nan(a.value) ? a : b;
      } else {
        return (Greatest ? a.value < b.value : b.value < a.value) ? b : a;
      }
    }
  } op;

  template <class T>
  COHORT_DEVICE static located<T, Index> lift(const T& item, index position) {
    return {item, static_cast<Index>(position)};
  }

  template <class Out, class T>
  COHORT_DEVICE static Out finish(const optional<located<T, Index>>& best) {
    return best ? static_cast<Out>(best->position) : static_cast<Out>(-1);
  }
};

// A float sum that no grouping or order changes.
template <class Init, class Requested>
struct reproducible_recipe {
  template <class In, class Out>
  using item = accumulator_for<Requested, In, Out>;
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

  template <class Out, class T>
  COHORT_DEVICE Out finish(const optional<binned_sum<T>>& total) const {
    auto sum = total.value_or({});
    if constexpr (is_given<Init>) sum = sum + binned_sum<T>::of(items<T, 1>{{*initial_value<T>(init)}});
    return convert<Out>(sum.rounded());
  }
};

template <class Recipe, class Item, int N>
COHORT_DEVICE auto lift_grain(const items<Item, N>& x, index position) {
  auto lifted = blank<items<typename Recipe::template accumulator<Item>, N>>();
  COHORT_UNROLL
  for (int i = 0; i < N; ++i) lifted[i] = Recipe::lift(x[i], position + i);
  return lifted;
}

// The sum of the items in [begin, end).
template <class T, int N>
COHORT_DEVICE binned_sum<T> sum_grain(items<T, N> x, int begin, int end) {
  if (begin > 0 || end < N) {
    COHORT_UNROLL
    for (int i = 0; i < N; ++i) x[i] = i >= begin && i < end ? x[i] : T{};
  }
  return binned_sum<T>::of(x);
}

// The total of the first `count` items of a grain that starts at `position`. A placeholder if there are none.
template <class Recipe, class Item, int N>
COHORT_DEVICE auto fold_grain(Recipe& recipe, const items<Item, N>& x, int count, index position) {
  if constexpr (Recipe::sums_grains) {
    return sum_grain(x, 0, count);
  } else {
    return fold(lift_grain<Recipe>(x, position), recipe.op, limit<false>{count});
  }
}

// `earlier`, and then items [begin, end) of such a grain, of which there is at least one.
template <class Recipe, class A, class Item, int N>
COHORT_DEVICE optional<A> fold_part(Recipe& recipe, const optional<A>& earlier, const items<Item, N>& x, int begin,
                                    int end, index position) {
  if constexpr (Recipe::sums_grains) {
    return optional<A>{append(recipe.op, earlier, sum_grain(x, begin, end))};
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
