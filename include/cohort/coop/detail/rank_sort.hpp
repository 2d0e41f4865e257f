// Sorts a few keys at the front of a shared tile, by counting for each how many come before it.
#pragma once

#include <cohort/core/config.hpp>
#include <cohort/core/items.hpp>
#include <cohort/core/math.hpp>
#include <cohort/group/shared_tile.hpp>

namespace cohort::detail {

// One thread takes each key, where a merge would leave all the work to the few threads whose grains hold them. The work
// grows with the square of the count, which is what bounds it.
template <class Group>
COHORT_DEVICE bool are_few(Group group, int count) {
  return count <= min_of(group.size(), 128);
}

// Where the key at the caller's rank belongs in the stable order. `before` also sees the rest of the last grain.
template <class Group, class Key, int N, class Before>
COHORT_DEVICE int sorted_place(Group group, shared_tile<Key, N> keys, int count, Before before) {
  int place = 0;
  if (group.rank() >= count) return place;
  const Key own = keys[group.rank()];
  COHORT_NO_UNROLL
  for (int grain = 0; grain * N < count; ++grain) {
    const auto others = keys.read_grain(grain);
    COHORT_UNROLL
    for (int i = 0; i < N; ++i) {
      const bool is_earlier = i < group.rank() - grain * N;
      const bool precedes = is_earlier ? !before(own, others[i]) : before(others[i], own);
      place += precedes && i < count - grain * N ? 1 : 0;
    }
  }
  return place;
}

// Moves the item at each of the first `count` ranks to that thread's `place`.
template <class Group, class T, int N>
COHORT_DEVICE void move_to_place(Group group, shared_tile<T, N> tile, int count, int place) {
  const T own = tile[group.rank()];
  group.sync();
  if (group.rank() < count) tile[place] = own;
  group.sync();
}

}  // namespace cohort::detail
