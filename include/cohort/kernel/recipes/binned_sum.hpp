// A sum of floats or doubles whose addition is associative and commutative.
//
// The exponent range is cut into fixed bins of 22 bits. A number splits into one integer for each bin, in a way that
// depends on that number alone. A sum adds those integers exactly, with no carries between bins, and keeps only the
// bins just below the largest number that it has met. So dropping a bin early or late gives the same result.
#pragma once

#include <cohort/coop/reduce.hpp>
#include <cohort/core/bytes.hpp>
#include <cohort/core/config.hpp>
#include <cohort/core/items.hpp>
#include <cohort/core/math.hpp>
#include <cohort/core/operators.hpp>
#include <cohort/group/warp.hpp>
#include <cohort/target/arithmetic.hpp>

namespace cohort::detail {

// Holds up to 2^40 numbers. All zero bytes are the sum of none.
template <class T>
class binned_sum {
  static constexpr bool is_float = is_same<T, float>;
  static constexpr int fraction_bits = is_float ? 23 : 52;
  static constexpr int bias = is_float ? 127 : 1023;
  static constexpr int least_exponent = 1 - bias - fraction_bits;
  static constexpr int bin_bits = 22;
  static constexpr int kept = is_float ? 4 : 5;
  static constexpr unsigned plus_infinity = 1, minus_infinity = 2, not_a_number = 3;
  using bits = unsigned_of_size<sizeof(T)>;

 public:
  // The sum of the items of a thread, or of a warp that has fewer than 1,024.
  template <int N, class Group = thread>
  COHORT_DEVICE static binned_sum of(const items<T, N>& x, Group group = {}) {
    binned_sum sum{};
    const int exponent = reduce(group, largest_exponent(x), maximum);
    if (exponent > 2 * bias) {
      for (const T item : x) sum.special_ |= kind_of_special(item);
      sum.special_ = reduce(group, sum.special_, bit_or);
      return sum;
    }
    // The highest kept bin is the lowest in which every item is less than 2^21 units.
    const auto needed = static_cast<unsigned>(exponent - bias - least_exponent + 1) / bin_bits;
    sum.lowest_ = max_of(static_cast<int>(needed) - (kept - 1), 0);

    // Adding `shifter` rounds to a whole number, and leaves that number in the low bits.
    constexpr auto shifter = static_cast<T>(3LL << (fraction_bits - 1));
    const T to_units = power_of_two(-sum.unit_exponent(0));
    unsigned slices[kept] = {};
    COHORT_UNROLL
    for (T rest : x) {
      COHORT_UNROLL
      for (int bin = 0; bin < kept; ++bin) {
        const T scale = bin == 0 ? to_units : T{1 << bin_bits};
        const T shifted = target::fused(rest, scale, shifter);
        slices[bin] += static_cast<unsigned>(from_bytes<bits>(shifted) - from_bytes<bits>(shifter));
        if (bin + 1 < kept) rest = target::fused(rest, scale, shifter - shifted);
      }
    }
    COHORT_UNROLL
    for (int bin = 0; bin < kept; ++bin) sum.bins_[bin] = static_cast<int>(reduce(group, slices[bin], plus));
    return sum;
  }

  COHORT_DEVICE friend binned_sum operator+(binned_sum a, binned_sum b) {
    if (a.lowest_ != b.lowest_) {
      a.raise_to(b.lowest_);
      b.raise_to(a.lowest_);
    }
    COHORT_UNROLL
    for (int bin = 0; bin < kept; ++bin) a.bins_[bin] += b.bins_[bin];
    a.special_ |= b.special_;
    return a;
  }

  // The kept bins' exact total, rounded to nearest once.
  COHORT_DEVICE T rounded() const {
    if (special_ == not_a_number) return from_bytes<T>(static_cast<bits>(~bits{0} >> 1));
    if (special_ != 0) return special_ == plus_infinity ? highest<T>() : lowest<T>();

    binned_sum digits = *this;
    COHORT_UNROLL
    for (int bin = kept - 1; bin > 0; --bin) digits.bins_[bin - 1] += digits.bins_[bin] >> bin_bits;

    // Gathers the leading 62 bits. The last of them is set if any later one is, which keeps ties apart.
    long long leading = digits.bins_[0];
    int exponent = unit_exponent(0);
    bool inexact = false;
    COHORT_UNROLL
    for (int bin = 1; bin < kept; ++bin) {
      const int room = clamp(target::leading_zeros(leading < 0 ? ~leading : leading) - 2, 0, int{bin_bits});
      const auto digit = static_cast<unsigned>(digits.bins_[bin]) % (1U << bin_bits);
      leading = leading << room | digit >> (bin_bits - room);
      inexact |= digit % (1U << (bin_bits - room)) != 0;
      exponent -= room;
    }
    const T half_scaled = target::fused(static_cast<T>(leading | (inexact ? 1 : 0)), power_of_two(exponent / 2), T{});
    return target::fused(half_scaled, power_of_two(exponent - exponent / 2), T{});
  }

 private:
  template <int N>
  COHORT_DEVICE static int largest_exponent(const items<T, N>& x) {
    unsigned largest = 0;
    COHORT_UNROLL
    for (const T item : x) largest = max_of(largest, to_words(item).word[is_float ? 0 : 1] * 2);
    return static_cast<int>(largest >> (fraction_bits % 32 + 1));
  }

  COHORT_DEVICE static unsigned kind_of_special(T item) {
    return (item < highest<T>() ? 0 : plus_infinity) | (item > lowest<T>() ? 0 : minus_infinity);
  }

  COHORT_DEVICE static T power_of_two(int exponent) {
    return from_bytes<T>(static_cast<bits>(static_cast<bits>(exponent + bias) << fraction_bits));
  }

  COHORT_DEVICE int unit_exponent(int bin) const { return least_exponent + (lowest_ + kept - 1 - bin) * bin_bits; }

  COHORT_DEVICE void raise_to(int new_lowest) {
    COHORT_NO_UNROLL
    for (int steps = min_of(new_lowest - lowest_, int{kept}); steps > 0; --steps) {
      COHORT_UNROLL
      for (int bin = kept - 1; bin > 0; --bin) bins_[bin] = bins_[bin - 1];
      bins_[0] = 0;
    }
    lowest_ = max_of(lowest_, new_lowest);
  }

  long long bins_[kept];  // from the highest down
  int lowest_;            // the lowest kept bin, counted from the one that holds the least subnormal
  unsigned special_;
};

}  // namespace cohort::detail
