// The places of a tile's flagged items, as a list. With it neighbouring threads write neighbouring results.
#pragma once

#include <cohort/coop/chain.hpp>
#include <cohort/coop/detail/flag_bits.hpp>
#include <cohort/coop/scan.hpp>
#include <cohort/core/config.hpp>
#include <cohort/core/iterators.hpp>
#include <cohort/group/block.hpp>

namespace cohort::detail {

using tile_place = unsigned short;

struct place_list {
  const tile_place* places;
  int count;

  COHORT_DEVICE int operator[](int i) const { return places[i]; }
};

template <int N>
COHORT_DEVICE void write_places(tile_place* to, int first, const flag_bits<N>& flags) {
  COHORT_UNROLL
  for (int word = 0; word < flags.word_count; ++word) {
    for (unsigned bits = flags.word[word]; bits != 0; bits &= bits - 1)
      *to++ = static_cast<tile_place>(first + 32 * word + target::lowest_bit(bits));
  }
}

// With Others, the places that are not flagged follow in the same memory. It ends with a barrier.
template <bool Others = false, int Threads, int N>
COHORT_DEVICE place_list list_places(block<Threads> group, const flag_bits<N>& flags, unsigned char* memory) {
  auto* places = reinterpret_cast<tile_place*>(memory);
  const int first = group.rank() * N;
  const auto [before, count] = exclusive_sum(group, flags.count(), with_aggregate);
  write_places(places + before, first, flags);
  if constexpr (Others) write_places(places + count + (first - before), first, flags.inverted());
  group.sync();
  return {places, count};
}

// The sum of the earlier tiles' counts.
template <class Group>
COHORT_DEVICE index count_before(Group group, const chain_link<tally>& link, int count) {
  return static_cast<index>(chained_prefix(group, link, tally{count}, plus, init{tally{}}));
}

// An output that may be shorter than the result.
template <class Out>
struct short_output {
  Out first;
  index size;

  // Writes item(i) to [at + i] for i in [begin, end), as far as there is room.
  template <int Threads, class Item>
  COHORT_DEVICE void write(block<Threads> group, index at, int begin, int end, Item item) const {
    constexpr int batch = sizeof(item(0)) <= 16 ? 4 : 1;
    using T = output_at<Out, bare<decltype(item(0))>>;
    end = static_cast<int>(clamp(size - at, index{begin}, index{end}));
    // Each warp's results start at a multiple of 32, so that it fills whole sectors.
    int i = begin - static_cast<int>((at + begin) % warp::size()) + group.rank();
    if (i >= begin && i < end) first[at + i] = convert<T>(item(i));
    COHORT_NO_UNROLL
    for (i += Threads; i + (batch - 1) * Threads < end; i += batch * Threads) {
      auto found = blank<items<T, batch>>();
      COHORT_UNROLL
      for (int k = 0; k < batch; ++k) found[k] = convert<T>(item(i + k * Threads));
      const Out to = first + (at + i);
      COHORT_UNROLL
      for (int k = 0; k < batch; ++k) to[k * Threads] = found[k];
    }
    COHORT_NO_UNROLL
    for (; i < end; i += Threads) first[at + i] = convert<T>(item(i));
  }
};

template <class Count>
COHORT_DEVICE void write_count(const Count& to, index count) {
  to[0] = static_cast<output_at<Count, index>>(count);
}

}  // namespace cohort::detail
