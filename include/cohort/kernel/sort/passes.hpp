// The first kernel of a sort by bits. It splits ranges that are too long for one block into buckets, by their keys'
// leading digits, until all fit. How often is found on the way, so the launch is cooperative.
#pragma once

#include <cohort/core/config.hpp>
#include <cohort/group/grid.hpp>
#include <cohort/kernel/sort/count.hpp>
#include <cohort/kernel/sort/round.hpp>
#include <cohort/kernel/sort/scatter.hpp>
#include <cohort/kernel/sort/triage.hpp>

namespace cohort::detail {

template <class Arrays, class Order>
struct pass_call : radix_call<Arrays, Order> {
  COHORT_ANYWHERE static constexpr size_t shared_bytes(sort_policy policy) {
    const sort_shape shape{policy};
    const scatter_layout layout{policy.block_threads, shape.pass_tile, shape.buckets, Arrays::keys_type::item_bytes,
                                Arrays::values_type::item_bytes};
    return max_of(layout.bytes, policy.block_threads / target::warp_size * shape.buckets * sizeof(triage_notes<1>));
  }

  COHORT_ANYWHERE static constexpr size_t static_bytes(sort_policy policy) {
    return collective_bytes(policy.block_threads, sizeof(index)) + sizeof(turn_notes);
  }
};

template <class Selector, class Call>
inline constexpr int pass_blocks_of =
    resident_blocks_for(COHORT_ARCH, threads_of<Selector, Call>, policy_of<Selector, Call>.pass_resident_threads);

template <class Selector, class Call>
__global__ void __launch_bounds__((threads_of<Selector, Call>), (pass_blocks_of<Selector, Call>))
    sort_passes_kernel(launch_stamp stamp, Call call) {
  constexpr auto policy = policy_of<Selector, Call>;
  constexpr sort_shape shape{policy};
  constexpr int n = policy.pass_items_per_thread;
  const auto group = checked_block<Selector, Call>(stamp);
  const auto all = this_grid();
  const sort_work& work = call.work;
  const int blocks = target::block_count();

  index queued = queue_input<shape.window, shape.capacity>(all, call);
  for (index done = 0; done < queued; queued = static_cast<index>(work.counters->long_ranges)) {
    sort_round round{done % work.queue_size, static_cast<int>(min_of(queued - done, index{work.ranges_per_round}))};
    done += round.ranges;

    survey_round<shape.buckets, shape.passes_for(bits_in<typename Call::key>)>(group, call, round);
    all.sync();

    round.tiles = static_cast<int>(work.counters->tiles);
    round.chunk_tiles = divide_up(round.tiles, blocks);
    count_chunk<n, shape.buckets>(group, call, round);
    all.sync();

    if (all.rank() == 0) work.counters->tiles = 0, work.counters->tickets = 0;
    for_each_range(group, round, [&](auto team, int range) { place_buckets<shape.buckets>(team, work, round, range); });
    all.sync();

    for_each_range(group, round, [&](auto team, int range) {
      auto* notes = reinterpret_cast<triage_notes<shape.buckets>*>(dynamic_shared<unsigned char>());
      triage_buckets<shape.capacity>(team, call, round, range, notes[group.rank() / team.size()]);
    });
    scatter_tiles<n, shape.digit_bits>(group, call, round);
    all.sync();
  }
}

template <class Selector, class Call>
struct sort_passes_entry : tuned_entry<Selector, Call> {
  static constexpr auto kernel() { return &sort_passes_kernel<Selector, Call>; }
};

}  // namespace cohort::detail
