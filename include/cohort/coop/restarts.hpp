// Turns a scan that restarts at head flags into a plain scan of flagged values.
#pragma once

#include <cohort/core/config.hpp>
#include <cohort/core/items.hpp>
#include <cohort/core/limit.hpp>
#include <cohort/target/combine.hpp>
#include <cohort/target/warp.hpp>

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

// A prefix function, if there is one, on flagged values.
template <class Prefix>
COHORT_DEVICE auto on_flagged([[maybe_unused]] Prefix prefix) {
  if constexpr (is_given<Prefix>) {
    return [prefix](const auto& aggregate) { return bare<decltype(aggregate)>{prefix(aggregate.value), 0}; };
  } else {
    return absent{};
  }
}

// How many of a thread's N places are scanned before its first head: N if it has none.
template <bool Reverse, int N, bool Whole>
COHORT_DEVICE int places_before_head(items<bool, N> heads, limit<Whole> count) {
  if constexpr (!Whole) {
    COHORT_UNROLL
    for (int i = 0; i < N; ++i) heads[i] = heads[i] && count.has(i);
  }
  const auto packed = to_words(heads);
  int places = N;
  COHORT_UNROLL
  for (int step = 0; step < packed.count; ++step) {
    const int at = Reverse ? step : packed.count - 1 - step;
    const unsigned word = packed.word[at];
    if (word != 0)
      places = Reverse ? N - 1 - 4 * at - target::highest_bit(word) / 8 : 4 * at + target::lowest_bit(word) / 8;
  }
  return places;
}

}  // namespace cohort::detail
