// Binary floating-point formats that are narrower than a float.
#pragma once

#include <cohort/sim/cuda/rounding.hpp>

#include <cstdint>
#include <type_traits>

namespace cohort::detail::sim {

/// A double that every narrow format rounds as it would `value`: one that loses bits is made odd, and so is no tie.
template <class T>
constexpr double odd_double(T value) {
  if constexpr (std::is_integral_v<T> && sizeof(T) == 8) {
    constexpr T spare_bits = 0x7FF;
    if (value / (T{1} << 53) != 0 && (value & spare_bits) != 0) value = (value & ~spare_bits) | (spare_bits + 1);
  }
  return static_cast<double>(value);
}

/// Likewise for `x * y + z`, whose product a double holds exactly.
constexpr double odd_fma(double x, double y, double z) {
  const double product = x * y, sum = product + z;
  const double z_taken = sum - product, lost = (product - (sum - z_taken)) + (z - z_taken);
  if (!(lost < 0 || lost > 0)) return sum;
  const auto toward_zero = __builtin_bit_cast(std::uint64_t, sum) - ((lost < 0) != (sum < 0) ? 1 : 0);
  return __builtin_bit_cast(double, toward_zero | 1);
}

/// Laid out as in IEEE 754. Without infinities, the top exponent holds numbers too, and only all ones is NaN.
template <int Bits, int FractionBits, bool HasInfinity = true>
struct narrow_format {
  static constexpr int top_exponent = (1 << (Bits - 1 - FractionBits)) - 1;
  static constexpr int bias = top_exponent / 2;
  static constexpr unsigned sign_bit = 1U << (Bits - 1);
  static constexpr unsigned nan = sign_bit - 1;

  /// What follows the largest number: infinity, or else NaN.
  static constexpr unsigned overflow = HasInfinity ? unsigned{top_exponent} << FractionBits : nan;

  /// If it `saturates`, all that is too large, even infinity, becomes the largest number.
  static constexpr unsigned encode(double value, rounding mode = rounding::rn, bool saturates = false) {
    if (value != value) return nan;
    const auto bits = __builtin_bit_cast(std::uint64_t, value);
    const unsigned sign = bits >> 63 != 0 ? sign_bit : 0;
    const int exponent = static_cast<int>(bits >> 52 & 0x7FF) - 1023 + bias;
    const bool away_from_zero = mode == (sign != 0 ? rounding::rd : rounding::ru);
    if (exponent < -FractionBits) return sign | (away_from_zero && value != 0 ? 1 : 0);

    // Subnormals have the scale of exponent 1, and lose that many more bits.
    const int scale = exponent < 1 ? 1 : exponent;
    const int dropped = 52 - FractionBits + scale - exponent;
    constexpr std::uint64_t leading_one = std::uint64_t{1} << 52;
    const std::uint64_t significand = leading_one | bits % leading_one;
    const std::uint64_t under_one = (std::uint64_t{1} << dropped) - 1;
    const std::uint64_t to_even = under_one / 2 + (significand >> dropped & 1);
    const std::uint64_t push = mode == rounding::rn ? to_even : away_from_zero ? under_one : 0;

    // The leading one, and any carry from rounding, add to the exponent.
    const unsigned magnitude =
        (static_cast<unsigned>(scale - 1) << FractionBits) + static_cast<unsigned>((significand + push) >> dropped);
    if (magnitude < overflow) return sign | magnitude;
    const bool overflows = !saturates && (mode == rounding::rn || away_from_zero || __builtin_isinf(value));
    return sign | (overflows ? overflow : overflow - 1);
  }

  static constexpr float decode(unsigned bits) {
    constexpr float rescale = __builtin_bit_cast(float, (2 * 127 - bias) << 23);
    const unsigned magnitude = bits & ~sign_bit;
    const unsigned aligned = (bits & sign_bit) << (32 - Bits) | magnitude << (23 - FractionBits);
    if (magnitude >= overflow) return __builtin_bit_cast(float, aligned | 0x7F800000);
    return __builtin_bit_cast(float, aligned) * rescale;
  }
};

}  // namespace cohort::detail::sim
