// Integer helpers for sizes and ranks.
#pragma once

#include <cohort/core/config.hpp>

namespace cohort::detail {

template <class T>
COHORT_ANYWHERE constexpr T min_of(T a, T b) {
  return b < a ? b : a;
}

template <class T>
COHORT_ANYWHERE constexpr T max_of(T a, T b) {
  return a < b ? b : a;
}

template <class T>
COHORT_ANYWHERE constexpr T clamp(T value, T low, T high) {
  return min_of(max_of(value, low), high);
}

template <class T>
COHORT_ANYWHERE constexpr T divide_up(T value, T divisor) {
  return (value + divisor - 1) / divisor;
}

template <class T>
COHORT_ANYWHERE constexpr T round_up(T value, T step) {
  return divide_up(value, step) * step;
}

template <class T>
COHORT_ANYWHERE constexpr bool is_power_of_two(T value) {
  return value > 0 && (value & (value - 1)) == 0;
}

// The number of bits that tell `values` values apart.
COHORT_ANYWHERE constexpr int bits_for(long long values) {
  int bits = 0;
  while ((1LL << bits) < values) ++bits;
  return bits;
}

COHORT_ANYWHERE constexpr int next_power_of_two(int value) { return 1 << bits_for(value); }

}  // namespace cohort::detail
