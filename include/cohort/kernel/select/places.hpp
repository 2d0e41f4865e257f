// The places of a tile's flagged items, as a list. With it neighbouring threads write neighbouring results.
#pragma once

#include <cohort/coop/chain.hpp>
#include <cohort/coop/detail/flag_bits.hpp>
#include <cohort/coop/scan.hpp>
#include <cohort/core/config.hpp>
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
    target::for_each_bit(flags.word[word], [&](int bit) { *to++ = static_cast<tile_place>(first + 32 * word + bit); });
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

}  // namespace cohort::detail
