// The sort of a tile that takes the same time for any keys.
#pragma once

#include <cohort/coop/detail/merge_sort.hpp>
#include <cohort/coop/detail/sort_method.hpp>
#include <cohort/core/config.hpp>
#include <cohort/kernel/sort/tile/held.hpp>

namespace cohort::detail {

template <int KeyBytes>
struct alignas(KeyBytes <= 4 ? 8 : 4) binned_key {
  words<KeyBytes> key;
  unsigned origin_and_bin;
};

// The tickets are noted. Bins are in the order of the segments, and an item in no segment shares its bin with no other.
template <int Threads, int N, class Call>
COHORT_DEVICE void sort_by_merging(const held_tile<Threads, N, Call>& tile) {
  using Key = typename Call::key;
  using Entry = binned_key<sizeof(Key)>;
  const auto group = tile.group;
  auto* entries = reinterpret_cast<Entry*>(tile.shared);
  tile.own.for_padded([&](int i) {
    const auto own = tile.ticket_of(i);
    entries[tile.own.item(i)] = {to_words(tile.keys[i]),
                                 halves::of(own.is_item() ? tile.own.item(i) : no_item, own.bin())};
  });
  group.sync();
  items<Entry, N> grain;
  COHORT_UNROLL
  for (int i = 0; i < N; ++i) grain[i] = entries[min_of(group.rank() * N + i, tile.size - 1)];
  group.sync();

  auto comes_before = [&](Entry a, Entry b) {
    const bool by_key = tile.call.order(from_bytes<Key>(a.key)) < tile.call.order(from_bytes<Key>(b.key));
    const unsigned a_bin = halves{a.origin_and_bin}.high();
    const unsigned b_bin = halves{b.origin_and_bin}.high();
    return !Call::has_segments || a_bin == b_bin ? by_key : a_bin < b_bin;
  };
  absent origins;
  merge_sorter<block<Threads>, Entry, N>::sort(group, grain, origins, comes_before, limit<false>{tile.size},
                                               tile.shared);
  COHORT_UNROLL
  for (int i = 0; i < N; ++i) entries[group.rank() * N + i] = grain[i];
  group.sync();

  const auto store = tile.output();
  COHORT_NO_UNROLL
  for (int at = group.rank(); at < tile.size; at += Threads) {
    const Entry entry = entries[at];
    const unsigned origin = halves{entry.origin_and_bin}.low();
    if (origin != no_item) store(at, from_bytes<Key>(entry.key), static_cast<int>(origin));
  }
}

}  // namespace cohort::detail
