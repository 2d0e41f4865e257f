// adjacent_difference: a function of each item and its neighbour.
#pragma once

#include <cohort/coop/detail/arguments.hpp>
#include <cohort/coop/detail/neighbours.hpp>
#include <cohort/core/config.hpp>
#include <cohort/core/items.hpp>
#include <cohort/core/operators.hpp>
#include <cohort/core/options.hpp>
#include <cohort/target/combine.hpp>

namespace cohort {
namespace detail {

struct subtract {
  template <class T>
  COHORT_DEVICE auto operator()(const T& a, const T& b) const {
    if constexpr (integer<T>) {
      return static_cast<wrapping<T>>(a) - static_cast<wrapping<T>>(b);
    } else if constexpr (requires { a - b; }) {
      return a - b;
    } else {
      static_assert(sizeof(T) == 0, "cohort: these items have no operator-; pass a function of two items");
      return a;
    }
  }
};

struct adjacent_difference_function : with_neighbours {
  template <any_group Group, class Payload, class... Arguments>
  COHORT_DEVICE auto operator()(Group /*group*/, const Payload& x, Arguments... arguments) const {
    accepts<kind::function, kind::valid, kind::reverse, kind::edge, kind::scratch>::check<Arguments...>();
    auto op = function_among<value_of<Payload>, subtract>(arguments...);
    auto values = blocked_items(x);
    constexpr bool reversed = has_option<kind::reverse, Arguments...>;
    const auto beside = neighbours<reversed>(within_block<Group>{}, values, arguments...);
    // An item is replaced only after its neighbour has used it, so the compiler needs no copies.
    COHORT_UNROLL
    for (int step = 0; step < values.size(); ++step) {
      const int i = reversed ? step : values.size() - 1 - step;
      if (beside[i]) values[i] = combine(op, values[i], *beside[i]);
    }
    return as_payload<value_of<Payload>, Payload>(values);
  }
};

}  // namespace detail

/// adjacent_difference(group, x, [op], options...) gives op(item, previous) for each item, and the first unchanged.
/// With co::reverse it gives op(item, next), and the last unchanged. The default op subtracts.
COHORT_OBJECT detail::adjacent_difference_function adjacent_difference{};

}  // namespace cohort
