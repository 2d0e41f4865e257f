// The first half of a pass of group_by: how many ids each tile has for each bucket.
#pragma once

#include <cohort/core/config.hpp>
#include <cohort/kernel/group_by/call.hpp>

namespace cohort::detail {

template <class Call>
struct digit_count_call : Call {
  COHORT_ANYWHERE static constexpr size_t shared_bytes(group_by_policy policy) {
    return sizeof(unsigned) * ((1 << digit_bits_of(policy)) + 1);
  }
};

template <class Selector, class Call>
__global__ void __launch_bounds__((threads_of<Selector, Call>), (resident_blocks_of<Selector, Call>))
    count_digits_kernel(launch_stamp stamp, Call call) {
  constexpr int n = policy_of<Selector, Call>.items_per_thread;
  const auto group = checked_block<Selector, Call>(stamp);
  const auto& pass = call.pass;
  const int tile = target::block_index();
  const index start = index{tile} * group.size() * n;
  auto* counts = reinterpret_cast<unsigned*>(dynamic_shared<unsigned char>());
  for (int bucket = group.rank(); bucket <= pass.buckets; bucket += group.size()) counts[bucket] = 0;
  target::wait_for_previous_kernel();

  const auto ids = call.template load_ids<n>(group, start, call.tile_size(start, group.size() * n));
  group.sync();
  COHORT_UNROLL
  for (const unsigned id : ids)
    target::atomic_add(counts + (id == no_group ? pass.buckets : min_of(pass.digit_of(id), pass.buckets)), 1U);
  group.sync();
  for (int bucket = group.rank(); bucket < pass.buckets; bucket += group.size())
    pass.start(bucket, tile) = counts[bucket];
  if (tile == 0 && group.rank() == 0) pass.start(pass.buckets, 0) = 0;
}

template <class Selector, class Call>
struct count_digits_entry : tuned_entry<Selector, Call> {
  static constexpr auto kernel() { return &count_digits_kernel<Selector, Call>; }
};

}  // namespace cohort::detail
