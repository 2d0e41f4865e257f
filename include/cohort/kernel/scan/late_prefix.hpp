// How a thread's scan goes on from the total of all that lies before its items.
#pragma once

#include <cohort/core/config.hpp>
#include <cohort/core/items.hpp>
#include <cohort/core/optional.hpp>
#include <cohort/kernel/recipes/long_total.hpp>

namespace cohort::detail {

// A float sum would round each small item against that large total. So it starts from nothing, and the total is added
// to each result instead. Adding -0 changes no number.
template <class A, class Op>
class late_prefix {
  static constexpr bool is_late = is_float_sum<A, Op>;

 public:
  COHORT_DEVICE explicit late_prefix(const optional<A>& before) : before_(before) {
    if constexpr (is_late) before_ = optional<A>{before.value_or(-A{}), before.has_value()};
  }

  COHORT_DEVICE optional<A> start() const {
    if constexpr (is_late) {
      return optional<A>{-A{}, before_.has_value()};
    } else {
      return before_;
    }
  }

  // Takes the next results of that scan.
  template <bool Reverse = false, int N, class Heads>
  COHORT_DEVICE items<A, N> applied(items<A, N> x, [[maybe_unused]] const Heads& heads) {
    if constexpr (is_late) {
      COHORT_UNROLL
      for (int step = 0; step < N; ++step) {
        const int i = Reverse ? N - 1 - step : step;
        if (heads[i]) before_ = optional<A>{-A{}};
        x[i] = *before_ + x[i];
      }
    }
    return x;
  }

 private:
  optional<A> before_;
};

}  // namespace cohort::detail
