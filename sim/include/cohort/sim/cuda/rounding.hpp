// Arithmetic and conversions that name their rounding mode.
#pragma once

#include <type_traits>

namespace cohort::detail::sim {

/// CUDA's suffixes: to nearest even, toward zero, up and down.
enum class rounding : unsigned char { rn, rz, ru, rd };

enum class arithmetic : unsigned char { add, subtract, multiply, divide, square_root, multiply_add };

/// The exact result, rounded once. `T` is float or double.
template <class T>
T calculate(arithmetic operation, rounding mode, T x, T y = 0, T z = 0);

/// Rounds to a float or a double. A long double holds every 64-bit integer.
template <class T>
T narrowed(long double value, rounding mode);

double whole_number(double value, rounding mode);

/// Rounds toward zero. A GPU's conversion saturates and has a result for NaN, where that of C++ is undefined.
template <class Integer, class Real>
constexpr Integer saturated(Real value) {
  constexpr auto top_bit = 1ULL << (8 * sizeof(Integer) - 1);
  constexpr auto least = static_cast<Integer>(std::is_signed_v<Integer> ? top_bit : 0);
  constexpr auto most = static_cast<Integer>(~least);
  if (value != value) return static_cast<Integer>(sizeof(Integer) == 8 || sizeof(Real) == 8 ? top_bit : 0);
  if (value <= static_cast<Real>(least)) return least;
  return value >= static_cast<Real>(most) ? most : static_cast<Integer>(value);
}

template <class Integer, class Real>
Integer to_integer(Real value, rounding mode) {
  return saturated<Integer>(static_cast<Real>(whole_number(value, mode)));
}

/// Keeps the compiler from fusing the operation that gave `value` with the next one.
template <class T>
T rounded(T value) {
  const volatile T stored = value;
  return stored;
}

}  // namespace cohort::detail::sim

inline float __fadd_rn(float x, float y) { return cohort::detail::sim::rounded(x + y); }
inline float __fsub_rn(float x, float y) { return cohort::detail::sim::rounded(x - y); }
inline float __fmul_rn(float x, float y) { return cohort::detail::sim::rounded(x * y); }
inline float __fdiv_rn(float x, float y) { return x / y; }
inline float __fmaf_rn(float x, float y, float z) { return __builtin_fmaf(x, y, z); }
inline float __frcp_rn(float x) { return 1 / x; }
inline float __fsqrt_rn(float x) { return __builtin_sqrtf(x); }
inline float __frsqrt_rn(float x) { return static_cast<float>(1 / __builtin_sqrt(static_cast<double>(x))); }
inline double __dadd_rn(double x, double y) { return cohort::detail::sim::rounded(x + y); }
inline double __dsub_rn(double x, double y) { return cohort::detail::sim::rounded(x - y); }
inline double __dmul_rn(double x, double y) { return cohort::detail::sim::rounded(x * y); }
inline double __ddiv_rn(double x, double y) { return x / y; }
inline double __fma_rn(double x, double y, double z) { return __builtin_fma(x, y, z); }

inline int __float2int_rn(float x) { return cohort::detail::sim::saturated<int>(__builtin_nearbyintf(x)); }
inline int __float2int_rz(float x) { return cohort::detail::sim::saturated<int>(x); }
inline int __float2int_rd(float x) { return cohort::detail::sim::saturated<int>(__builtin_floorf(x)); }
inline int __float2int_ru(float x) { return cohort::detail::sim::saturated<int>(__builtin_ceilf(x)); }
inline float __int2float_rn(int x) { return static_cast<float>(x); }
inline float __uint2float_rn(unsigned x) { return static_cast<float>(x); }

// clang-format off
// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are types, and parts of declarations.

// Each row defines `name` with the suffixes of some modes. `call` names a function of the simulator, and uses `mode`.
#define COHORT_SIM_MODE(suffix, T, name, parameters, call)           \
  template <auto mode = cohort::detail::sim::rounding::suffix>       \
  T name##_##suffix parameters { return cohort::detail::sim::call; }
#define COHORT_SIM_UP_DOWN(...) COHORT_SIM_MODE(ru, __VA_ARGS__) COHORT_SIM_MODE(rd, __VA_ARGS__)
#define COHORT_SIM_DIRECTED(...) COHORT_SIM_MODE(rz, __VA_ARGS__) COHORT_SIM_UP_DOWN(__VA_ARGS__)
#define COHORT_SIM_EVERY_MODE(...) COHORT_SIM_MODE(rn, __VA_ARGS__) COHORT_SIM_DIRECTED(__VA_ARGS__)

#define COHORT_SIM_CALCULATE(T, operation, ...)                               \
  calculate<T>(cohort::detail::sim::arithmetic::operation, mode, __VA_ARGS__)

#define COHORT_SIM_ARITHMETIC(T, letter, fma, UNARY_MODES)                                     \
  COHORT_SIM_DIRECTED(T, __##letter##add, (T x, T y), COHORT_SIM_CALCULATE(T, add, x, y))      \
  COHORT_SIM_DIRECTED(T, __##letter##sub, (T x, T y), COHORT_SIM_CALCULATE(T, subtract, x, y)) \
  COHORT_SIM_DIRECTED(T, __##letter##mul, (T x, T y), COHORT_SIM_CALCULATE(T, multiply, x, y)) \
  COHORT_SIM_DIRECTED(T, __##letter##div, (T x, T y), COHORT_SIM_CALCULATE(T, divide, x, y))   \
  COHORT_SIM_DIRECTED(T, fma, (T x, T y, T z), COHORT_SIM_CALCULATE(T, multiply_add, x, y, z)) \
  UNARY_MODES(T, __##letter##rcp, (T x), COHORT_SIM_CALCULATE(T, divide, 1, x))                \
  UNARY_MODES(T, __##letter##sqrt, (T x), COHORT_SIM_CALCULATE(T, square_root, x))

COHORT_SIM_ARITHMETIC(float, f, __fmaf, COHORT_SIM_DIRECTED)
COHORT_SIM_ARITHMETIC(double, d, __fma, COHORT_SIM_EVERY_MODE)
COHORT_SIM_EVERY_MODE(float, __fmaf_ieee, (float x, float y, float z),
                      COHORT_SIM_CALCULATE(float, multiply_add, x, y, z))

#define COHORT_SIM_TO_INTEGER(MODES, Real, name, Integer) MODES(Integer, name, (Real x), to_integer<Integer>(x, mode))
#define COHORT_SIM_TO_REAL(MODES, From, name, Real) MODES(Real, name, (From x), narrowed<Real>(x, mode))

COHORT_SIM_TO_INTEGER(COHORT_SIM_EVERY_MODE, float, __float2uint, unsigned)
COHORT_SIM_TO_INTEGER(COHORT_SIM_EVERY_MODE, float, __float2ll, long long)
COHORT_SIM_TO_INTEGER(COHORT_SIM_EVERY_MODE, float, __float2ull, unsigned long long)
COHORT_SIM_TO_INTEGER(COHORT_SIM_EVERY_MODE, double, __double2int, int)
COHORT_SIM_TO_INTEGER(COHORT_SIM_EVERY_MODE, double, __double2uint, unsigned)
COHORT_SIM_TO_INTEGER(COHORT_SIM_EVERY_MODE, double, __double2ll, long long)
COHORT_SIM_TO_INTEGER(COHORT_SIM_EVERY_MODE, double, __double2ull, unsigned long long)
COHORT_SIM_TO_REAL(COHORT_SIM_DIRECTED, int, __int2float, float)
COHORT_SIM_TO_REAL(COHORT_SIM_DIRECTED, unsigned, __uint2float, float)
COHORT_SIM_TO_REAL(COHORT_SIM_EVERY_MODE, long long, __ll2float, float)
COHORT_SIM_TO_REAL(COHORT_SIM_EVERY_MODE, unsigned long long, __ull2float, float)
COHORT_SIM_TO_REAL(COHORT_SIM_EVERY_MODE, double, __double2float, float)
COHORT_SIM_TO_REAL(COHORT_SIM_EVERY_MODE, long long, __ll2double, double)
COHORT_SIM_TO_REAL(COHORT_SIM_EVERY_MODE, unsigned long long, __ull2double, double)
template <class = void> double __int2double_rn(int x) { return x; }
template <class = void> double __uint2double_rn(unsigned x) { return x; }

// NOLINTEND(bugprone-macro-parentheses)
// clang-format on

#undef COHORT_SIM_TO_REAL
#undef COHORT_SIM_TO_INTEGER
#undef COHORT_SIM_ARITHMETIC
#undef COHORT_SIM_CALCULATE
