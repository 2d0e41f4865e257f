// Sets of up to 32 lanes or warps, as bit masks.
#pragma once

#include <bit>

namespace cohort::detail::sim {

inline constexpr unsigned warp_lanes = 32;
inline constexpr unsigned max_block_threads = 1024;
inline constexpr unsigned max_block_warps = max_block_threads / warp_lanes;

constexpr unsigned warps_for(unsigned threads) { return (threads + warp_lanes - 1) / warp_lanes; }

constexpr unsigned bit(unsigned index) { return 1U << index; }
constexpr unsigned first_bits(unsigned count) { return count >= 32 ? ~0U : bit(count) - 1; }
constexpr bool has(unsigned set, unsigned index) { return (set & bit(index)) != 0; }
constexpr unsigned lowest(unsigned set) { return static_cast<unsigned>(std::countr_zero(set)); }

/// The first member at or after `start`, going round.
constexpr unsigned next_from(unsigned set, unsigned start) {
  return (start + lowest(std::rotr(set, static_cast<int>(start % 32)))) % 32;
}

/// A range over the indices in a set, lowest first.
struct members {
  unsigned set;

  [[nodiscard]] constexpr members begin() const { return *this; }
  static constexpr members end() { return {0}; }
  constexpr unsigned operator*() const { return lowest(set); }
  constexpr void operator++() { set &= set - 1; }
  constexpr bool operator==(const members&) const = default;
};

}  // namespace cohort::detail::sim
