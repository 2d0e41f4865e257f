// Reads a histogram's samples. Their order does not matter, so a tile is stripes of runs that fill one wide access
// each.
#pragma once

#include <cohort/core/config.hpp>
#include <cohort/core/items.hpp>
#include <cohort/core/iterators.hpp>
#include <cohort/group/block.hpp>
#include <cohort/target/memory.hpp>

namespace cohort::detail {

// Source is the iterator beneath the maps, and each thread reads N items of a tile.
template <class Source, int N>
struct sample_tile {
  using stored = value_at<Source>;
  static constexpr bool is_wide = is_plain_pointer<Source> && alignof(stored) == sizeof(stored);
  static constexpr int run = is_wide ? clamp(static_cast<int>(target::widest_access / sizeof(stored)), 1, N & -N) : 1;

  // How many items lie before the first place at which a tile may start.
  COHORT_DEVICE static int lead([[maybe_unused]] const Source& source) {
    if constexpr (is_wide) {
      return static_cast<int>((0 - target::address_of(source)) / sizeof(stored) % run);
    } else {
      return 0;
    }
  }

  template <int Threads>
  COHORT_DEVICE static items<stored, N> read(block<Threads> group, const Source& tile) {
    auto x = blank<items<stored, N>>();
    COHORT_UNROLL
    for (int i = 0; i < N; i += run) {
      const auto first = tile + (i * Threads + group.rank() * run);
      if constexpr (is_wide) {
        const auto read = target::read_wide<items<stored, run>>(first);
        COHORT_UNROLL
        for (int k = 0; k < run; ++k) x[i + k] = read[k];
      } else {
        x[i] = first[0];
      }
    }
    return x;
  }
};

}  // namespace cohort::detail
