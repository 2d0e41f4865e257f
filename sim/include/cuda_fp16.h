// Stands in for CUDA's header: IEEE 754 half precision.
#pragma once

#include <cohort/sim/cuda/narrow_functions.hpp>

struct __half_raw {
  unsigned short x;
};

struct alignas(4) __half2_raw {
  unsigned short x, y;
};

struct __half : cohort::detail::sim::narrow_float<__half, 10, __half_raw> {
  using narrow_float::narrow_float;
};

struct alignas(4) __half2 : cohort::detail::sim::narrow_pair<__half2, __half2_raw> {
  __half x, y;

  __half2() = default;
  constexpr __half2(__half low, __half high) : x{low}, y{high} {}

  template <class T>
    requires std::is_same_v<T, __half2_raw>
  constexpr __half2(T raw) : x{__half_raw{raw.x}}, y{__half_raw{raw.y}} {}
};

using half = __half;
using half2 = __half2;
using nv_half = __half;
using nv_half2 = __half2;
using __nv_half = __half;
using __nv_half2 = __half2;
using __nv_half_raw = __half_raw;
using __nv_half2_raw = __half2_raw;

COHORT_SIM_NARROW_FUNCTIONS(__half, __half2, half)

#define CUDART_ZERO_FP16 __ushort_as_half(0x0000)
#define CUDART_NEG_ZERO_FP16 __ushort_as_half(0x8000)
#define CUDART_MIN_DENORM_FP16 __ushort_as_half(0x0001)
#define CUDART_ONE_FP16 __ushort_as_half(0x3C00)
#define CUDART_MAX_NORMAL_FP16 __ushort_as_half(0x7BFF)
#define CUDART_INF_FP16 __ushort_as_half(0x7C00)
#define CUDART_NAN_FP16 __ushort_as_half(0x7FFF)
