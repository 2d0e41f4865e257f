// What generated source builds the order of keys from.
#pragma once

#include <cohort/coop/detail/key_order.hpp>
#include <cohort/core/config.hpp>

#include <jit/parts.hpp>

namespace cohort::detail::capi {

// NumPy's: by the real part and then the imaginary one. Numbers with a NaN come last, and of those a real NaN is later.
// With EqualNan those are all equal.
template <bool EqualNan>
struct complex_order {
  template <class T>
  COHORT_DEVICE bool operator()(const complex<T>& a, const complex<T>& b) const {
    const natural_order<> less;
    if (EqualNan && nans_in(a) > 0) return false;
    if (nans_in(a) != nans_in(b)) return nans_in(a) < nans_in(b);
    return less(a.real, b.real) || (!less(b.real, a.real) && less(a.imaginary, b.imaginary));
  }

 private:
  template <class T>
  COHORT_DEVICE static int nans_in(const complex<T>& number) {
    return (is_nan(number.real) ? 2 : 0) + (is_nan(number.imaginary) ? 1 : 0);
  }
};

}  // namespace cohort::detail::capi
