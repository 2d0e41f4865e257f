// The recipe of argmin and argmax.
#pragma once

#include <cohort/core/config.hpp>
#include <cohort/core/operators.hpp>
#include <cohort/core/optional.hpp>
#include <cohort/tuning/problem.hpp>

namespace cohort::detail {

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
  template <class In, class Item>
  using grain_item = Item;
  template <class Item>
  using accumulator = located<Item, Index>;
  template <class Item>
  using result = index;
  template <class A>
  static constexpr bool takes_any_order = true;
  static constexpr bool sums_grains = false;
  static constexpr operator_kind kind = operator_kind::extremum;

  struct first_best {
    template <class T, class I>
    COHORT_DEVICE located<T, I> operator()(const located<T, I>& a, const located<T, I>& b) const {
      if constexpr (floating<T>) {
        return (Greatest ? b.value <= a.value : a.value <= b.value) || is_nan(a.value) ? a : b;
      } else {
        return (Greatest ? a.value < b.value : b.value < a.value) ? b : a;
      }
    }
  } op;

  struct by_position {
    template <class T, class I>
    COHORT_DEVICE located<T, I> operator()(const located<T, I>& a, const located<T, I>& b) const {
      return a.position < b.position ? first_best{}(a, b) : first_best{}(b, a);
    }
  };

  COHORT_DEVICE static by_position any_order_op() { return {}; }

  template <class T>
  COHORT_DEVICE static located<T, Index> lift(const T& item, index position) {
    return {item, static_cast<Index>(position)};
  }

  template <class Out, class T, class I>
  COHORT_DEVICE static Out finish(const optional<located<T, I>>& best) {
    return best ? static_cast<Out>(best->position) : static_cast<Out>(-1);
  }
};

}  // namespace cohort::detail
