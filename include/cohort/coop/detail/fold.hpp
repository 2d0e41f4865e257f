// Reduce and scan within one thread: the serial loop that every level ends in.
#pragma once

#include <cohort/core/config.hpp>
#include <cohort/core/items.hpp>
#include <cohort/core/limit.hpp>
#include <cohort/core/optional.hpp>
#include <cohort/core/options.hpp>
#include <cohort/target/combine.hpp>

namespace cohort::detail {

template <class T, class Op>
COHORT_DEVICE T append(Op& op, const optional<T>& earlier, const T& later) {
  return earlier ? combine(op, *earlier, later) : later;
}

template <class T, class Op>
COHORT_DEVICE optional<T> join(Op& op, const optional<T>& earlier, const optional<T>& later) {
  return optional<T>{!earlier ? *later : later ? combine(op, *earlier, *later) : *earlier, earlier || later};
}

// co::init as a T, if it is given.
template <class T, class... Options>
COHORT_DEVICE optional<T> initial_value(const Options&... options) {
  if constexpr (has_option<kind::init, Options...>) {
    return optional<T>{convert<T>(get_option<kind::init>(options...).value)};
  } else {
    return {};
  }
}

struct no_heads {
  COHORT_DEVICE bool operator[](int /*item*/) const { return false; }
};

// Scans the first `count` items in place, going on from `running`, and returns their total. At a head it goes on from
// `fresh` instead.
template <bool Reverse, bool Exclusive, class T, int N, class Layout, class Op, bool Whole, class Heads = no_heads>
COHORT_DEVICE T scan_serially(items<T, N, Layout>& x, Op& op, limit<Whole> count, optional<T> running,
                              const Heads& heads = {}, const optional<T>& fresh = {}) {
  COHORT_UNROLL
  for (int step = 0; step < N; ++step) {
    const int i = Reverse ? N - 1 - step : step;
    if (count.has(i)) {
      // A value that is missing is never read, so a head need not overwrite it.
      const bool head = heads[i];
      const bool under_way = (!Reverse && step > 0) || running.has_value();
      const optional<T> before{head && fresh ? *fresh : *running, head ? fresh.has_value() : under_way};
      running = optional<T>{append(op, before, x[i])};
      x[i] = Exclusive ? *before : *running;
    }
  }
  return *running;
}

// The total of the first `count` items, or of those from the last head on. A placeholder if there are none.
template <bool Reverse = false, class T, int N, class Layout, class Op, bool Whole, class Heads = no_heads>
COHORT_DEVICE T fold(items<T, N, Layout> x, Op& op, limit<Whole> count, const Heads& heads = {}) {
  return scan_serially<Reverse, false>(x, op, count, optional<T>{x[0], false}, heads);
}

}  // namespace cohort::detail
