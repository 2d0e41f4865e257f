// Where each rank's shard starts in the sequence. The host of a call that never waits cannot know that.
#pragma once

#include <cohort/coop/scan.hpp>
#include <cohort/core/config.hpp>
#include <cohort/group/block.hpp>

namespace cohort::detail {

inline constexpr int shard_threads = 256;

COHORT_DEVICE index thread_in_shard_grid() {
  return index{target::block_index()} * shard_threads + block<shard_threads>::rank();
}

// The threads that share a task which visits every rank. One alone would wait for too many reads in turn, unless there
// are tasks enough to hide that.
COHORT_ANYWHERE constexpr int lanes_over_ranks(int ranks, index tasks) {
  return ranks > 16 && tasks <= 1 << 17 ? target::warp_size : 1;
}

template <class Rows>
__global__ void note_rows_kernel(Rows* to, Rows rows) {
  *to = rows;
}

// One block turns the ranks' numbers of rows into their starts, and then the total.
template <class Rows>
__global__ void __launch_bounds__(shard_threads) sum_rows_kernel(Rows* rows, int ranks) {
  const block<shard_threads> group;
  Rows so_far = 0;
  for (int first = 0; first <= ranks; first += shard_threads) {
    const int rank = first + group.rank();
    const auto [before, all] = exclusive_sum(group, rank < ranks ? rows[rank] : 0, with_aggregate);
    if (rank <= ranks) rows[rank] = so_far + before;
    so_far += all;
  }
}

template <class Rows = index>
struct note_rows_entry {
  static constexpr auto kernel() { return &note_rows_kernel<Rows>; }
};

template <class Rows = index>
struct sum_rows_entry {
  static constexpr auto kernel() { return &sum_rows_kernel<Rows>; }
};

}  // namespace cohort::detail
