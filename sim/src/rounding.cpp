// Rounding in a chosen mode, by the CPU's own. Volatile values keep the arithmetic between the changes of mode.
#include <cfenv>
#include <cmath>
#include <cohort/sim/cuda/rounding.hpp>

namespace cohort::detail::sim {
namespace {

template <class Step>
auto in_mode(rounding mode, Step step) {
  constexpr int modes[]{FE_TONEAREST, FE_TOWARDZERO, FE_UPWARD, FE_DOWNWARD};
  const int before = std::fegetround();
  std::fesetround(modes[static_cast<int>(mode)]);
  const auto result = rounded(step());
  std::fesetround(before);
  return result;
}

}  // namespace

template <class T>
T calculate(arithmetic operation, rounding mode, T x, T y, T z) {
  return in_mode(mode, [&] {
    const T first = rounded(x);
    switch (operation) {
      case arithmetic::add: return first + y;
      case arithmetic::subtract: return first - y;
      case arithmetic::multiply: return first * y;
      case arithmetic::divide: return first / y;
      case arithmetic::square_root: return std::sqrt(first);
      case arithmetic::multiply_add: break;
    }
    return std::fma(first, y, z);
  });
}

template <class T>
T narrowed(long double value, rounding mode) {
  return in_mode(mode, [&] { return static_cast<T>(rounded(value)); });
}

template float calculate(arithmetic, rounding, float, float, float);
template double calculate(arithmetic, rounding, double, double, double);
template float narrowed(long double, rounding);
template double narrowed(long double, rounding);

double whole_number(double value, rounding mode) {
  switch (mode) {
    case rounding::rz: return std::trunc(value);
    case rounding::ru: return std::ceil(value);
    case rounding::rd: return std::floor(value);
    case rounding::rn: break;
  }
  return std::nearbyint(value);
}

}  // namespace cohort::detail::sim
