// Device math that the C library lacks. The fast approximations are as exact as their ordinary forms.
#pragma once

// NOLINTBEGIN(modernize-deprecated-headers): kernels call these functions without std::.
#include <limits.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
// NOLINTEND(modernize-deprecated-headers)

// glibc declares some of these names without defining them, and noexcept has to agree with it.
inline float rsqrtf(float x) noexcept { return 1 / sqrtf(x); }
inline double rsqrt(double x) noexcept { return 1 / sqrt(x); }
inline float __expf(float x) noexcept { return expf(x); }
inline float __exp10f(float x) noexcept { return powf(10, x); }
inline float __logf(float x) noexcept { return logf(x); }
inline float __log2f(float x) noexcept { return log2f(x); }
inline float __log10f(float x) noexcept { return log10f(x); }
inline float __powf(float x, float y) noexcept { return powf(x, y); }
inline float __sinf(float x) noexcept { return sinf(x); }
inline float __cosf(float x) noexcept { return cosf(x); }
inline float __tanf(float x) noexcept { return tanf(x); }
// NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name): glibc's names are reserved
inline void __sincosf(float x, float* sine, float* cosine) noexcept { sincosf(x, sine, cosine); }
inline float fdividef(float x, float y) { return x / y; }
inline float __fdividef(float x, float y) { return x / y; }
inline float __saturatef(float x) { return x > 0 ? fminf(x, 1) : 0; }

// clang-format off
template <class = void> double fdivide(double x, double y) { return x / y; }
template <class = void> float rsqrt(float x) { return rsqrtf(x); }
template <class = void> float exp10(float x) { return exp10f(x); }
template <class = void> void sincos(float x, float* sine, float* cosine) { sincosf(x, sine, cosine); }
// clang-format on

// Overloads rather than templates, so that they win over std::min and std::max where both are visible.
#define COHORT_SIM_MIN_MAX(T, smaller, larger) \
  inline T min(T x, T y) { return smaller; }   \
  inline T max(T x, T y) { return larger; }

#define COHORT_SIM_MIXED_MIN_MAX(Common, Other)                                   \
  inline Common min(Common x, Other y) { return min(x, static_cast<Common>(y)); } \
  inline Common min(Other x, Common y) { return min(static_cast<Common>(x), y); } \
  inline Common max(Common x, Other y) { return max(x, static_cast<Common>(y)); } \
  inline Common max(Other x, Common y) { return max(static_cast<Common>(x), y); }

// NOLINTBEGIN(bugprone-macro-parentheses): T is a type.
#define COHORT_SIM_INTEGER_MIN_MAX(T)                          \
  COHORT_SIM_MIN_MAX(T, y < x ? y : x, x < y ? y : x)          \
  COHORT_SIM_MIN_MAX(unsigned T, y < x ? y : x, x < y ? y : x) \
  COHORT_SIM_MIXED_MIN_MAX(unsigned T, T)
// NOLINTEND(bugprone-macro-parentheses)

COHORT_SIM_INTEGER_MIN_MAX(int)
COHORT_SIM_INTEGER_MIN_MAX(long)
COHORT_SIM_INTEGER_MIN_MAX(long long)
COHORT_SIM_MIN_MAX(float, fminf(x, y), fmaxf(x, y))
COHORT_SIM_MIN_MAX(double, fmin(x, y), fmax(x, y))
COHORT_SIM_MIXED_MIN_MAX(double, float)

// clang-format off
#define COHORT_SIM_NAMED_MIN_MAX(prefix, T)                                   \
  template <class = void> T prefix##min(T x, T y) { return y < x ? y : x; }   \
  template <class = void> T prefix##max(T x, T y) { return x < y ? y : x; }

COHORT_SIM_NAMED_MIN_MAX(u, unsigned)
COHORT_SIM_NAMED_MIN_MAX(ll, long long)
COHORT_SIM_NAMED_MIN_MAX(ull, unsigned long long)
// clang-format on

#undef COHORT_SIM_NAMED_MIN_MAX
#undef COHORT_SIM_INTEGER_MIN_MAX
#undef COHORT_SIM_MIXED_MIN_MAX
#undef COHORT_SIM_MIN_MAX
