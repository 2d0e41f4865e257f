// Turns a scan that restarts at head flags into a plain scan of flagged values.
#pragma once

#include <cohort/coop/detail/flag_bits.hpp>
#include <cohort/core/config.hpp>
#include <cohort/core/traits.hpp>
#include <cohort/target/combine.hpp>

namespace cohort::detail {

// The total of a run of items from its last head on, and whether it has a head.
template <class T>
struct flagged {
  T value;
  unsigned has_head;
};

template <class Op>
struct restarting {
  Op& op;

  template <class T>
  COHORT_DEVICE flagged<T> operator()(const flagged<T>& earlier, const flagged<T>& later) const {
    return {later.has_head ? later.value : combine(op, earlier.value, later.value), earlier.has_head | later.has_head};
  }
};

template <class Op>
inline constexpr bool is_restarting = false;
template <class Op>
inline constexpr bool is_restarting<restarting<Op>> = true;

// A prefix function, if there is one, on flagged values.
template <class T, class Prefix>
COHORT_DEVICE auto on_flagged([[maybe_unused]] Prefix prefix) {
  if constexpr (is_given<Prefix>) {
    return [prefix](const flagged<T>& aggregate) { return flagged<T>{prefix(aggregate.value), 0}; };
  } else {
    return absent{};
  }
}

}  // namespace cohort::detail
