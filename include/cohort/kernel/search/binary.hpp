// A plain binary search by each thread: for every needle if there are few, and otherwise for the fences.
#pragma once

#include <cohort/coop/partition_point.hpp>
#include <cohort/core/config.hpp>
#include <cohort/group/block.hpp>
#include <cohort/group/warp.hpp>
#include <cohort/kernel/search/call.hpp>
#include <cohort/target/grid.hpp>

namespace cohort::detail {

inline constexpr int binary_search_threads = 128;

template <class Call>
__global__ void __launch_bounds__(binary_search_threads) binary_search_kernel(index searches, Call call) {
  target::assume_flat_block();
  const bool finds_fences = call.plan.fences != nullptr;
  if (finds_fences) target::let_next_kernel_start();
  const index own = index{target::block_index()} * binary_search_threads + block<binary_search_threads>::rank();
  if (own >= searches) return;
  const needle_item<Call> needle = call.needles[finds_fences ? min_of(own * needles_per_batch, call.count - 1) : own];
  const index found = partition_point(thread{}, index{0}, call.items, [&](index i) {
    const sorted_item<Call> item = call.sorted[i];
    return call.passes(item, needle);
  });
  if (finds_fences) {
    call.plan.fences[own] = found;
    if (own == 0) *call.plan.any_is_left = false;
  } else {
    call.answer(own, found);
  }
}

template <class Call>
struct binary_search_entry {
  static constexpr auto kernel() { return &binary_search_kernel<Call>; }
};

}  // namespace cohort::detail
