// Merges the ranks' own top k. A thread or a warp takes one candidate, and counts those that come before it.
#pragma once

#include <cohort/coop/reduce.hpp>
#include <cohort/core/config.hpp>
#include <cohort/kernel/sharded/order.hpp>
#include <cohort/kernel/sharded/starts.hpp>

namespace cohort::detail {

template <class Before>
struct merge_top_k_call {
  const void* keys;  // k for each rank, as are the indices
  const void* indices;
  const index* starts;
  void* keys_out;
  void* indices_out;
  index k;
  int ranks;
  Before before;

  COHORT_ANYWHERE int lanes() const { return lanes_over_ranks(ranks, ranks * k); }
  COHORT_DEVICE index count_of(int rank) const { return min_of(starts[rank + 1] - starts[rank], k); }
};

template <class Key, class Index, class Before>
__global__ void __launch_bounds__(shard_threads) merge_top_k_kernel(merge_top_k_call<Before> call) {
  const auto* keys = static_cast<const Key*>(call.keys);
  const int lanes = call.lanes();
  const int lane = block<shard_threads>::rank() % lanes;
  const index candidate = thread_in_shard_grid() / lanes;
  if (candidate >= call.ranks * call.k) return;
  const auto own = static_cast<int>(candidate / call.k);
  index place = candidate % call.k;
  if (place >= call.count_of(own)) return;

  const Key key = keys[candidate];
  for (int rank = lane; rank - lane < call.ranks && place < call.k; rank += lanes) {
    index before = 0;
    if (rank < call.ranks && rank != own)
      before = count_before(call.before, keys + rank * call.k, call.count_of(rank), rank < own, key);
    place += lanes > 1 ? sum(warp{}, before) : before;
  }
  if (place >= call.k || lane > 0) return;
  static_cast<Key*>(call.keys_out)[place] = key;
  const auto in_shard = static_cast<index>(static_cast<const Index*>(call.indices)[candidate]);
  static_cast<Index*>(call.indices_out)[place] = static_cast<Index>(call.starts[own] + in_shard);
}

template <class Key, class Index, class Before>
struct merge_top_k_entry {
  static constexpr auto kernel() { return &merge_top_k_kernel<Key, Index, Before>; }
};

}  // namespace cohort::detail
