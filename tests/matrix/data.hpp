// Data on which a missed flag, a lost item or swapped operands change a result.
//
// Noise would hide them from most operators: a running minimum or AND of it soon stops changing. Floats are such that
// every grouping gives the same result, so that results are compared exactly.
#pragma once

#include <algorithm>
#include <cstdint>
#include <limits>

#include "device/support.hpp"
#include "matrix/values.hpp"

namespace matrix {

using support::between;
using support::random;

// A sum of so many floats from -4 to 4 is exact.
inline constexpr int most_row_bits = 21;

class data_source {
 public:
  data_source(random& source, op how, type of)
      : source_(source),
        how_(of.kind == kind::boolean ? as_logic(how) : how),
        of_(of),
        rarity_(1 + support::random_size(source, 13)),
        period_(2 + support::random_size(source, source() % 2 == 0 ? 7 : most_row_bits)),
        rises_(source() % 2 == 0),
        has_nans_(of.is_float() && source() % 4 == 0) {}

  value next(std::int64_t row) {
    if (of_.kind == kind::record) return invertible_maps();
    const bool is_rare = source_() % rarity_ == 0;
    const std::uint64_t rare_bit = is_rare ? std::uint64_t{1} << source_() % (8 * of_.bytes) : 0;
    switch (how_) {
      case op::minimum:
      case op::maximum: return has_nans_ && is_rare ? value{{}, std::numeric_limits<double>::quiet_NaN()} : trend(row);
      case op::own: return of_number(of_, is_rare ? static_cast<double>(between(source_, 1, 127)) : 0);
      case op::bit_and_: return of_.kind == kind::boolean ? of_bits(of_, !is_rare) : of_bits(of_, ~rare_bit);
      case op::bit_or_: return of_bits(of_, rare_bit);
      case op::multiplies: return of_.is_float() ? factor(is_rare) : of_bits(of_, source_() | 1);
      default:
        if (of_.is_float()) return of_number(of_, static_cast<double>(between(source_, -4, 4)));
        return of_bits(of_, of_.kind == kind::boolean ? source_() % 2 : source_());
    }
  }

 private:
  static op as_logic(op how) {
    if (how == op::plus || how == op::maximum) return op::bit_or_;
    return how == op::multiplies || how == op::minimum ? op::bit_and_ : how;
  }

  // Teeth of a saw, with a little jitter, over as many levels as the type holds.
  value trend(std::int64_t row) {
    const int bits = of_.kind == kind::bfloat ? 8 : of_.is_float() && of_.bytes == 2 ? 11 : std::min(8 * of_.bytes, 23);
    const std::int64_t levels = std::int64_t{1} << bits;
    const std::int64_t phase = rises_ ? row % period_ : period_ - 1 - row % period_;
    const std::int64_t level = phase * (levels - 3) / period_ + between(source_, 0, 2);
    const std::int64_t centred = of_.kind == kind::unsigned_integer ? level : level - levels / 2;
    return of_.is_float() ? of_number(of_, static_cast<double>(centred))
                          : of_bits(of_, static_cast<std::uint64_t>(centred) << (8 * of_.bytes - bits));
  }

  // Few factors are other than 1 and -1, so that no product overflows.
  value factor(bool is_rare) {
    const double size = is_rare && large_factors_++ < 40 ? (source_() % 2 == 0 ? 2 : 0.5) : 1;
    return of_number(of_, source_() % 2 == 0 ? size : -size);
  }

  // With odd factors, no map forgets those before it.
  value invertible_maps() {
    value item;
    for (int at = 0; at < 8 * of_.bytes; at += 8 * of_.word_bytes) {
      const std::uint64_t word = source_() >> (64 - 8 * of_.word_bytes) | std::uint64_t{1} << 4 * of_.word_bytes;
      item.words.at(at / 64) |= word << at % 64;
    }
    return item;
  }

  random& source_;
  op how_;
  type of_;
  std::uint64_t rarity_;
  std::int64_t period_;
  bool rises_;
  bool has_nans_;
  int large_factors_ = 0;
};

}  // namespace matrix
