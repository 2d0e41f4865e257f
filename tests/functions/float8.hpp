// The rows of the 8-bit floats.
#pragma once

#include <cuda_fp8.h>

#include "narrow_floats.hpp"

namespace functions {

// A GPU carries some bits of a double's NaN into the byte, so rows that compare bytes go without.
__device__ inline double number(double x) { return x != x ? 0 : x; }

// clang-format off
// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are types, and parts of names.
#define EITHER_SATURATION(name, choice, ...)                                                    \
  EXACT(name(__VA_ARGS__, __NV_NOSAT, choice)) EXACT(name(__VA_ARGS__, __NV_SATFINITE, choice))
#define TO_FP8(name, ...)                                                                         \
  EITHER_SATURATION(name, __NV_E4M3, __VA_ARGS__) EITHER_SATURATION(name, __NV_E5M2, __VA_ARGS__)
#define TO_E8M0(name, ...)                                                                                  \
  EITHER_SATURATION(name, cudaRoundZero, __VA_ARGS__) EITHER_SATURATION(name, cudaRoundPosInf, __VA_ARGS__)
#define CONSTRUCT(prefix, ...)                                                                                      \
  EXACT(prefix##_e4m3(__VA_ARGS__).__x) EXACT(prefix##_e5m2(__VA_ARGS__).__x) EXACT(prefix##_e8m0(__VA_ARGS__).__x)

#define FROM_FLOAT8(format)                                                                              \
  {                                                                                                      \
    WITH(__nv_fp8_##format, every_byte)                                                                  \
    EXACT(static_cast<float>(x)) EXACT(static_cast<double>(x)) EXACT(static_cast<__half>(x))             \
    EXACT(static_cast<__nv_bfloat16>(x)) CASTS_TO_INTEGERS(x)                                            \
  }                                                                                                      \
  { WITH(__nv_fp8x2_##format, every_byte) EXACT(static_cast<float2>(x)) EXACT(static_cast<__half2>(x)) } \
  { WITH(__nv_fp8x4_##format, every_byte) EXACT(static_cast<float4>(x)) }
// NOLINTEND(bugprone-macro-parentheses)

__device__ inline void float8_rows(trial& shared) {
  FROM_FLOAT8(e4m3) FROM_FLOAT8(e5m2) FROM_FLOAT8(e8m0)
  { WITH(__nv_fp8x2_e8m0, every_byte) EXACT(static_cast<__nv_bfloat162>(x)) }
  {
    WITH(__nv_fp8_storage_t, every_byte)
    EXACT(__half(__nv_cvt_fp8_to_halfraw(x, __NV_E4M3))) EXACT(__half(__nv_cvt_fp8_to_halfraw(x, __NV_E5M2)))
    EXACT(__nv_bfloat16(__nv_cvt_e8m0_to_bf16raw(x)))
  }
  {
    WITH(__nv_fp8x2_storage_t, every_byte)
    EXACT(__half2(__nv_cvt_fp8x2_to_halfraw2(x, __NV_E4M3))) EXACT(__half2(__nv_cvt_fp8x2_to_halfraw2(x, __NV_E5M2)))
    EXACT(__nv_bfloat162(__nv_cvt_e8m0x2_to_bf162raw(x)))
  }
  { WITH(__half, every_halfword) TO_FP8(__nv_cvt_halfraw_to_fp8, x) CONSTRUCT(__nv_fp8, x) }
  {
    WITH(__nv_bfloat16, every_halfword)
    TO_FP8(__nv_cvt_bfloat16raw_to_fp8, x) TO_E8M0(__nv_cvt_bfloat16raw_to_e8m0, x) CONSTRUCT(__nv_fp8, x)
  }
  { WITH(__half2, halves) TO_FP8(__nv_cvt_halfraw2_to_fp8x2, x) CONSTRUCT(__nv_fp8x2, x) CONSTRUCT(__nv_fp8x4, x, y) }
  {
    WITH(__nv_bfloat162, bfloats)
    TO_FP8(__nv_cvt_bfloat16raw2_to_fp8x2, x) TO_E8M0(__nv_cvt_bfloat162raw_to_e8m0x2, x)
    CONSTRUCT(__nv_fp8x2, x) CONSTRUCT(__nv_fp8x4, x, y)
  }
  {
    WITH(float, floats)
    TO_FP8(__nv_cvt_float_to_fp8, x) TO_FP8(__nv_cvt_float2_to_fp8x2, make_float2(x, y))
    TO_E8M0(__nv_cvt_float_to_e8m0, x) TO_E8M0(__nv_cvt_float2_to_e8m0x2, make_float2(x, y))
    CONSTRUCT(__nv_fp8, x) CONSTRUCT(__nv_fp8x2, make_float2(x, y)) CONSTRUCT(__nv_fp8x4, make_float4(x, y, z, x))
  }
  {
    WITH(double, doubles)
    TO_FP8(__nv_cvt_double_to_fp8, number(x)) TO_FP8(__nv_cvt_double2_to_fp8x2, make_double2(number(x), number(y)))
    TO_E8M0(__nv_cvt_double_to_e8m0, x) TO_E8M0(__nv_cvt_double2_to_e8m0x2, make_double2(x, y))
    CONSTRUCT(__nv_fp8, number(x)) CONSTRUCT(__nv_fp8x2, make_double2(number(x), number(y)))
    CONSTRUCT(__nv_fp8x4, make_double4_16a(number(x), number(y), number(z), 1))
    CONSTRUCT(__nv_fp8x4, make_double4_32a(number(x), number(y), number(z), 1))
    EXACT(float(__nv_fp8_e4m3(x))) EXACT(float(__nv_fp8_e5m2(x))) EXACT(float(__nv_fp8_e8m0(x)))
  }
  { WITH(short, words) CONSTRUCT(__nv_fp8, x) }
  { WITH(int, words) CONSTRUCT(__nv_fp8, x) }
  { WITH(unsigned, words) CONSTRUCT(__nv_fp8, x) }
  { WITH(long long, longs) CONSTRUCT(__nv_fp8, x) }
  { WITH(unsigned long, longs) CONSTRUCT(__nv_fp8, x) }
}
// clang-format on

}  // namespace functions
