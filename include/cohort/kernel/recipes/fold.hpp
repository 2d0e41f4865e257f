// What a device-wide algorithm computes, apart from how it walks its input.
//
// A recipe converts each input value to its `item` type, lifts an item and its position to an `accumulator`, combines
// those with `op`, and finishes a total, which may be missing, as an output. That is a `result` if the output does not
// say. One that `sums_grains` has no lift: its `sum_grain` takes a whole grain at once, and zero stands for no item.
// Within a grain it may compute in a cheaper `grain_item`. If it `takes_any_order`, `any_order_op` joins totals that
// come out of order.
#pragma once

#include <cohort/coop/detail/fold.hpp>
#include <cohort/core/config.hpp>
#include <cohort/core/operators.hpp>
#include <cohort/kernel/launch/types.hpp>
#include <cohort/tuning/problem.hpp>

namespace cohort::detail {

template <class In, class Out>
struct default_accumulator : type_is<widened<In>> {};
template <arithmetic In, arithmetic Out>
struct default_accumulator<In, Out> : type_is<bare<decltype(true ? widened<In>{} : widened<Out>{})>> {};

// Requested is the type that co::accumulate names, or `absent`.
template <class Requested, class In, class Out>
using accumulator_for = typename choose<is_given<Requested>, type_is<Requested>, default_accumulator<In, Out>>::type;

template <class T>
inline constexpr size_t value_bits = is_same<T, bool> ? 1 : 8 * sizeof(T) - (signed_integer<T> ? 1 : 0);

// Whether the least or greatest A, with which an extremum starts, lies outside the range of Out.
template <class Op, class A, class Out>
COHORT_ANYWHERE constexpr bool cuts_identity() {
  if constexpr (!is_extremum<Op> || !arithmetic<A> || !integer<Out>) {
    return false;
  } else if constexpr (is_same<Op, maximum_operator>) {
    return floating<A> || (signed_integer<A> && (!signed_integer<Out> || sizeof(Out) < sizeof(A)));
  } else {
    return floating<A> || value_bits<Out> < value_bits<A>;
  }
}

// The caller's operator, after co::init if that is given.
template <class Op, class Init, class Requested>
struct fold_recipe {
  template <class In, class Out>
  using item = accumulator_for<Requested, In, Out>;
  // A grain of small integers adds up in 32 bits.
  template <class In, class Item>
  using grain_item =
      choose<is_same<Op, plus_operator> && integer<In> && sizeof(In) <= 2 && arithmetic<Item> && sizeof(Item) == 8, int,
             Item>;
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

  COHORT_DEVICE Op& any_order_op() { return op; }

  template <class A>
  COHORT_DEVICE static A lift(const A& item, index /*position*/) {
    return item;
  }

  template <class Out, class A>
  COHORT_DEVICE Out finish(const optional<A>& total) {
    if constexpr (!is_given<Init> && cuts_identity<Op, A, Out>()) {
      if (!total) return identity<Op, Out>();
    }
    return convert<Out>(join(op, initial_value<A>(init), total).value_or(identity<Op, A>()));
  }
};

template <class In, class Out>
using sum_arrays = arrays<In, Out, fold_recipe<plus_operator, absent, absent>>;

}  // namespace cohort::detail
