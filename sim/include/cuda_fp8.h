// Stands in for CUDA's header: the 8-bit formats E4M3 and E5M2, and the scale factors of E8M0.
#pragma once

#include <cohort/sim/cuda/float8.hpp>

using __nv_fp8_storage_t = unsigned char;
using __nv_fp8x2_storage_t = unsigned short;
using __nv_fp8x4_storage_t = unsigned;

enum __nv_saturation_t { __NV_NOSAT, __NV_SATFINITE };
enum __nv_fp8_interpretation_t { __NV_E4M3, __NV_E5M2 };
enum cudaRoundMode { cudaRoundNearest, cudaRoundZero, cudaRoundPosInf, cudaRoundMinInf };

// Structs and not aliases, because programs declare them ahead.
#define COHORT_SIM_FLOAT8(name, base, format)                                     \
  struct name : cohort::detail::sim::base<cohort::detail::sim::format##_format> { \
    using base::base;                                                             \
  };
#define COHORT_SIM_FLOAT8_TYPES(format)                    \
  COHORT_SIM_FLOAT8(__nv_fp8_##format, float8, format)     \
  COHORT_SIM_FLOAT8(__nv_fp8x2_##format, float8x2, format) \
  COHORT_SIM_FLOAT8(__nv_fp8x4_##format, float8x4, format)

COHORT_SIM_FLOAT8_TYPES(e4m3)
COHORT_SIM_FLOAT8_TYPES(e5m2)
COHORT_SIM_FLOAT8_TYPES(e8m0)
#undef COHORT_SIM_FLOAT8_TYPES
#undef COHORT_SIM_FLOAT8

inline __nv_fp8_storage_t __nv_cvt_double_to_fp8(double x, __nv_saturation_t saturation,
                                                 __nv_fp8_interpretation_t format) {
  const bool saturates = saturation == __NV_SATFINITE;
  return format == __NV_E4M3 ? cohort::detail::sim::e4m3_format::encode(x, saturates)
                             : cohort::detail::sim::e5m2_format::encode(x, saturates);
}

inline __nv_fp8_storage_t __nv_cvt_double_to_e8m0(double x, __nv_saturation_t saturation, cudaRoundMode mode) {
  if (mode != cudaRoundZero && mode != cudaRoundPosInf) {
    cohort::detail::sim::fail("a conversion to E8M0 rounds by cudaRoundZero or cudaRoundPosInf");
  }
  return cohort::detail::sim::e8m0_format::encode(x, saturation == __NV_SATFINITE, mode == cudaRoundPosInf);
}

// The other sources convert through double. `Choice` is a format for fp8, and a rounding mode for e8m0.
// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are types.
#define COHORT_SIM_ENCODE(to, Choice, from, From, Number)                                                    \
  inline __nv_fp8_storage_t __nv_cvt_##from##_to_##to(From x, __nv_saturation_t saturation, Choice choice) { \
    return __nv_cvt_double_to_##to(Number{x}, saturation, choice);                                           \
  }

#define COHORT_SIM_ENCODE_TWO(to, Choice, from, From, Pair)                                                           \
  inline __nv_fp8x2_storage_t __nv_cvt_##from##_to_##to##x2(From both, __nv_saturation_t saturation, Choice choice) { \
    const Pair pair = both;                                                                                           \
    return cohort::detail::sim::encode_two(pair.x, pair.y,                                                            \
                                           [&](double x) { return __nv_cvt_double_to_##to(x, saturation, choice); }); \
  }
// NOLINTEND(bugprone-macro-parentheses)

COHORT_SIM_ENCODE(fp8, __nv_fp8_interpretation_t, float, float, float)
COHORT_SIM_ENCODE(fp8, __nv_fp8_interpretation_t, halfraw, __half_raw, __half)
COHORT_SIM_ENCODE(fp8, __nv_fp8_interpretation_t, bfloat16raw, __nv_bfloat16_raw, __nv_bfloat16)
COHORT_SIM_ENCODE_TWO(fp8, __nv_fp8_interpretation_t, double2, double2, double2)
COHORT_SIM_ENCODE_TWO(fp8, __nv_fp8_interpretation_t, float2, float2, float2)
COHORT_SIM_ENCODE_TWO(fp8, __nv_fp8_interpretation_t, halfraw2, __half2_raw, __half2)
COHORT_SIM_ENCODE_TWO(fp8, __nv_fp8_interpretation_t, bfloat16raw2, __nv_bfloat162_raw, __nv_bfloat162)
COHORT_SIM_ENCODE(e8m0, cudaRoundMode, float, float, float)
COHORT_SIM_ENCODE(e8m0, cudaRoundMode, bfloat16raw, __nv_bfloat16_raw, __nv_bfloat16)
COHORT_SIM_ENCODE_TWO(e8m0, cudaRoundMode, double2, double2, double2)
COHORT_SIM_ENCODE_TWO(e8m0, cudaRoundMode, float2, float2, float2)
COHORT_SIM_ENCODE_TWO(e8m0, cudaRoundMode, bfloat162raw, __nv_bfloat162_raw, __nv_bfloat162)
#undef COHORT_SIM_ENCODE_TWO
#undef COHORT_SIM_ENCODE

inline __half_raw __nv_cvt_fp8_to_halfraw(__nv_fp8_storage_t x, __nv_fp8_interpretation_t format) {
  return __half{format == __NV_E4M3 ? cohort::detail::sim::e4m3_format::decode(x)
                                    : cohort::detail::sim::e5m2_format::decode(x)};
}

inline __half2_raw __nv_cvt_fp8x2_to_halfraw2(__nv_fp8x2_storage_t both, __nv_fp8_interpretation_t format) {
  const auto bytes = __builtin_bit_cast(uchar2, both);
  return {__nv_cvt_fp8_to_halfraw(bytes.x, format).x, __nv_cvt_fp8_to_halfraw(bytes.y, format).x};
}

inline __nv_bfloat16_raw __nv_cvt_e8m0_to_bf16raw(__nv_fp8_storage_t x) {
  return __nv_bfloat16{cohort::detail::sim::e8m0_format::decode(x)};
}

inline __nv_bfloat162_raw __nv_cvt_e8m0x2_to_bf162raw(__nv_fp8x2_storage_t both) {
  const auto bytes = __builtin_bit_cast(uchar2, both);
  return {__nv_cvt_e8m0_to_bf16raw(bytes.x).x, __nv_cvt_e8m0_to_bf16raw(bytes.y).x};
}
