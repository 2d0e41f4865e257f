// Shuffles, votes, matches and reductions within a warp.
#pragma once

#include <cohort/sim/cuda/bits.hpp>
#include <cohort/sim/device.hpp>

namespace cohort::detail::sim {

/// The caller's lane, and the run of `width` lanes that holds it.
struct warp_segment {
  int self, first, last;

  explicit warp_segment(int width) : self{lane()}, first{self & -width}, last{first + width - 1} {
    if (width < 1 || width > 32 || (width & (width - 1)) != 0) fail("a shuffle's width must be 1, 2, 4, 8, 16 or 32");
  }
};

template <class T>
T shuffled(unsigned mask, T value, int source_lane) {
  shuffle(mask, source_lane, &value, &value, sizeof(T));
  return value;
}

}  // namespace cohort::detail::sim

// As in the hardware, only the low five bits of a lane, distance or lane mask count.

template <class T>
T __shfl_sync(unsigned mask, T value, int source_lane, int width = 32) {
  const cohort::detail::sim::warp_segment segment{width};
  return cohort::detail::sim::shuffled(mask, value, segment.first + (source_lane & (width - 1)));
}

template <class T>
T __shfl_up_sync(unsigned mask, T value, unsigned distance, int width = 32) {
  const cohort::detail::sim::warp_segment segment{width};
  const int source = segment.self - static_cast<int>(distance % 32);
  return cohort::detail::sim::shuffled(mask, value, source < segment.first ? segment.self : source);
}

template <class T>
T __shfl_down_sync(unsigned mask, T value, unsigned distance, int width = 32) {
  const cohort::detail::sim::warp_segment segment{width};
  const int source = segment.self + static_cast<int>(distance % 32);
  return cohort::detail::sim::shuffled(mask, value, source > segment.last ? segment.self : source);
}

template <class T>
T __shfl_xor_sync(unsigned mask, T value, int lane_mask, int width = 32) {
  const cohort::detail::sim::warp_segment segment{width};
  const int source = segment.self ^ (lane_mask & 31);
  return cohort::detail::sim::shuffled(mask, value, source > segment.last ? segment.self : source);
}

inline unsigned __activemask(cohort::detail::sim::call_site site = cohort::detail::sim::call_site::here()) {
  return cohort::detail::sim::converged_lanes(site);
}

inline unsigned __ballot_sync(unsigned mask, int predicate) {
  return cohort::detail::sim::vote(mask, cohort::detail::sim::vote_kind::ballot, predicate);
}

inline int __all_sync(unsigned mask, int predicate) { return __ballot_sync(mask, predicate == 0) == 0 ? 1 : 0; }
inline int __any_sync(unsigned mask, int predicate) { return __ballot_sync(mask, predicate) != 0 ? 1 : 0; }

template <class T>
unsigned __match_any_sync(unsigned mask, T value) {
  const auto bits = static_cast<std::int64_t>(cohort::detail::sim::bits_of(value));
  return cohort::detail::sim::vote(mask, cohort::detail::sim::vote_kind::match, bits);
}

template <class T>
unsigned __match_all_sync(unsigned mask, T value, int* all_match) {
  const auto bits = static_cast<std::int64_t>(cohort::detail::sim::bits_of(value));
  const unsigned lanes = cohort::detail::sim::vote(mask, cohort::detail::sim::vote_kind::match_all, bits);
  *all_match = lanes != 0 ? 1 : 0;
  return lanes;
}

#define COHORT_SIM_REDUCE(name, kind, T)                                                                 \
  inline T __reduce_##name##_sync(unsigned mask, T value) {                                              \
    return static_cast<T>(cohort::detail::sim::vote(mask, cohort::detail::sim::vote_kind::kind, value)); \
  }

COHORT_SIM_REDUCE(add, add, int)
COHORT_SIM_REDUCE(add, add, unsigned)
COHORT_SIM_REDUCE(min, min, int)
COHORT_SIM_REDUCE(min, min, unsigned)
COHORT_SIM_REDUCE(max, max, int)
COHORT_SIM_REDUCE(max, max, unsigned)
#undef COHORT_SIM_REDUCE

inline unsigned __reduce_and_sync(unsigned mask, unsigned value) {
  return cohort::detail::sim::vote(mask, cohort::detail::sim::vote_kind::bit_and, value);
}

inline unsigned __reduce_or_sync(unsigned mask, unsigned value) {
  return cohort::detail::sim::vote(mask, cohort::detail::sim::vote_kind::bit_or, value);
}

inline unsigned __reduce_xor_sync(unsigned mask, unsigned value) {
  return cohort::detail::sim::vote(mask, cohort::detail::sim::vote_kind::bit_xor, value);
}

template <class = void>
int __uni_sync(unsigned mask, int predicate) {
  const bool some_true = __any_sync(mask, predicate) != 0;
  const bool some_false = __any_sync(mask, predicate == 0 ? 1 : 0) != 0;
  return some_true && some_false ? 0 : 1;
}
