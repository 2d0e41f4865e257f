// What the 8-bit floating-point formats have in common. They store numbers, and have no arithmetic.
#pragma once

#include <cuda_bf16.h>
#include <cuda_fp16.h>

#include <type_traits>

namespace cohort::detail::sim {

/// A format whose conversions round to nearest, and saturate unless told not to.
template <int FractionBits, bool HasInfinity>
struct float8_format : narrow_format<8, FractionBits, HasInfinity> {
  static constexpr unsigned char encode(double value, bool saturates = true) {
    return static_cast<unsigned char>(float8_format::narrow_format::encode(value, rounding::rn, saturates));
  }
};

using e4m3_format = float8_format<3, false>;
using e5m2_format = float8_format<2, true>;

/// The powers of two from 2^-127 to 2^127, and NaN. A conversion drops the sign, and rounds up or else down.
struct e8m0_format {
  static constexpr int nan = 0xFF;

  static constexpr unsigned char encode(double value, bool saturates = true, bool upwards = true) {
    if (value != value) return nan;
    constexpr std::uint64_t under_one = (std::uint64_t{1} << 52) - 1;
    const std::uint64_t magnitude = __builtin_bit_cast(std::uint64_t, value) << 1 >> 1;
    const int exponent = static_cast<int>((magnitude + (upwards ? under_one : 0)) >> 52) - 1023 + 127;
    const bool overflows = !saturates && (upwards || __builtin_isinf(value));
    return static_cast<unsigned char>(exponent < 0 ? 0 : exponent < nan ? exponent : overflows ? nan : nan - 1);
  }

  static constexpr float decode(unsigned bits) {
    return bits == nan ? __builtin_nanf("") : bits == 0 ? 0x1p-127F : __builtin_bit_cast(float, bits << 23);
  }
};

template <class T, class... Candidates>
concept one_of = (std::is_same_v<T, Candidates> || ...);

/// Two numbers, each encoded in a byte. The first is the low one.
template <class Encode>
constexpr unsigned short encode_two(double low, double high, Encode encode) {
  return static_cast<unsigned short>(encode(low) | encode(high) << 8);
}

template <class Format>
struct float8 {
  unsigned char __x;

  float8() = default;

  template <class T>
    requires std::is_arithmetic_v<T> || one_of<T, __half, __nv_bfloat16>
  constexpr explicit float8(T value) : __x{Format::encode(odd_double(value))} {}

  template <class T>
    requires std::is_arithmetic_v<T> || one_of<T, __half, __nv_bfloat16>
  constexpr explicit operator T() const {
    if constexpr (std::is_integral_v<T> && !std::is_same_v<T, bool>) {
      return saturated<T>(Format::decode(__x));
    } else {
      return static_cast<T>(Format::decode(__x));
    }
  }
};

template <class Format>
struct float8x2 {
  unsigned short __x;

  float8x2() = default;

  template <one_of<float2, double2, __half2, __nv_bfloat162> Pair>
  constexpr explicit float8x2(Pair pair)
      : __x{encode_two(pair.x, pair.y, [](double value) { return Format::encode(value); })} {}

  template <one_of<float2, __half2, __nv_bfloat162> Pair>
  constexpr explicit operator Pair() const {
    return {Format::decode(__x & 0xFFU), Format::decode(__x >> 8U)};
  }
};

template <class Format>
struct float8x4 {
  unsigned __x;

  float8x4() = default;

  template <one_of<float4, double4, double4_16a, double4_32a> Vector>
  constexpr explicit float8x4(const Vector& all) : __x{join(double2{all.x, all.y}, double2{all.z, all.w})} {}

  template <one_of<__half2, __nv_bfloat162> Pair>
  constexpr explicit float8x4(Pair low, Pair high) : __x{join(low, high)} {}

  constexpr explicit operator float4() const { return {part(0), part(1), part(2), part(3)}; }

 private:
  template <class Pair>
  static constexpr unsigned join(Pair low, Pair high) {
    return float8x2<Format>{low}.__x | unsigned{float8x2<Format>{high}.__x} << 16;
  }

  [[nodiscard]] constexpr float part(int index) const { return Format::decode(__x >> (8 * index) & 0xFF); }
};

}  // namespace cohort::detail::sim
