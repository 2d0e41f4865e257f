// Where a merge of sorted runs in global memory has reached after a number of items. Of equal keys, those of the
// earlier run come first. Whatever `before` answers, a cut lies within the runs and has that number of items before it.
#pragma once

#include <cohort/coop/partition_point.hpp>
#include <cohort/core/config.hpp>
#include <cohort/core/items.hpp>
#include <cohort/core/iterators.hpp>
#include <cohort/core/math.hpp>
#include <cohort/group/warp.hpp>
#include <cohort/target/arithmetic.hpp>
#include <cohort/target/memory.hpp>

namespace cohort::detail {

// The block size of the kernels that find cuts. Few threads wait long for memory, so they spread over the whole GPU.
inline constexpr int cut_threads = 64;

// How many items of `a` are among the first `rank`.
template <class Group, class A, class B, class Before>
COHORT_DEVICE index cut_two(Group group, const A& a, index a_items, const B& b, index b_items, index rank,
                            Before& before) {
  return partition_point(group, max_of(rank - b_items, index{0}), min_of(rank, a_items), [&](index i) {
    const value_at<A> left = a[i];
    const value_at<B> right = b[rank - 1 - i];
    return !before(right, left);
  });
}

// Has one warp call find(0) and another find(1), and gives the block both answers.
template <class Group, class Find>
COHORT_DEVICE const index* share_two_cuts(Group group, Find find) {
  auto* cuts = reinterpret_cast<index*>(target::static_shared<2 * sizeof(index), alignof(index), Group, index>());
  for (int side = group.rank() / warp::size(); side < 2; side += group.size() / warp::size()) {
    const index cut = find(side);
    if (warp::rank() == 0) cuts[side] = cut;
  }
  group.sync();
  return cuts;
}

// Runs that follow each other. All are equally wide, but that `end` cuts them short.
struct run_group {
  index begin, width, end;

  COHORT_DEVICE index border(int run) const { return min_of(begin + run * width, end); }
};

// For each of up to Ways runs, the position of its first item that is not among the first `rank`.
//
// Of the items that lie `step` places into what is left of each run, take the least. Fewer than `step` items of each
// other run come before it. So if more than runs * (step - 1) items are still to be passed, it is one of them, and so
// is all before it in its run. When that no longer holds, the step is halved.
template <int Ways, class Key, class Before>
COHORT_DEVICE items<index, Ways> cut_many(const Key* keys, run_group group, index rank, Before& before) {
  items<index, Ways> cuts;
  int runs = 0;
  COHORT_UNROLL
  for (int j = 0; j < Ways; ++j) {
    cuts[j] = group.border(j);
    if (cuts[j] < group.end) ++runs;
  }
  COHORT_NO_UNROLL
  for (index step = index{1} << (63 - target::leading_zeros(rank | 1)); rank > 0; step /= 2) {
    if (rank <= runs * (step - 1)) continue;
    auto probes = blank<items<Key, Ways>>();
    items<bool, Ways> has_probe;
    COHORT_UNROLL
    for (int j = 0; j < Ways; ++j) {
      has_probe[j] = cuts[j] + step <= group.border(j + 1);
      if (has_probe[j]) probes[j] = keys[cuts[j] + step - 1];
    }
    COHORT_NO_UNROLL
    for (; rank > runs * (step - 1); rank -= step) {
      int winner = -1;
      Key least = probes[0];
      index passed = 0;
      COHORT_UNROLL
      for (int j = 0; j < Ways; ++j) {
        if (has_probe[j] && (winner < 0 || before(probes[j], least))) winner = j, least = probes[j], passed = cuts[j];
      }
      passed += step;
      const bool goes_on = passed + step <= group.border(winner + 1);
      if (goes_on) least = keys[passed + step - 1];
      COHORT_UNROLL
      for (int j = 0; j < Ways; ++j) {
        if (j == winner) cuts[j] = passed, probes[j] = least, has_probe[j] = goes_on;
      }
    }
  }
  return cuts;
}

}  // namespace cohort::detail
