// Where a scan starts again within one tile.
#pragma once

#include <cohort/coop/detail/flag_bits.hpp>
#include <cohort/coop/detail/restarts.hpp>
#include <cohort/core/config.hpp>
#include <cohort/group/block.hpp>
#include <cohort/kernel/segments/forms.hpp>
#include <cohort/kernel/segments/head_marks.hpp>
#include <cohort/kernel/segments/search.hpp>
#include <cohort/target/memory.hpp>
#include <cohort/target/signals.hpp>

namespace cohort::detail {

// A reverse scan starts each segment at its last item, which lies just before an offset.
template <bool Reverse, class Segments>
COHORT_DEVICE index head_at(const Segments& list, index i) {
  return list.offset(i) - (Reverse ? 1 : 0);
}

// The first of the count + 1 offsets whose head is not before `item`.
template <bool Reverse, class Group, class Segments>
COHORT_DEVICE index first_head_from(Group group, const Segments& list, index item) {
  return search(group, index{0}, list.count + 1, [&](index i) { return head_at<Reverse>(list, i) < item; });
}

// The heads in the thread's grain of the tile at `start`, which come from offsets [first, last).
template <bool Reverse, int N, int Threads, class Segments>
COHORT_DEVICE flag_bits<N> find_heads(block<Threads> group, const Segments& list, index start, index first,
                                      index last) {
  constexpr int batch = 4;
  auto* grains =
      reinterpret_cast<flag_bits<N>*>(target::static_shared<Threads * sizeof(flag_bits<N>), 8, flag_bits<N>>());
  const auto mark = [&](index item) {
    const auto position = static_cast<unsigned>(item - start);
    if (position < Threads * N)
      target::set_bits(&grains[position / N].word[position % N / 32], 1U << position % N % 32);
  };
  grains[group.rank()] = {};
  group.sync();
  if (last - first <= 16 * Threads * N) {
    COHORT_NO_UNROLL
    for (index i = first + group.rank(); i < last; i += batch * Threads) {
      items<index, batch> heads;
      COHORT_UNROLL
      for (int j = 0; j < batch; ++j)
        heads[j] = i + j * Threads < last ? head_at<Reverse>(list, i + j * Threads) : start - 1;
      for (const index head : heads) mark(head);
    }
  } else {
    // So many segments are empty that it is quicker to search for each item.
    COHORT_NO_UNROLL
    for (index item = start + group.rank(); item < start + Threads * N; item += Threads) {
      mark(head_at<Reverse>(
          list, search(thread{}, first, last - 1, [&](index i) { return head_at<Reverse>(list, i) < item; })));
    }
  }
  group.sync();
  return grains[group.rank()];
}

}  // namespace cohort::detail
