// The functions that CUDA adds to <math.h>. They are computed in long double, and then rounded.
#pragma once

namespace cohort::detail::sim::special {

long double sinpi(long double x);
long double cospi(long double x);
long double rcbrt(long double x);
long double erfinv(long double x);
long double erfcinv(long double x);
long double erfcx(long double x);
long double normcdf(long double x);
long double normcdfinv(long double x);
long double cyl_bessel_i0(long double x);
long double cyl_bessel_i1(long double x);

/// As hypot has it, an infinite coordinate wins over a NaN.
template <class T>
long double length(int count, const T* coordinates) {
  long double result = 0;
  for (int i = 0; i < count; ++i) result = __builtin_hypotl(result, coordinates[i]);
  return result;
}

template <class T, int Count>
long double length(const T (&coordinates)[Count]) {
  return length(Count, coordinates);
}

}  // namespace cohort::detail::sim::special

// clang-format off
// NOLINTBEGIN(bugprone-macro-parentheses): T is a type.
#define COHORT_SIM_UNARY(T, name, function)                                                    \
  template <class = void> T name(T x) { return T(cohort::detail::sim::special::function(x)); }

// The name alone takes a double or a float, and with an f a float.
#define COHORT_SIM_THREE_FORMS(FORM, name) FORM(double, name, name) FORM(float, name, name) FORM(float, name##f, name)

COHORT_SIM_THREE_FORMS(COHORT_SIM_UNARY, sinpi)
COHORT_SIM_THREE_FORMS(COHORT_SIM_UNARY, cospi)
COHORT_SIM_THREE_FORMS(COHORT_SIM_UNARY, rcbrt)
COHORT_SIM_THREE_FORMS(COHORT_SIM_UNARY, erfinv)
COHORT_SIM_THREE_FORMS(COHORT_SIM_UNARY, erfcinv)
COHORT_SIM_THREE_FORMS(COHORT_SIM_UNARY, erfcx)
COHORT_SIM_THREE_FORMS(COHORT_SIM_UNARY, normcdf)
COHORT_SIM_THREE_FORMS(COHORT_SIM_UNARY, normcdfinv)
COHORT_SIM_THREE_FORMS(COHORT_SIM_UNARY, cyl_bessel_i0)
COHORT_SIM_THREE_FORMS(COHORT_SIM_UNARY, cyl_bessel_i1)

#define COHORT_SIM_SINCOSPI(T, name, unused)                   \
  template <class = void> void name(T x, T* sine, T* cosine) { \
    *sine = T(cohort::detail::sim::special::sinpi(x));         \
    *cosine = T(cohort::detail::sim::special::cospi(x));       \
  }

COHORT_SIM_THREE_FORMS(COHORT_SIM_SINCOSPI, sincospi)

#define COHORT_SIM_LENGTH(T, name, parameters, ...)                                               \
  template <class Real = T>                                                                       \
  T name parameters { return T(cohort::detail::sim::special::length<Real>(__VA_ARGS__)); }        \
  template <class Real = T>                                                                       \
  T r##name parameters { return T(1 / cohort::detail::sim::special::length<Real>(__VA_ARGS__)); }

#define COHORT_SIM_LENGTHS(T, f)                                                          \
  COHORT_SIM_LENGTH(T, norm##f, (int count, const T* point), count, point)                \
  COHORT_SIM_LENGTH(T, norm3d##f, (T x, T y, T z), {x, y, z})                             \
  COHORT_SIM_LENGTH(T, norm4d##f, (T x, T y, T z, T w), {x, y, z, w})                     \
  template <class = void> T rhypot##f(T x, T y) { return T(1 / __builtin_hypotl(x, y)); }

COHORT_SIM_LENGTHS(double, )
COHORT_SIM_LENGTHS(float, f)
// NOLINTEND(bugprone-macro-parentheses)
// clang-format on

#undef COHORT_SIM_LENGTHS
#undef COHORT_SIM_LENGTH
#undef COHORT_SIM_SINCOSPI
#undef COHORT_SIM_THREE_FORMS
#undef COHORT_SIM_UNARY
