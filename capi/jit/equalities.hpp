// What generated source builds the equality of keys from.
#pragma once

#include <cohort/coop/detail/key_order.hpp>
#include <cohort/core/bytes.hpp>
#include <cohort/core/config.hpp>

#include <jit/parts.hpp>

namespace cohort::detail::capi {

// -0 equals 0. With EqualNan, all numbers that hold a NaN are equal; without it, none of them is.
template <bool EqualNan>
struct equal_numbers {
  template <class T>
  COHORT_DEVICE bool operator()(const T& a, const T& b) const {
    const auto left = convert<widened<T>>(a), right = convert<widened<T>>(b);
    return left == right || (EqualNan && is_nan(left) && is_nan(right));
  }

  template <class T>
  COHORT_DEVICE bool operator()(const complex<T>& a, const complex<T>& b) const {
    const bool both_are_nan = (is_nan(a.real) || is_nan(a.imaginary)) && (is_nan(b.real) || is_nan(b.imaginary));
    return (a.real == b.real && a.imaginary == b.imaginary) || (EqualNan && both_are_nan);
  }
};

}  // namespace cohort::detail::capi
