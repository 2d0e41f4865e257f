// Instructions that move and combine values between the lanes of a warp.
#pragma once

#include <cohort/core/bytes.hpp>
#include <cohort/core/config.hpp>
#include <cohort/core/operators.hpp>
#include <cohort/target/thread.hpp>

namespace cohort::detail::target {

inline constexpr unsigned all_lanes = ~0U;

enum class route : unsigned char { from_lane, from_below, from_above, across };

// Gives the value of another lane: lane `argument`, the one that far below or above, or this lane xor `argument`.
// A lane whose source may lie outside `mask` passes wanted = false, and gets an unspecified value.
template <route Route, size_t Bytes>
COHORT_DEVICE words<Bytes> shuffle_words(unsigned mask, words<Bytes> value, int argument,
                                         [[maybe_unused]] bool wanted) {
#if defined(__CUDACC__)
  COHORT_UNROLL
  for (unsigned& word : value.word) {
    if constexpr (Route == route::from_lane) word = __shfl_sync(mask, word, argument);
    if constexpr (Route == route::from_below) word = __shfl_up_sync(mask, word, argument);
    if constexpr (Route == route::from_above) word = __shfl_down_sync(mask, word, argument);
    if constexpr (Route == route::across) word = __shfl_xor_sync(mask, word, argument);
  }
  return value;
#else
  const int own = lane();
  const int sources[] = {argument, own - argument, own + argument, own ^ argument};
  words<Bytes> result{};
  sim::shuffle(mask, wanted ? sources[static_cast<int>(Route)] : own, &value, &result, sizeof result);
  return result;
#endif
}

template <route Route, class T>
COHORT_DEVICE T shuffle(unsigned mask, const T& value, int argument, bool wanted = true) {
  return from_bytes<T>(shuffle_words<Route>(mask, to_words(value), argument, wanted));
}

COHORT_DEVICE unsigned ballot(unsigned mask, bool vote) { return __ballot_sync(mask, vote); }

// The lanes of a whole warp whose `value` has the same low Bits bits as the caller's. The hardware's own match takes a
// step for each distinct value, and so is slower.
template <int Bits>
COHORT_DEVICE unsigned lanes_with_same(unsigned value) {
#if defined(__CUDACC__)
  unsigned same = all_lanes;
  unsigned earlier = 0;
  COHORT_UNROLL
  for (int bit = 0; bit < Bits; ++bit) {
    // ptxas tests neighbouring bits of one register at once, and fails if that takes all seven predicates.
    if (bit > 0 && bit % 4 == 0) asm volatile("shr.u32 %0, %0, 4;" : "+r"(value));
    unsigned agree;
    asm volatile("{ .reg .pred set; setp.ne.u32 set, %1, 0; vote.sync.ballot.b32 %0, set, -1; @!set not.b32 %0, %0; }"
                 : "=r"(agree)
                 : "r"(value & 1U << bit % 4));
    // The compiler does not join two of these into one instruction by itself.
    if (bit % 2 == 1) asm("lop3.b32 %0, %0, %1, %2, 0x80;" : "+r"(same) : "r"(earlier), "r"(agree));
    earlier = agree;
  }
  return Bits % 2 == 1 ? same & earlier : same;
#else
  return __match_any_sync(all_lanes, value & ((1U << Bits) - 1));
#endif
}

COHORT_DEVICE int count_bits(unsigned bits) { return __popc(bits); }
COHORT_DEVICE unsigned reverse_bits(unsigned bits) { return __brev(bits); }

// The places of the lowest and the highest set bit, of which there must be one.
COHORT_DEVICE int lowest_bit(unsigned bits) { return __clz(static_cast<int>(__brev(bits))); }
COHORT_DEVICE int highest_bit(unsigned bits) { return 31 - __clz(static_cast<int>(bits)); }

// Calls f with the place of each set bit, lowest first.
COHORT_DEVICE void for_each_bit(unsigned bits, auto f) {
  for (; bits != 0; bits &= bits - 1) f(lowest_bit(bits));
}

// Whether one instruction reduces a warp's values.
template <class Op, class T>
inline constexpr bool has_warp_reduction =
    COHORT_ARCH >= 80 && ((integer<T> && sizeof(T) <= 4 && is_built_in<Op> && !is_same<Op, multiplies_operator>) ||
                          (is_same<T, float> && is_extremum<Op>));

template <class Op, class T>
  requires has_warp_reduction<Op, T>
COHORT_DEVICE T reduce_warp(unsigned mask, T value) {
  if constexpr (is_same<T, float>) {
    // Flipping a negative float's magnitude makes floats order as ints do. NaN takes the end that wins.
    const auto reorder = [](int bits) { return bits ^ ((bits >> 31) & 0x7fffffff); };
    const int winner = is_same<Op, maximum_operator> ? highest<int>() : lowest<int>();
    const int key = is_nan(value) ? winner : reorder(from_bytes<int>(value));
    return from_bytes<float>(reorder(reduce_warp<Op>(mask, key)));
  } else {
    const auto word = static_cast<choose<signed_integer<T> && is_extremum<Op>, int, unsigned>>(value);
    if constexpr (is_same<Op, plus_operator>) return static_cast<T>(__reduce_add_sync(mask, word));
    if constexpr (is_same<Op, minimum_operator>) return static_cast<T>(__reduce_min_sync(mask, word));
    if constexpr (is_same<Op, maximum_operator>) return static_cast<T>(__reduce_max_sync(mask, word));
    if constexpr (is_same<Op, bit_and_operator>) return static_cast<T>(__reduce_and_sync(mask, word));
    if constexpr (is_same<Op, bit_or_operator>) return static_cast<T>(__reduce_or_sync(mask, word));
    if constexpr (is_same<Op, bit_xor_operator>) return static_cast<T>(__reduce_xor_sync(mask, word));
  }
}

}  // namespace cohort::detail::target
