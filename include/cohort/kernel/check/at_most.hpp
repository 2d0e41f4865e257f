// Compares numbers of different types.
#pragma once

#include <cohort/core/config.hpp>
#include <cohort/core/math.hpp>
#include <cohort/core/operators.hpp>

namespace cohort::detail {

// a <= b, exactly for integers of mixed signs.
template <class A, class B>
COHORT_DEVICE bool at_most(A a, B b) {
  if constexpr (integer<A> && integer<B>) {
    const bool a_negative = signed_integer<A> && static_cast<index>(a) < 0;
    const bool b_negative = signed_integer<B> && static_cast<index>(b) < 0;
    using unsigned_type = choose<(sizeof(A) > sizeof(B)), wrapping<A>, wrapping<B>>;
    if constexpr (is_same<A, B>) return a <= b;
    return a_negative != b_negative ? a_negative : static_cast<unsigned_type>(a) <= static_cast<unsigned_type>(b);
  } else {
    using common = choose<floating<A> && floating<B> && sizeof(A) <= 4 && sizeof(B) <= 4, float, double>;
    return convert<common>(a) <= convert<common>(b);
  }
}

}  // namespace cohort::detail
