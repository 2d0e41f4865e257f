// The rows of half and bfloat16.
#pragma once

#include "trial.hpp"

namespace functions {

// clang-format off
// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are types, and parts of names.

// `two` is empty for single numbers, and 2 for pairs.
#define NARROW_OPERATOR(name, two) EXACT(name##two(x, y)) EXACT(name##two##_rn(x, y)) EXACT(name##two##_sat(x, y))
#define NARROW_ARITHMETIC(T, two)                                                                                   \
  NARROW_OPERATOR(__hadd, two) NARROW_OPERATOR(__hsub, two) NARROW_OPERATOR(__hmul, two) EXACT(__h##two##div(x, y)) \
  EXACT(__hfma##two(x, y, z)) EXACT(__hfma##two##_sat(x, y, z)) EXACT(__hfma##two##_relu(x, y, z))                  \
  EXACT(__hmin##two(x, y)) EXACT(__hmin##two##_nan(x, y)) EXACT(__hmax##two(x, y)) EXACT(__hmax##two##_nan(x, y))   \
  EXACT(__hneg##two(x)) EXACT(__habs##two(x)) EXACT(__hisnan##two(x))                                               \
  EXACT(x == y) EXACT(x != y) EXACT(x < y) EXACT(x <= y) EXACT(x > y) EXACT(x >= y)                                 \
  STEPS(increments, 0, T a = x; const T before = a++; return mixed(canonical(before), canonical(++a));)             \
  STEPS(decrements, 0, T a = x; const T before = a--; return mixed(canonical(before), canonical(--a));)             \
  STEPS(to raw, 0, const T##_raw raw = x; return raw.x;) EXACT(T(as<T##_raw>(x)))                                   \
  EXACT(__shfl_sync(~0U, x, 5)) EXACT(__shfl_up_sync(~0U, x, 3, 8)) EXACT(__shfl_down_sync(~0U, x, 3))              \
  EXACT(__shfl_xor_sync(~0U, x, 9))

#define COMPARISONS(FORM)                                                                                           \
  FORM(eq) FORM(ne) FORM(lt) FORM(le) FORM(gt) FORM(ge) FORM(equ) FORM(neu) FORM(ltu) FORM(leu) FORM(gtu) FORM(geu)
#define COMPARE_SINGLES(name) EXACT(__h##name(x, y))
#define COMPARE_PAIRS(name) EXACT(__h##name##2(x, y)) EXACT(__hb##name##2(x, y)) EXACT(__h##name##2_mask(x, y))

#define WHOLE_NUMBERS(h) EXACT(h##ceil(x)) EXACT(h##floor(x)) EXACT(h##rint(x)) EXACT(h##trunc(x))
#define NARROW_MATH(h)                                                                                        \
  EXACT(h##rcp(x)) EXACT(h##sqrt(x)) EXACT(h##rsqrt(x)) EXACT(h##exp(x)) EXACT(h##exp2(x)) EXACT(h##exp10(x)) \
  EXACT(h##log(x)) EXACT(h##log2(x)) EXACT(h##log10(x)) EXACT(h##sin(x)) EXACT(h##cos(x)) EXACT(h##tanh(x))

#define FROM_INTEGER(T, name, integer, Integer, inputs)                     \
  { WITH(Integer, inputs) EVERY_MODE(__##integer##2##name, x) EXACT(T(x)) }

#define NARROW_ROWS(T, name, NAME, Other, numbers, sample)                                                          \
  {                                                                                                                 \
    WITH(T, every_halfword)                                                                                         \
    EVERY_MODE(__##name##2short, x) EVERY_MODE(__##name##2ushort, x) EVERY_MODE(__##name##2int, x)                  \
    EVERY_MODE(__##name##2uint, x) EVERY_MODE(__##name##2ll, x) EVERY_MODE(__##name##2ull, x)                       \
    EXACT(__##name##2char_rz(x)) EXACT(__##name##2uchar_rz(x)) EXACT(__##name##2float(x)) EXACT(Other(x))           \
    WHOLE_NUMBERS(h) NARROW_MATH(h)                                                                                 \
  }                                                                                                                 \
  {                                                                                                                 \
    WITH(T, numbers)                                                                                                \
    NARROW_ARITHMETIC(T, ) COMPARISONS(COMPARE_SINGLES) EXACT(__hisinf(x)) CASTS_TO_INTEGERS(x)                     \
  }                                                                                                                 \
  {                                                                                                                 \
    WITH(T##2, numbers)                                                                                             \
    NARROW_ARITHMETIC(T##2, 2) COMPARISONS(COMPARE_PAIRS) EXACT(__hcmadd(x, y, z)) WHOLE_NUMBERS(h2)                \
    EXACT(__low2##name##2(x)) EXACT(__high2##name##2(x)) EXACT(__lows2##name##2(x, y))                              \
    EXACT(__highs2##name##2(x, y)) EXACT(__lowhigh2highlow(x)) EXACT(__##name##22float2(x))                         \
  }                                                                                                                 \
  { WITH(T, sample) WITHIN(1, htanh_approx(x)) }                                                                    \
  { WITH(T##2, sample) NARROW_MATH(h2) WITHIN(1, h2tanh_approx(x)) }                                                \
  { WITH(float, floats) EVERY_MODE(__float2##name, x) EXACT(__floats2##name##2_rn(x, y)) }                          \
  { WITH(double, doubles) EXACT(__double2##name(x)) }                                                               \
  FROM_INTEGER(T, name, short, short, every_halfword) FROM_INTEGER(T, name, ushort, unsigned short, every_halfword) \
  FROM_INTEGER(T, name, int, int, words) FROM_INTEGER(T, name, uint, unsigned, words)                               \
  FROM_INTEGER(T, name, ll, long long, longs) FROM_INTEGER(T, name, ull, unsigned long long, longs)                 \
  {                                                                                                                 \
    WITH(unsigned char, every_byte)                                                                                 \
    EXACT(CUDART_ZERO_##NAME) EXACT(CUDART_NEG_ZERO_##NAME) EXACT(CUDART_MIN_DENORM_##NAME)                         \
    EXACT(CUDART_ONE_##NAME) EXACT(CUDART_MAX_NORMAL_##NAME) EXACT(CUDART_INF_##NAME) EXACT(CUDART_NAN_##NAME)      \
  }

#define CASTS_TO_INTEGERS(x)                                                                            \
  EXACT(static_cast<bool>(x)) EXACT(static_cast<signed char>(x)) EXACT(static_cast<unsigned char>(x))   \
  EXACT(static_cast<short>(x)) EXACT(static_cast<unsigned short>(x)) EXACT(static_cast<int>(x))         \
  EXACT(static_cast<unsigned>(x)) EXACT(static_cast<long long>(x)) EXACT(static_cast<unsigned long>(x))
// NOLINTEND(bugprone-macro-parentheses)

__device__ inline void half_rows(trial& shared) { NARROW_ROWS(__half, half, FP16, __nv_bfloat16, halves, half_sample) }
__device__ inline void bfloat_rows(trial& shared) {
  NARROW_ROWS(__nv_bfloat16, bfloat16, BF16, __half, bfloats, bfloat_sample)
}
// clang-format on

}  // namespace functions
