// What the two 16-bit floating-point formats have in common.
#pragma once

#include <cohort/sim/cuda.hpp>

#include <cstdint>
#include <type_traits>

namespace cohort::detail::sim {

/// A binary floating-point format of 16 bits, laid out as in IEEE 754.
template <int FractionBits>
struct narrow_format {
  static constexpr int top_exponent = (1 << (15 - FractionBits)) - 1;
  static constexpr int bias = top_exponent / 2;
  static constexpr unsigned sign_bit = 0x8000;
  static constexpr unsigned infinity = unsigned{top_exponent} << FractionBits;
  static constexpr unsigned nan = 0x7FFF;

  /// Rounds to nearest, ties to even.
  static constexpr unsigned encode(double value) {
    if (value != value) return nan;
    const auto bits = __builtin_bit_cast(std::uint64_t, value);
    const unsigned sign = bits >> 63 != 0 ? sign_bit : 0;
    const int exponent = static_cast<int>(bits >> 52 & 0x7FF) - 1023 + bias;
    if (exponent >= top_exponent) return sign | infinity;
    if (exponent < -FractionBits) return sign;

    // Subnormals have the scale of exponent 1, and lose that many more bits.
    const int scale = exponent < 1 ? 1 : exponent;
    const int dropped = 52 - FractionBits + scale - exponent;
    constexpr std::uint64_t leading_one = std::uint64_t{1} << 52;
    const std::uint64_t significand = leading_one | bits % leading_one;
    const std::uint64_t under_half = (std::uint64_t{1} << (dropped - 1)) - 1;
    const auto kept = static_cast<unsigned>((significand + under_half + (significand >> dropped & 1)) >> dropped);

    // The leading one, and any carry from rounding, add to the exponent.
    return sign | ((static_cast<unsigned>(scale - 1) << FractionBits) + kept);
  }

  static constexpr float decode(unsigned bits) {
    constexpr float rescale = __builtin_bit_cast(float, (2 * 127 - bias) << 23);
    const unsigned aligned = (bits & sign_bit) << 16 | (bits & ~sign_bit) << (23 - FractionBits);
    if ((bits & infinity) == infinity) return __builtin_bit_cast(float, aligned | 0x7F800000);
    return __builtin_bit_cast(float, aligned) * rescale;
  }
};

// NOLINTBEGIN(bugprone-crtp-constructor-accessibility): an inherited constructor keeps its access.

/// The base of `Self`, a 16-bit number. A float has over twice the precision, so arithmetic through it rounds
/// correctly. Comparisons go through the conversion to float.
template <class Self, int FractionBits>
class narrow_float {
  using format = narrow_format<FractionBits>;

 public:
  narrow_float() = default;

  template <class T>
    requires std::is_arithmetic_v<T>
  constexpr narrow_float(T value) : bits_{static_cast<std::uint16_t>(format::encode(static_cast<double>(value)))} {}

  constexpr operator float() const { return format::decode(bits_); }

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
  friend Self __hfma(Self x, Self y, Self z) { return fma(double{x}, double{y}, double{z}); }
  friend Self __hmin(Self x, Self y) { return __hisnan(y) || x < y || (x == y && signbit(float{x})) ? x : y; }
  friend Self __hmax(Self x, Self y) { return -__hmin(-x, -y); }
  friend Self hsqrt(Self x) { return sqrtf(x); }
  friend Self hrsqrt(Self x) { return rsqrtf(x); }
  friend Self hexp(Self x) { return expf(x); }
  friend Self hlog(Self x) { return logf(x); }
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
template <class Self>
struct narrow_pair {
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
