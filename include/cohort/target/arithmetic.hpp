// Arithmetic whose result no compiler flag changes, and that is the same on both back ends.
#pragma once

#include <cohort/core/config.hpp>
#include <cohort/core/traits.hpp>
#include <cohort/target/thread.hpp>

namespace cohort::detail::target {

// a * b + c, rounded once. Subnormals are kept even under --use_fast_math.
template <class T>
COHORT_DEVICE T fused(T a, T b, T c) {
#if defined(__CUDACC__)
  T result;
  if constexpr (is_same<T, float>) {
    asm("fma.rn.f32 %0, %1, %2, %3;" : "=f"(result) : "f"(a), "f"(b), "f"(c));
  } else {
    asm("fma.rn.f64 %0, %1, %2, %3;" : "=d"(result) : "d"(a), "d"(b), "d"(c));
  }
  return result;
#else
  return std::fma(a, b, c);
#endif
}

// The whole part of x. It is 0 for a NaN or a negative x, and at least 2^31 if x is.
template <class Real>
COHORT_DEVICE unsigned saturated(Real x) {
#if defined(__CUDACC__)
  if constexpr (is_same<Real, float>) return __float2uint_rz(x);
#endif
  return x > 0 ? static_cast<unsigned>(x < Real{0x1p31} ? x : Real{0x1p31}) : 0;
}

// The high half of the product.
COHORT_DEVICE unsigned high_product(unsigned a, unsigned b) { return __umulhi(a, b); }
COHORT_DEVICE unsigned long long high_product(unsigned long long a, unsigned long long b) { return __umul64hi(a, b); }

COHORT_DEVICE int leading_zeros(long long bits) { return __clzll(bits); }

}  // namespace cohort::detail::target
