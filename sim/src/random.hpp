// Pseudo-random numbers for shuffling the order of threads and blocks.
#pragma once

#include <cstdint>

namespace cohort::detail::sim {

/// SplitMix64: one word of state, and unrelated sequences from neighbouring seeds.
class random_bits {
 public:
  explicit random_bits(std::uint64_t seed) : state_{seed} {}

  std::uint64_t operator()() {
    std::uint64_t bits = state_ += 0x9E3779B97F4A7C15;
    bits = (bits ^ bits >> 30) * 0xBF58476D1CE4E5B9;
    bits = (bits ^ bits >> 27) * 0x94D049BB133111EB;
    return bits ^ bits >> 31;
  }

 private:
  std::uint64_t state_;
};

}  // namespace cohort::detail::sim
