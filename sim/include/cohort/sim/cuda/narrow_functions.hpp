// The functions of a 16-bit float `T` and of its `Pair`, as tables. They are no templates over the type, so that their
// arguments convert as they do in CUDA.
#pragma once

#include <cohort/sim/cuda/narrow_float.hpp>

// clang-format off
// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are types, and parts of declarations.

// A function of one to three numbers, and the function of pairs that applies it to each half.
#define COHORT_SIM_NARROW_1(T, Pair, name, pair_name, result)                               \
  template <class = void> T name(T x) { return result; }                                    \
  template <class V = void> Pair pair_name(Pair a) { return {name<V>(a.x), name<V>(a.y)}; }
#define COHORT_SIM_NARROW_2(T, Pair, name, pair_name, result)                                                          \
  template <class = void> constexpr T name(T x, T y) { return result; }                                                \
  template <class V = void> constexpr Pair pair_name(Pair a, Pair b) { return {name<V>(a.x, b.x), name<V>(a.y, b.y)}; }
#define COHORT_SIM_NARROW_3(T, Pair, name, pair_name, result)        \
  template <class = void> T name(T x, T y, T z) { return result; }   \
  template <class V = void> Pair pair_name(Pair a, Pair b, Pair c) { \
    return {name<V>(a.x, b.x, c.x), name<V>(a.y, b.y, c.y)};         \
  }

#define COHORT_SIM_NARROW_MATH(T, Pair, name, function)                \
  COHORT_SIM_NARROW_1(T, Pair, h##name, h2##name, function(double{x}))

#define COHORT_SIM_NARROW_OPERATOR(T, Pair, name, op)                                             \
  COHORT_SIM_NARROW_2(T, Pair, name##_rn, name##2_rn, x op y)                                     \
  COHORT_SIM_NARROW_2(T, Pair, name##_sat, name##2_sat, cohort::detail::sim::within_unit(x op y))

// Of pairs, a comparison gives 1.0 or 0.0 for each half, or a mask, or whether it holds in both.
#define COHORT_SIM_NARROW_PAIR_COMPARISON(Pair, name)                                                               \
  template <class = void> Pair __h##name##2(Pair a, Pair b) { return {__h##name(a.x, b.x), __h##name(a.y, b.y)}; }  \
  template <class = void> bool __hb##name##2(Pair a, Pair b) { return __h##name(a.x, b.x) && __h##name(a.y, b.y); } \
  template <class = void> unsigned __h##name##2_mask(Pair a, Pair b) {                                              \
    return (__h##name(a.x, b.x) ? 0xFFFFU : 0) | (__h##name(a.y, b.y) ? 0xFFFF0000U : 0);                           \
  }

// The unordered form of a comparison holds where its opposite does not.
#define COHORT_SIM_NARROW_COMPARISON(T, Pair, name, opposite)                          \
  template <class = void> bool __h##name##u(T x, T y) { return !__h##opposite(x, y); } \
  COHORT_SIM_NARROW_PAIR_COMPARISON(Pair, name)                                        \
  COHORT_SIM_NARROW_PAIR_COMPARISON(Pair, name##u)

// MODES and other macros of that kind are from rounding.hpp.
#define COHORT_SIM_NARROW_FROM(MODES, T, name, From) MODES(T, name, (From x), to_narrow<T>(x, mode))
#define COHORT_SIM_NARROW_TO(MODES, T, name, To) MODES(To, name, (T x), to_integer<To>(float{x}, mode))
#define COHORT_SIM_NARROW_INTEGER(T, name, integer, Integer)                      \
  COHORT_SIM_NARROW_FROM(COHORT_SIM_EVERY_MODE, T, __##integer##2##name, Integer) \
  COHORT_SIM_NARROW_TO(COHORT_SIM_EVERY_MODE, T, __##name##2##integer, Integer)

// `name` is the type's in the names of functions: half or bfloat16.
#define COHORT_SIM_NARROW_FUNCTIONS(T, Pair, name)                                                         \
  constexpr T __float2##name(float x) { return x; }                                                        \
  constexpr T __float2##name##_rn(float x) { return x; }                                                   \
  constexpr T __double2##name(double x) { return x; }                                                      \
  constexpr T __int2##name##_rn(int x) { return x; }                                                       \
  constexpr T __uint2##name##_rn(unsigned x) { return x; }                                                 \
  constexpr float __##name##2float(T x) { return x; }                                                      \
  inline int __##name##2int_rn(T x) { return __float2int_rn(x); }                                          \
  inline int __##name##2int_rz(T x) { return __float2int_rz(x); }                                          \
  template <class = void> signed char __##name##2char_rz(T x) { return static_cast<signed char>(x); }      \
  template <class = void> unsigned char __##name##2uchar_rz(T x) { return static_cast<unsigned char>(x); } \
  COHORT_SIM_NARROW_FROM(COHORT_SIM_DIRECTED, T, __float2##name, float)                                    \
  COHORT_SIM_NARROW_FROM(COHORT_SIM_DIRECTED, T, __int2##name, int)                                        \
  COHORT_SIM_NARROW_FROM(COHORT_SIM_DIRECTED, T, __uint2##name, unsigned)                                  \
  COHORT_SIM_NARROW_TO(COHORT_SIM_UP_DOWN, T, __##name##2int, int)                                         \
  COHORT_SIM_NARROW_TO(COHORT_SIM_EVERY_MODE, T, __##name##2uint, unsigned)                                \
  COHORT_SIM_NARROW_INTEGER(T, name, short, short)                                                         \
  COHORT_SIM_NARROW_INTEGER(T, name, ushort, unsigned short)                                               \
  COHORT_SIM_NARROW_INTEGER(T, name, ll, long long)                                                        \
  COHORT_SIM_NARROW_INTEGER(T, name, ull, unsigned long long)                                              \
                                                                                                           \
  constexpr short __##name##_as_short(T x) { return __builtin_bit_cast(short, x); }                        \
  constexpr unsigned short __##name##_as_ushort(T x) { return __builtin_bit_cast(unsigned short, x); }     \
  constexpr T __short_as_##name(short x) { return __builtin_bit_cast(T, x); }                              \
  constexpr T __ushort_as_##name(unsigned short x) { return __builtin_bit_cast(T, x); }                    \
                                                                                                           \
  constexpr Pair make_##name##2(T low, T high) { return {low, high}; }                                     \
  constexpr Pair __halves2##name##2(T low, T high) { return {low, high}; }                                 \
  constexpr Pair __##name##2##name##2(T both) { return {both, both}; }                                     \
  constexpr Pair __floats2##name##2_rn(float low, float high) { return {low, high}; }                      \
  constexpr Pair __float2##name##2_rn(float both) { return {both, both}; }                                 \
  constexpr Pair __float22##name##2_rn(float2 a) { return {a.x, a.y}; }                                    \
  constexpr float2 __##name##22float2(Pair a) { return {a.x, a.y}; }                                       \
  constexpr T __low2##name(Pair a) { return a.x; }                                                         \
  constexpr T __high2##name(Pair a) { return a.y; }                                                        \
  template <class = void> Pair __low2##name##2(Pair a) { return {a.x, a.x}; }                              \
  template <class = void> Pair __high2##name##2(Pair a) { return {a.y, a.y}; }                             \
  template <class = void> Pair __lows2##name##2(Pair a, Pair b) { return {a.x, b.x}; }                     \
  template <class = void> Pair __highs2##name##2(Pair a, Pair b) { return {a.y, b.y}; }                    \
  template <class = void> Pair __lowhigh2highlow(Pair a) { return {a.y, a.x}; }                            \
                                                                                                           \
  COHORT_SIM_NARROW_OPERATOR(T, Pair, __hadd, +)                                                           \
  COHORT_SIM_NARROW_OPERATOR(T, Pair, __hsub, -)                                                           \
  COHORT_SIM_NARROW_OPERATOR(T, Pair, __hmul, *)                                                           \
  COHORT_SIM_NARROW_2(T, Pair, __hmin_nan, __hmin2_nan, x != x || y != y ? x + y : __hmin(x, y))           \
  COHORT_SIM_NARROW_2(T, Pair, __hmax_nan, __hmax2_nan, x != x || y != y ? x + y : __hmax(x, y))           \
  COHORT_SIM_NARROW_3(T, Pair, __hfma_sat, __hfma2_sat, cohort::detail::sim::within_unit(__hfma(x, y, z))) \
  COHORT_SIM_NARROW_3(T, Pair, __hfma_relu, __hfma2_relu, __hmax_nan(__hfma(x, y, z), T{0}))               \
  template <class = void> Pair __hcmadd(Pair a, Pair b, Pair c) {                                          \
    return {__hfma(-a.y, b.y, __hfma(a.x, b.x, c.x)), __hfma(a.y, b.x, __hfma(a.x, b.y, c.y))};            \
  }                                                                                                        \
                                                                                                           \
  COHORT_SIM_NARROW_COMPARISON(T, Pair, eq, ne)                                                            \
  COHORT_SIM_NARROW_COMPARISON(T, Pair, ne, eq)                                                            \
  COHORT_SIM_NARROW_COMPARISON(T, Pair, lt, ge)                                                            \
  COHORT_SIM_NARROW_COMPARISON(T, Pair, le, gt)                                                            \
  COHORT_SIM_NARROW_COMPARISON(T, Pair, gt, le)                                                            \
  COHORT_SIM_NARROW_COMPARISON(T, Pair, ge, lt)                                                            \
  template <class = void> Pair __hisnan2(Pair a) { return {__hisnan(a.x), __hisnan(a.y)}; }                \
                                                                                                           \
  COHORT_SIM_NARROW_MATH(T, Pair, ceil, ceil)                                                              \
  COHORT_SIM_NARROW_MATH(T, Pair, floor, floor)                                                            \
  COHORT_SIM_NARROW_MATH(T, Pair, rint, rint)                                                              \
  COHORT_SIM_NARROW_MATH(T, Pair, trunc, trunc)                                                            \
  COHORT_SIM_NARROW_MATH(T, Pair, rcp, 1 /)                                                                \
  COHORT_SIM_NARROW_MATH(T, Pair, sqrt, sqrt)                                                              \
  COHORT_SIM_NARROW_MATH(T, Pair, rsqrt, rsqrt)                                                            \
  COHORT_SIM_NARROW_MATH(T, Pair, exp, exp)                                                                \
  COHORT_SIM_NARROW_MATH(T, Pair, exp2, exp2)                                                              \
  COHORT_SIM_NARROW_MATH(T, Pair, exp10, exp10)                                                            \
  COHORT_SIM_NARROW_MATH(T, Pair, log, log)                                                                \
  COHORT_SIM_NARROW_MATH(T, Pair, log2, log2)                                                              \
  COHORT_SIM_NARROW_MATH(T, Pair, log10, log10)                                                            \
  COHORT_SIM_NARROW_MATH(T, Pair, sin, sin)                                                                \
  COHORT_SIM_NARROW_MATH(T, Pair, cos, cos)                                                                \
  COHORT_SIM_NARROW_MATH(T, Pair, tanh, tanh)                                                              \
  COHORT_SIM_NARROW_MATH(T, Pair, tanh_approx, tanh)

// NOLINTEND(bugprone-macro-parentheses)
// clang-format on
