// Division by a number that the host knows, as a multiplication.
#pragma once

#include <cohort/core/config.hpp>

namespace cohort::detail {

// It divides numbers from 0 to 2^31 - 1, and is at least 1.
class divisor {
 public:
  COHORT_ANYWHERE constexpr explicit divisor(int value = 1)
      : inverse_(((1ULL << 63) - 1) / static_cast<unsigned>(value) + 1), value_(value) {}

  COHORT_ANYWHERE constexpr int value() const { return value_; }

  COHORT_ANYWHERE constexpr friend int operator/(int number, const divisor& by) {
    const unsigned long long twice = 2 * static_cast<unsigned>(number);
    return static_cast<int>((twice * (by.inverse_ >> 32) + (twice * (by.inverse_ & 0xffffffff) >> 32)) >> 32);
  }
  COHORT_ANYWHERE constexpr friend int operator%(int number, const divisor& by) {
    return number - number / by * by.value_;
  }

 private:
  unsigned long long inverse_;  // 2^63 / value, rounded up
  int value_;
};

}  // namespace cohort::detail
