// Segmented reduce with a block for each segment, which waits for just two reads: its offsets, and then its items. That
// suits segments that are few, or that all are long enough to be worth a block.
//
// A segment that is too long for one block goes to the first blocks of the grid, which each take an equal chunk of the
// items. They leave at once if there is no such segment.
#pragma once

#include <cohort/core/config.hpp>
#include <cohort/group/block.hpp>
#include <cohort/kernel/grid/arrivals.hpp>
#include <cohort/kernel/launch/entry.hpp>
#include <cohort/kernel/reduce/range.hpp>
#include <cohort/kernel/reduce/seams.hpp>
#include <cohort/kernel/segments/own_segments.hpp>
#include <cohort/target/barriers.hpp>

namespace cohort::detail {

template <class Arrays, class Segments>
struct direct_call : chunked_call<Arrays, Segments> {
  index chunk_items;  // no block takes more
  index period;       // positions start again after this many items
  arrivals finished{};

  COHORT_ANYWHERE static constexpr size_t static_bytes(segmented_reduce_policy policy) {
    return 2 * collective_bytes(policy.block_threads, sizeof(flagged<typename Arrays::planned_accumulator>));
  }

  COHORT_DEVICE bool is_long(item_range range) const { return range.end - range.begin > chunk_items; }

  COHORT_DEVICE index origin_of([[maybe_unused]] item_range range) const {
    if constexpr (Segments::is_regular) {
      return range.begin - position_of_row(range.begin, this->segments.offsets.size, period);
    } else {
      return 0;
    }
  }
};

// The long segments that cross a chunk's two seams, or -1.
struct crossing_segments {
  bool has_any;  // in the whole call
  index at[2];
};

template <int Threads, class Call>
COHORT_DEVICE crossing_segments find_crossings(block<Threads> group, const Call& call, item_range chunk) {
  const auto& list = call.segments;
  if constexpr (bare<decltype(list)>::is_regular) {
    const auto across = [&](index seam) { return seam % list.offsets.size != 0 ? seam / list.offsets.size : -1; };
    return {true, {across(chunk.begin), across(chunk.end)}};
  } else {
    // Each of these blocks reads all offsets, so they agree on whether there is work.
    auto* found = reinterpret_cast<unsigned*>(
        target::static_shared<2 * sizeof(unsigned), alignof(unsigned), crossing_segments>());
    if (group.rank() < 2) found[group.rank()] = 0;
    group.sync();
    bool has_long = false;
    for (index segment = group.rank(); segment < list.count; segment += Threads) {
      const item_range range = list.range(segment);
      if (!call.is_long(range)) continue;
      has_long = true;
      if (range.begin < chunk.begin && chunk.begin < range.end)
        target::atomic_max(found, static_cast<unsigned>(segment + 1));
      if (range.begin < chunk.end && chunk.end < range.end)
        target::atomic_max(found + 1, static_cast<unsigned>(segment + 1));
    }
    const bool has_any = target::sync_and_count(has_long) > 0;
    return {has_any, {index{found[0]} - 1, index{found[1]} - 1}};
  }
}

// A long segment crosses a seam, since it is longer than a chunk.
template <int Threads, class Call>
COHORT_DEVICE void reduce_long_segments(block<Threads> group, Call& call, int number) {
  const item_range chunk{number * call.chunk_items, min_of((number + 1) * call.chunk_items, call.segments.items)};
  const crossing_segments crossing = find_crossings(group, call, chunk);
  if (!crossing.has_any) return;
  call.finished.enter(group);
  using A = accumulator_in<Call>;
  auto& ends = call.template ends_of<A>(number);
  const bool passes_through = crossing.at[0] == crossing.at[1];
  if (group.rank() == 0)
    ends = {ends.finishing(crossing.at[0] >= 0, !passes_through, crossing.at[0]), blank<A>(), blank<A>()};
  COHORT_NO_UNROLL
  for (int side = passes_through ? 1 : 0; side < 2; ++side) {
    const index segment = side == 0 ? crossing.at[0] : crossing.at[1];
    if (segment < 0) continue;
    const item_range range = call.segments.range(segment);
    const auto total = fold_range(group, call, {max_of(range.begin, chunk.begin), min_of(range.end, chunk.end)},
                                  call.origin_of(range));
    if (group.rank() == 0) (side == 0 ? ends.first : ends.last) = *total;
  }
  const auto chunks = static_cast<int>(call.chunks);
  if (call.finished.is_last(group, chunks)) join_seams(group, call, chunks);
}

// A block has no tile to hold and soon ends, so twice as many are resident, where its items and totals take one
// register each.
template <class Selector, class Call>
inline constexpr int direct_blocks_of = resident_blocks_for(
    COHORT_ARCH, threads_of<Selector, Call>,
    policy_of<Selector, Call>.resident_threads*(
        Call::describe(0).input_bytes == 4 && sizeof(typename Call::planned_accumulator) == 4 ? 2 : 1));

template <class Selector, class Call>
__global__ void __launch_bounds__((threads_of<Selector, Call>), (direct_blocks_of<Selector, Call>))
    direct_reduce_kernel(launch_stamp stamp, Call call) {
  const auto group = checked_block<Selector, Call>(stamp);
  if (!keep_own_segments(call)) return;
  const index segment = target::block_index() - call.chunks;
  if (chooses_segments<Call> && segment >= call.segments.count) return;
  if (segment >= 0) {
    const item_range range = call.segments.range(segment);
    if (call.is_long(range)) return;
    const auto total = fold_range(group, call, range, call.origin_of(range));
    if (group.rank() == 0) call.out[segment] = call.result(total);
  } else {
    reduce_long_segments(group, call, target::block_index());
  }
}

template <class Selector, class Call>
struct direct_reduce_entry : tuned_entry<Selector, Call> {
  static constexpr auto kernel() { return &direct_reduce_kernel<Selector, Call>; }
};

}  // namespace cohort::detail
