// A long double has 11 or more bits to spare over a double, and a far wider range, so plain methods are enough.
#include <cmath>
#include <cohort/sim/cuda/special.hpp>
#include <numbers>

// glibc declares this name without defining it, so a template would lose to that. A program's own wins over this one.
// NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name): glibc's names are reserved
extern "C" [[gnu::weak]] float __tanhf(float x) noexcept { return std::tanh(x); }

namespace cohort::detail::sim::special {
namespace {

using real = long double;

constexpr real pi = std::numbers::pi_v<real>;
constexpr real sqrt2 = std::numbers::sqrt2_v<real>;
constexpr real inv_sqrtpi = std::numbers::inv_sqrtpi_v<real>;

// Each of Newton's steps doubles the correct digits, from a first guess that has about one.
constexpr int newton_steps = 7;

real erf_slope(real x) { return 2 * inv_sqrtpi * std::exp(-x * x); }

// For |y| up to a half.
real erfinv_in_centre(real y) {
  real x = y / erf_slope(0);
  for (int step = 0; step < newton_steps; ++step) x -= (std::erf(x) - y) / erf_slope(x);
  return x;
}

// For y up to a half. The logarithm of erfc is concave, so the steps approach its root from one side.
real erfcinv_in_tail(real y) {
  if (y == 0) return HUGE_VALL;
  real x = std::sqrt(-std::log(y));
  for (int step = 0; step < newton_steps; ++step) {
    const real reached = std::erfc(x);
    x += std::log(reached / y) * reached / erf_slope(x);
  }
  return x;
}

// The power series, whose terms all have one sign.
real bessel_i(int order, real x) {
  constexpr real overflows_double = 720;
  real term = order == 0 ? 1 : x / 2;
  if (std::fabs(x) > overflows_double) return term * HUGE_VALL;
  real sum = term;
  for (int k = 1; std::fabs(term) > std::fabs(sum) * 0x1p-66L; ++k) {
    term = term * x * x / (4 * k * (k + order));
    sum += term;
  }
  return std::isnan(x) ? x : sum;
}

}  // namespace

real sinpi(real x) {
  const real turn = std::remainder(x, real{2});
  const real folded = std::fabs(turn) > 0.5L ? std::copysign(real{1}, turn) - turn : turn;
  return folded == 0 ? std::copysign(real{0}, x) : std::sin(pi * folded);
}

real cospi(real x) { return std::sin(pi * (0.5L - std::fabs(std::remainder(x, real{2})))); }
real rcbrt(real x) { return 1 / std::cbrt(x); }

real erfinv(real x) {
  return std::fabs(x) <= 0.5L ? erfinv_in_centre(x) : std::copysign(erfcinv_in_tail(1 - std::fabs(x)), x);
}

real erfcinv(real x) { return x < 0.5L ? erfcinv_in_tail(x) : erfinv(1 - x); }

real erfcx(real x) {
  constexpr real overflows_double = -27, erfc_vanishes = 100;
  if (x < overflows_double) return HUGE_VALL;
  const real square = x * x;
  // The last factor restores what rounding took from the square.
  if (x < erfc_vanishes) return std::exp(square) * std::erfc(x) * (1 + std::fma(x, x, -square));
  real asymptotic_series = 1;
  for (int odd = 11; odd > 0; odd -= 2) asymptotic_series = 1 - odd * asymptotic_series / (2 * square);
  return asymptotic_series * inv_sqrtpi / x;
}

real normcdf(real x) { return std::erfc(-x / sqrt2) / 2; }
real normcdfinv(real x) { return 0 - sqrt2 * erfcinv(2 * x); }
real cyl_bessel_i0(real x) { return bessel_i(0, x); }
real cyl_bessel_i1(real x) { return bessel_i(1, x); }

}  // namespace cohort::detail::sim::special
