// Flags packed into words.
#pragma once

#include <cohort/core/config.hpp>
#include <cohort/core/items.hpp>
#include <cohort/core/limit.hpp>
#include <cohort/core/math.hpp>
#include <cohort/target/warp.hpp>

namespace cohort::detail {

// A thread's N flags, one bit each. One instruction turns several of them into predicates.
template <int N>
struct flag_bits {
  static constexpr int word_count = divide_up(N, 32);
  unsigned word[word_count];

  COHORT_DEVICE bool operator[](int i) const { return target::has_bit(word[i / 32], i % 32); }

  COHORT_DEVICE void set(int i) { word[i / 32] |= 1U << i % 32; }

  // For a place that is known only at run time.
  COHORT_DEVICE void set_if_within(int i) {
    COHORT_UNROLL
    for (int at = 0; at < word_count; ++at) word[at] |= i >= 32 * at && i < min_of(32 * at + 32, N) ? 1U << i % 32 : 0U;
  }

  COHORT_DEVICE flag_bits inverted() const {
    flag_bits others;
    COHORT_UNROLL
    for (int at = 0; at < word_count; ++at) others.word[at] = ~word[at] & ~0U >> max_of(32 * at + 32 - N, 0);
    return others;
  }

  COHORT_DEVICE int count() const {
    int all = 0;
    for (const unsigned bits : word) all += target::count_bits(bits);
    return all;
  }

  COHORT_DEVICE bool any() const {
    unsigned all = 0;
    for (const unsigned bits : word) all |= bits;
    return all != 0;
  }

  // How many places are scanned before the first flag: N if there is none.
  template <bool Reverse>
  COHORT_DEVICE int places_before_first() const {
    int places = N;
    COHORT_UNROLL
    for (int step = 0; step < word_count; ++step) {
      const int at = Reverse ? step : word_count - 1 - step;
      if (word[at] == 0) continue;
      places = Reverse ? N - 1 - 32 * at - target::highest_bit(word[at]) : 32 * at + target::lowest_bit(word[at]);
    }
    return places;
  }

  // Those places as flags, or none unless `wanted`. Bits past the last place are unspecified.
  template <bool Reverse>
  COHORT_DEVICE flag_bits before_first(bool wanted) const {
    flag_bits run{};
    COHORT_UNROLL
    for (int step = 0; step < word_count; ++step) {
      const int at = Reverse ? word_count - 1 - step : step;
      const unsigned bits = Reverse ? target::reverse_bits(word[at]) : word[at];
      const unsigned below = ~bits & (bits - (wanted ? 1U : 0U));
      run.word[at] = Reverse ? target::reverse_bits(below) : below;
      wanted = wanted && bits == 0;
    }
    return run;
  }
};

template <int N>
struct payload<flag_bits<N>> : payload<items<bool, N>> {};

// The flags of the first `count` items.
template <class Flags, bool Whole>
COHORT_DEVICE auto as_flag_bits(const Flags& flags, limit<Whole> count) {
  constexpr int n = payload<Flags>::size;
  if constexpr (Whole && is_same<Flags, flag_bits<n>>) {
    return flags;
  } else {
    const auto set = as_items<bool>(flags);
    flag_bits<n> bits{};
    COHORT_UNROLL
    for (int i = 0; i < n; ++i) bits.word[i / 32] |= set[i] && count.has(i) ? 1U << i % 32 : 0U;
    return bits;
  }
}

}  // namespace cohort::detail
