// Tables of default policies, and the rules by which their rows scale to any size of item.
#pragma once

#include <cohort/core/config.hpp>
#include <cohort/core/math.hpp>
#include <cohort/core/traits.hpp>
#include <cohort/tuning/problem.hpp>

namespace cohort::detail {

// Architectures, with both ends included.
struct sm_range {
  int first;
  int last;
};

COHORT_ANYWHERE constexpr sm_range any_sm() { return {0, 2147483647}; }

template <class Policy>
struct default_row {
  sm_range architectures;
  bool applies;
  Policy policy;
};

// The first row that applies gives the policy, as it stands. So an architecture's own rows go above those for any_sm(),
// which are chosen for sm_90, and the last row serves every problem that is left.
template <class Policy, size_t Rows>
COHORT_ANYWHERE constexpr Policy look_up_default(const default_row<Policy> (&table)[Rows], problem p) {
  for (const default_row<Policy>& row : table) {
    if (row.applies && row.architectures.first <= p.arch && p.arch <= row.architectures.last) return row.policy;
  }
  return table[Rows - 1].policy;
}

// The larger of an input item and an accumulator, as a power of two.
COHORT_ANYWHERE constexpr int widest_item(problem p) {
  return next_power_of_two(max_of(p.input_bytes, p.accumulator_bytes));
}

// About `most` items of this size, but no more, that make a grain of an odd number of 16-byte pieces where they can.
// Such grains meet no bank conflicts.
COHORT_ANYWHERE constexpr int odd_grain(int most, int item_bytes) {
  const int piece = max_of(16 / (item_bytes & -item_bytes), 1);
  return most < piece ? max_of(most, 1) : (most / piece - 1 + most / piece % 2) * piece;
}

// `most` threads, or fewer where an accumulator for each would crowd shared memory.
COHORT_ANYWHERE constexpr int threads_that_fit(problem p, int most) { return clamp(8192 / widest_item(p), 32, most); }

}  // namespace cohort::detail
