// Stands in for CUDA's header: bfloat16, the upper half of a float.
#pragma once

#include <cohort/sim/cuda/narrow_functions.hpp>

struct __nv_bfloat16_raw {
  unsigned short x;
};

struct alignas(4) __nv_bfloat162_raw {
  unsigned short x, y;
};

struct __nv_bfloat16 : cohort::detail::sim::narrow_float<__nv_bfloat16, 7, __nv_bfloat16_raw> {
  using narrow_float::narrow_float;
};

struct alignas(4) __nv_bfloat162 : cohort::detail::sim::narrow_pair<__nv_bfloat162, __nv_bfloat162_raw> {
  __nv_bfloat16 x, y;

  __nv_bfloat162() = default;
  constexpr __nv_bfloat162(__nv_bfloat16 low, __nv_bfloat16 high) : x{low}, y{high} {}

  template <class T>
    requires std::is_same_v<T, __nv_bfloat162_raw>
  constexpr __nv_bfloat162(T raw) : x{__nv_bfloat16_raw{raw.x}}, y{__nv_bfloat16_raw{raw.y}} {}
};

using nv_bfloat16 = __nv_bfloat16;
using nv_bfloat162 = __nv_bfloat162;

COHORT_SIM_NARROW_FUNCTIONS(__nv_bfloat16, __nv_bfloat162, bfloat16)

#define CUDART_ZERO_BF16 __ushort_as_bfloat16(0x0000)
#define CUDART_NEG_ZERO_BF16 __ushort_as_bfloat16(0x8000)
#define CUDART_MIN_DENORM_BF16 __ushort_as_bfloat16(0x0001)
#define CUDART_ONE_BF16 __ushort_as_bfloat16(0x3F80)
#define CUDART_MAX_NORMAL_BF16 __ushort_as_bfloat16(0x7F7F)
#define CUDART_INF_BF16 __ushort_as_bfloat16(0x7F80)
#define CUDART_NAN_BF16 __ushort_as_bfloat16(0x7FFF)
