// The one place where an operator is applied.
#pragma once

#include <cohort/core/bytes.hpp>
#include <cohort/core/config.hpp>
#include <cohort/core/operators.hpp>
#include <cohort/target/thread.hpp>

namespace cohort::detail {

// op(a, b) as a T. This is a __device__ function alone, so a host-only operator is an error and not an empty kernel.
template <class T, class Op>
COHORT_DEVICE T combine(Op& op, const T& a, const T& b) {
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 800
  if constexpr (is_same<T, float> && is_extremum<bare<Op>>) {
    float result;
    if constexpr (is_same<bare<Op>, minimum_operator>) {
      asm("min.NaN.f32 %0, %1, %2;" : "=f"(result) : "f"(a), "f"(b));
    } else {
      asm("max.NaN.f32 %0, %1, %2;" : "=f"(result) : "f"(a), "f"(b));
    }
    return result;
  } else
#endif
    return convert<T>(op(a, b));
}

}  // namespace cohort::detail
