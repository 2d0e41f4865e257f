// Lets values follow their keys. A sort moves only each key's origin, and the values are fetched once, at the end.
#pragma once

#include <cohort/coop/scratch.hpp>
#include <cohort/core/bytes.hpp>
#include <cohort/core/config.hpp>
#include <cohort/core/items.hpp>
#include <cohort/group/shape.hpp>
#include <cohort/group/shared_tile.hpp>

namespace cohort::detail {

// For each of a thread's items, a position in the tile.
template <int N>
using origins_of = items<unsigned short, N>;

template <int N, class Group>
COHORT_DEVICE origins_of<N> own_positions(Group group) {
  static_assert(max_size<Group> * N <= 65536, "cohort: a sort with values takes at most 65,536 items in a group");
  origins_of<N> origins;
  COHORT_UNROLL
  for (int i = 0; i < N; ++i) origins[i] = static_cast<unsigned short>(group.rank() * N + i);
  return origins;
}

template <class Group, int N>
inline constexpr scratch_size origin_scratch{shared_tile<unsigned, N>::bytes(max_size<Group>),
                                             shared_tile<unsigned, N>::align};

// The items at these positions. They move a word at a time, so that the scratch does not depend on their type.
template <class Group, class T, int N>
COHORT_DEVICE items<T, N> follow_origins(Group group, items<T, N> x, const origins_of<N>& from, unsigned char* memory) {
  using Word = choose<(sizeof(T) <= 2), unsigned short, unsigned>;
  const shared_tile<Word, N> tile{memory};
  items<words<sizeof(T)>, N> moved;
  COHORT_UNROLL
  for (int w = 0; w < words<sizeof(T)>::count; ++w) {
    items<Word, N> grain;
    COHORT_UNROLL
    for (int i = 0; i < N; ++i) grain[i] = static_cast<Word>(to_words(x[i]).word[w]);
    tile.write_grain(group.rank(), grain);
    group.sync();
    COHORT_UNROLL
    for (int i = 0; i < N; ++i) moved[i].word[w] = tile[from[i]];
    group.sync();
  }
  COHORT_UNROLL
  for (int i = 0; i < N; ++i) x[i] = from_bytes<T>(moved[i]);
  return x;
}

}  // namespace cohort::detail
