// Keys on which an unstable order, a lost bit or a bucket that overflows change a result.
#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <random>

#include "matrix/data.hpp"
#include "matrix/values.hpp"

namespace matrix {

class key_source {
 public:
  // A comparator's keys hold no NaN, which it would not order.
  key_source(random& source, type of, bool has_nans)
      : source_(source),
        of_(of),
        has_nans_(has_nans),
        bits_(8 * of.word_bytes),
        spread_(source() % 7),
        base_(source() % 2 == 0 ? source() : 0),
        low_bits_(static_cast<int>(between(source, 0, bits_ - 1))),
        rarity_(source() % 2 == 0 ? 1 + support::random_size(source, 18) : ~std::uint64_t{0}) {}

  array draw(std::int64_t items) {
    array keys{of_, static_cast<std::size_t>(items)};
    for (std::size_t i = 0; i < keys.size(); ++i) {
      // The last word of a record decides its order, and the others tell equal ones apart.
      keys.set_raw(i, {source_(), source_(), source_()});
      const std::uint64_t word = of_.kind == kind::boolean ? next(i) % 2 : next(i);
      std::memcpy(&keys.bytes[(i + 1) * of_.bytes - of_.word_bytes], &word, of_.word_bytes);
      if (of_.is_float() && spread_ == bell && source_() % rarity_ != 0) keys.set(i, {{}, normal_(source_)});
      if (!has_nans_ && of_.is_float() && std::isnan(keys[i].real)) keys.set(i, {{}, -0.0});
    }
    return keys;
  }

 private:
  enum : std::uint8_t { anywhere, few, narrow, skewed, extremes, trend, bell };

  std::uint64_t next(std::uint64_t position) {
    if (source_() % rarity_ == 0) return source_() % 2 == 0 ? source_() : extreme();
    switch (spread_) {
      case anywhere: return source_();
      case few: return (base_ | 1) * 0x9e3779b97f4a7c15U * (source_() % (1 + low_bits_));
      case narrow: return base_ + (source_() & ((std::uint64_t{1} << low_bits_) - 1));
      case skewed: return source_() >> between(source_, 64 - bits_, 63);
      case extremes: return extreme();
      case trend: return base_ + (low_bits_ % 2 == 0 ? position : 0 - position) / (1 + low_bits_ % 3);
      default: return static_cast<std::int64_t>(std::ldexp(normal_(source_), std::min(low_bits_, 58)));
    }
  }

  // With either sign: zero, its neighbour, and the greatest integer, which as a float is a NaN; infinity, and NaNs with
  // small payloads.
  std::uint64_t extreme() {
    const std::uint64_t sign = std::uint64_t{1} << (bits_ - 1);
    const int fraction_bits = of_.kind == kind::bfloat ? 7 : bits_ == 16 ? 10 : bits_ == 32 ? 23 : 52;
    const std::uint64_t infinity = (sign - 1) >> fraction_bits << fraction_bits;
    const std::array<std::uint64_t, 6> magnitudes{0, 0, 1, sign - 1, infinity, infinity + source_() % 4};
    return magnitudes.at(source_() % magnitudes.size()) | (source_() % 2 * sign);
  }

  random& source_;
  type of_;
  bool has_nans_;
  int bits_;
  std::uint64_t spread_;
  std::uint64_t base_;
  int low_bits_;
  std::uint64_t rarity_;  // of outliers
  std::normal_distribution<> normal_;
};

}  // namespace matrix
