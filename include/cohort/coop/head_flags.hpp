// head_flags and tail_flags: where runs of equal items begin and end.
#pragma once

#include <cohort/coop/detail/arguments.hpp>
#include <cohort/coop/detail/neighbours.hpp>
#include <cohort/core/config.hpp>
#include <cohort/core/items.hpp>
#include <cohort/core/limit.hpp>
#include <cohort/core/options.hpp>

namespace cohort {
namespace detail {

struct equality {
  template <class T>
  COHORT_DEVICE bool operator()(const T& a, const T& b) const {
    if constexpr (requires { a == b; }) {
      return a == b;
    } else {
      static_assert(sizeof(T) == 0, "cohort: these items have no operator==; pass a function that compares them");
      return false;
    }
  }
};

template <bool Tails>
struct flags_function : with_neighbours {
  template <any_group Group, class Payload, class... Arguments>
  COHORT_DEVICE auto operator()(Group /*group*/, const Payload& x, Arguments... arguments) const {
    accepts<kind::function, kind::valid, kind::edge, kind::scratch>::check<Arguments...>();
    constexpr int n = payload<Payload>::size;
    const within_block<Group> group;
    auto equal = function_among<value_of<Payload>, equality>(arguments...);
    const auto values = blocked_items(x);
    const auto beside = neighbours<Tails>(group, values, arguments...);
    const auto own = valid_items(group.size() * n, arguments...).from(group.rank() * n);
    items<bool, n> flags;
    COHORT_UNROLL
    for (int i = 0; i < n; ++i) {
      flags[i] = beside[i] ? !(Tails ? equal(values[i], *beside[i]) : equal(*beside[i], values[i])) : own.has(i);
    }
    return as_payload<bool, Payload>(flags);
  }
};

}  // namespace detail

/// head_flags(group, x, [equal], options...) flags the first item, and each that is not equal to the one before it.
COHORT_OBJECT detail::flags_function<false> head_flags{};

/// tail_flags(group, x, [equal], options...) flags the last item, and each that is not equal to the one after it.
COHORT_OBJECT detail::flags_function<true> tail_flags{};

}  // namespace cohort
