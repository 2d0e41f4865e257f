// What host code can know about a callable that it hands to a kernel.
#pragma once

#include <cohort/core/config.hpp>

namespace cohort::detail::target {

// nvcc shows host code a stand-in for a __device__ lambda, whose return type is wrong unless the lambda spells it out.
#if defined(__CUDACC_EXTENDED_LAMBDA__) && !defined(__CUDACC_RTC__) && defined(__NVCC__)
template <class F>
inline constexpr bool hides_result =
    __nv_is_extended_device_lambda_closure_type(F) && !__nv_is_extended_device_lambda_with_preserved_return_type(F);
#else
template <class F>
inline constexpr bool hides_result = false;
#endif

}  // namespace cohort::detail::target
