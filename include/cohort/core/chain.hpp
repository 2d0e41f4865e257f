// chain: the memory through which the tiles of one launch hand on a running total.
#pragma once

#include <cohort/core/config.hpp>
#include <cohort/core/math.hpp>
#include <cohort/core/traits.hpp>

namespace cohort {
namespace detail {

inline constexpr int batch_tiles = 32;

// A number of items. It has at most six bytes, so it takes one word of a chain where an `index` takes two.
enum class tally : index {};

COHORT_ANYWHERE constexpr tally operator+(tally a, tally b) {
  return tally{static_cast<index>(a) + static_cast<index>(b)};
}

template <class T>
inline constexpr size_t posted_bytes = is_same<T, tally> ? 6 : sizeof(T);

// A word carries six bytes of a total.
COHORT_ANYWHERE constexpr int slot_words(size_t total_bytes) {
  return static_cast<int>(divide_up(total_bytes, size_t{6}));
}

// A slot for each tile's total, one for each whole batch of tiles, one for each whole batch of those, and so on.
COHORT_ANYWHERE constexpr index chain_slot_count(index tiles, int batch = batch_tiles) {
  return tiles + tiles / (batch - 1);
}

// The count of tiles begun, and the slots.
COHORT_ANYWHERE constexpr index chain_words(index tiles, size_t total_bytes) {
  return 1 + chain_slot_count(tiles) * slot_words(total_bytes);
}

}  // namespace detail

/// A kernel's argument: `words_for(tiles)` words of global memory that are zero when the kernel starts.
template <class T>
struct chain {
  unsigned long long* words;
  int tiles;

  COHORT_ANYWHERE static constexpr detail::size_t words_for(int tiles) {
    return static_cast<detail::size_t>(detail::chain_words(tiles, sizeof(T)));
  }
};

/// One tile of a chain, from next_tile.
template <class T>
struct chain_link {
  cohort::chain<T> chain;
  int tile;
};

}  // namespace cohort
