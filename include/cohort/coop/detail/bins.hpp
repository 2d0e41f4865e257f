// How a group's threads share the striped counters that a collective returns, one for each bin.
#pragma once

#include <cohort/core/config.hpp>
#include <cohort/core/math.hpp>
#include <cohort/core/options.hpp>
#include <cohort/group/shape.hpp>
#include <cohort/target/thread.hpp>

namespace cohort::detail {

template <int Bins, class Group, class... Options>
COHORT_DEVICE constexpr int counters_per_thread() {
  if constexpr (has_option<kind::bins_per_thread, Options...>) {
    return option_type<kind::bins_per_thread, Options...>::count;
  } else {
    return divide_up(Bins, min_size<Group>);
  }
}

template <int Bins, int K, class Group>
COHORT_DEVICE void expect_bins_covered(Group group) {
  static_assert(static_cast<long long>(K) * max_size<Group> >= Bins,
                "cohort: co::bins_per_thread is too small to cover the bins");
  target::expect(K * group.size() >= Bins, "co::bins_per_thread is too small to cover the bins");
}

}  // namespace cohort::detail
