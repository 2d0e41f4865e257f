// What the two 16-bit floating-point formats have in common.
#pragma once

#include <cohort/sim/cuda.hpp>
#include <cohort/sim/cuda/narrow_format.hpp>

#include <cstdint>
#include <type_traits>

namespace cohort::detail::sim {

template <class Narrow, class T>
constexpr Narrow to_narrow(T value, rounding mode) {
  return __builtin_bit_cast(Narrow, static_cast<std::uint16_t>(Narrow::format::encode(odd_double(value), mode)));
}

/// Clamps to the range from 0 to 1, and takes NaN to 0.
template <class Narrow>
constexpr Narrow within_unit(Narrow x) {
  return float{x} > 1 ? Narrow{1} : float{x} > 0 ? x : Narrow{0};
}

// NOLINTBEGIN(bugprone-crtp-constructor-accessibility): an inherited constructor keeps its access.

/// The base of `Self`, a 16-bit number. A float has over twice the precision, so arithmetic through it rounds
/// correctly. Comparisons go through the conversion to float. `Raw` is a struct of its bits.
template <class Self, int FractionBits, class Raw>
class narrow_float {
 public:
  using format = narrow_format<16, FractionBits>;

  narrow_float() = default;

  template <class T>
    requires std::is_arithmetic_v<T>
  constexpr narrow_float(T value) : bits_{static_cast<std::uint16_t>(format::encode(odd_double(value)))} {}

  template <class Other, int OtherBits, class OtherRaw>
  constexpr explicit narrow_float(narrow_float<Other, OtherBits, OtherRaw> other) : narrow_float{float{other}} {}

  template <class T>
    requires std::is_same_v<T, Raw>
  constexpr narrow_float(T raw) : bits_{raw.x} {}

  constexpr operator Raw() const { return {bits_}; }
  constexpr operator float() const { return format::decode(bits_); }

  template <class T>
    requires(std::is_integral_v<T> && !std::is_same_v<T, bool>)
  constexpr explicit operator T() const {
    return saturated<T>(format::decode(bits_));
  }

  friend constexpr Self operator+(Self x) { return x; }
  friend constexpr Self operator-(Self x) { return -float{x}; }
  friend constexpr Self operator+(Self x, Self y) { return float{x} + float{y}; }
  friend constexpr Self operator-(Self x, Self y) { return float{x} - float{y}; }
  friend constexpr Self operator*(Self x, Self y) { return float{x} * float{y}; }
  friend constexpr Self operator/(Self x, Self y) { return float{x} / float{y}; }
  friend constexpr Self& operator+=(Self& x, Self y) { return x = x + y; }
  friend constexpr Self& operator-=(Self& x, Self y) { return x = x - y; }
  friend constexpr Self& operator*=(Self& x, Self y) { return x = x * y; }
  friend constexpr Self& operator/=(Self& x, Self y) { return x = x / y; }
  friend constexpr Self& operator++(Self& x) { return x += Self{1}; }
  friend constexpr Self& operator--(Self& x) { return x -= Self{1}; }

  friend constexpr Self operator++(Self& x, int) {
    const Self before = x;
    ++x;
    return before;
  }

  friend constexpr Self operator--(Self& x, int) {
    const Self before = x;
    --x;
    return before;
  }

  friend constexpr Self __hadd(Self x, Self y) { return x + y; }
  friend constexpr Self __hsub(Self x, Self y) { return x - y; }
  friend constexpr Self __hmul(Self x, Self y) { return x * y; }
  friend constexpr Self __hdiv(Self x, Self y) { return x / y; }
  friend constexpr Self __hneg(Self x) { return -x; }
  friend Self __habs(Self x) { return fabsf(x); }
  friend Self __hfma(Self x, Self y, Self z) { return odd_fma(x, y, z); }
  friend constexpr Self __hmin(Self x, Self y) { return y != y || x < y || (x == y && x.bits_ > y.bits_) ? x : y; }
  friend constexpr Self __hmax(Self x, Self y) { return -__hmin(-x, -y); }
  friend constexpr bool __heq(Self x, Self y) { return x == y; }
  friend constexpr bool __hne(Self x, Self y) { return x < y || x > y; }
  friend constexpr bool __hlt(Self x, Self y) { return x < y; }
  friend constexpr bool __hle(Self x, Self y) { return x <= y; }
  friend constexpr bool __hgt(Self x, Self y) { return x > y; }
  friend constexpr bool __hge(Self x, Self y) { return x >= y; }
  friend bool __hisnan(Self x) { return isnan(float{x}); }
  friend int __hisinf(Self x) { return isinf(float{x}) ? (float{x} < 0 ? -1 : 1) : 0; }

  friend Self atomicAdd(Self* address, Self value) {
    return atomic_update(address, value, [&](Self old) { return old + value; });
  }

 private:
  std::uint16_t bits_;
};

/// The base of `Self`, a pair of 16-bit numbers `x` and `y`. Operations apply to each.
template <class Self, class Raw>
struct narrow_pair {
  constexpr operator Raw() const { return __builtin_bit_cast(Raw, static_cast<const Self&>(*this)); }

  friend constexpr Self operator+(Self a) { return a; }
  friend constexpr Self operator-(Self a) { return {-a.x, -a.y}; }
  friend constexpr Self operator+(Self a, Self b) { return {a.x + b.x, a.y + b.y}; }
  friend constexpr Self operator-(Self a, Self b) { return {a.x - b.x, a.y - b.y}; }
  friend constexpr Self operator*(Self a, Self b) { return {a.x * b.x, a.y * b.y}; }
  friend constexpr Self operator/(Self a, Self b) { return {a.x / b.x, a.y / b.y}; }
  friend constexpr Self& operator+=(Self& a, Self b) { return a = a + b; }
  friend constexpr Self& operator-=(Self& a, Self b) { return a = a - b; }
  friend constexpr Self& operator*=(Self& a, Self b) { return a = a * b; }
  friend constexpr Self& operator/=(Self& a, Self b) { return a = a / b; }
  friend constexpr Self& operator++(Self& a) { return a += Self{1, 1}; }
  friend constexpr Self& operator--(Self& a) { return a -= Self{1, 1}; }
  friend constexpr Self operator++(Self& a, int) { return {a.x++, a.y++}; }
  friend constexpr Self operator--(Self& a, int) { return {a.x--, a.y--}; }

  // As in CUDA, a comparison holds only if it holds in both halves, and that goes for != too.
  friend constexpr bool operator==(Self a, Self b) { return a.x == b.x && a.y == b.y; }
  friend constexpr bool operator!=(Self a, Self b) { return a.x != b.x && a.y != b.y; }
  friend constexpr bool operator<(Self a, Self b) { return a.x < b.x && a.y < b.y; }
  friend constexpr bool operator<=(Self a, Self b) { return a.x <= b.x && a.y <= b.y; }
  friend constexpr bool operator>(Self a, Self b) { return b < a; }
  friend constexpr bool operator>=(Self a, Self b) { return b <= a; }

  friend constexpr Self __hadd2(Self a, Self b) { return a + b; }
  friend constexpr Self __hsub2(Self a, Self b) { return a - b; }
  friend constexpr Self __hmul2(Self a, Self b) { return a * b; }
  friend constexpr Self __h2div(Self a, Self b) { return a / b; }
  friend constexpr Self __hneg2(Self a) { return -a; }
  friend Self __habs2(Self a) { return {__habs(a.x), __habs(a.y)}; }
  friend Self __hfma2(Self a, Self b, Self c) { return {__hfma(a.x, b.x, c.x), __hfma(a.y, b.y, c.y)}; }
  friend Self __hmin2(Self a, Self b) { return {__hmin(a.x, b.x), __hmin(a.y, b.y)}; }
  friend Self __hmax2(Self a, Self b) { return {__hmax(a.x, b.x), __hmax(a.y, b.y)}; }
  friend constexpr float __low2float(Self a) { return a.x; }
  friend constexpr float __high2float(Self a) { return a.y; }

  friend Self atomicAdd(Self* address, Self value) {
    return atomic_update(address, value, [&](Self old) { return old + value; });
  }
};

// NOLINTEND(bugprone-crtp-constructor-accessibility)

}  // namespace cohort::detail::sim
