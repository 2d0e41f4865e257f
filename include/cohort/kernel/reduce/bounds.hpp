// Segmented reduce over segments that lie anywhere. Each warp takes one chunk, 32 segments at a time: a lane folds a
// short segment by itself, and the whole warp folds each longer one.
#pragma once

#include <cohort/coop/reduce.hpp>
#include <cohort/core/config.hpp>
#include <cohort/group/block.hpp>
#include <cohort/group/warp.hpp>
#include <cohort/kernel/grid/arrivals.hpp>
#include <cohort/kernel/launch/entry.hpp>
#include <cohort/kernel/reduce/range.hpp>
#include <cohort/kernel/reduce/seams.hpp>
#include <cohort/kernel/segments/chunks.hpp>
#include <cohort/target/transfer.hpp>

namespace cohort::detail {

template <class Arrays, class Segments>
struct bounds_call : chunked_call<Arrays, Segments> {
  arrivals finished{};
};

// Asks for the first cache lines of a range that will soon be read.
template <class Input>
COHORT_DEVICE void prefetch_range([[maybe_unused]] const Input& input, [[maybe_unused]] item_range range) {
  if constexpr (lies_in_memory<Input>) {
    constexpr int line_items = divide_up(target::cache_line, sizeof(*source_of(input)));
    COHORT_UNROLL
    for (int at = 0; at < 3 * line_items; at += line_items) {
      if (range.begin + at < range.end) target::prefetch_line(source_of(input) + range.begin + at);
    }
  }
}

// The total of a range that is not empty, at rank 0. If it has at most a grain for each lane, whole pieces do not pay.
template <int N, class Call>
COHORT_DEVICE auto fold_by_warp(Call& call, item_range range) {
  if (range.end - range.begin > N * target::warp_size) return *fold_range(warp{}, call, range);
  const index first = range.begin + warp::rank() * N;
  const auto own = fold_alone<N>(call, {first, min_of(first + N, range.end)});
  const valid holders{divide_up(static_cast<int>(range.end - range.begin), N)};
  return *reduce_to_root(warp{}, *own, call.recipe.op, holders, accumulate<accumulator_in<Call>>);
}

template <class Selector, class Call>
COHORT_DEVICE void reduce_bounds(Call& call, index number) {
  using A = accumulator_in<Call>;
  constexpr int n = policy_of<Selector, Call>.items_per_thread;
  constexpr int longest_for_lane = n * policy_of<Selector, Call>.segments_per_thread;
  const warp group;
  const cut from = find_cut(group, call.segments.end_to_end(), number, call.chunks);
  const cut to = find_cut(group, call.segments.end_to_end(), number + 1, call.chunks);
  const index last = to.segment + (to.taken > 0 ? 1 : 0);
  auto& ends = call.template ends_of<A>(number);
  if (group.rank() == 0) ends.finished = ends.finishing(from.taken > 0, to.segment > from.segment, from.segment);

  const auto range_of = [&](index segment) { return segment < last ? call.segments.range(segment) : item_range{}; };
  item_range next = range_of(from.segment + group.rank());
  for (index first = from.segment; first < last; first += group.size()) {
    const index segment = first + group.rank();
    item_range own = next;
    next = range_of(segment + group.size());
    if (segment == to.segment) own.end = own.begin + to.taken;
    if (segment == from.segment) own.begin += from.taken;

    const bool is_long = own.end - own.begin > longest_for_lane;
    auto total = fold_alone<n>(call, is_long ? item_range{} : own);
    prefetch_range(call.values, next);
    target::for_each_bit(target::ballot(target::all_lanes, is_long), [&](int owner) {
      const A shared = lanes_of(group).broadcast(fold_by_warp<n>(call, lanes_of(group).broadcast(own, owner)), 0);
      if (group.rank() == owner) total = optional<A>{shared};
    });

    if (segment >= last) continue;
    if (segment == to.segment) {
      ends.last = *total;
    } else if (segment == from.segment && from.taken > 0) {
      ends.first = *total;
    } else {
      call.out[segment] = call.result(total);
    }
  }
}

template <class Selector, class Call>
__global__ void __launch_bounds__((threads_of<Selector, Call>), (resident_blocks_of<Selector, Call>))
    bounds_reduce_kernel(launch_stamp stamp, Call call) {
  const auto group = checked_block<Selector, Call>(stamp);
  call.finished.enter(group);
  reduce_bounds<Selector>(call, (index{target::block_index()} * group.size() + group.rank()) / target::warp_size);
  if (call.finished.is_last(group)) join_seams(group, call, static_cast<int>(call.chunks));
}

template <class Selector, class Call>
struct bounds_reduce_entry : tuned_entry<Selector, Call> {
  static constexpr auto kernel() { return &bounds_reduce_kernel<Selector, Call>; }
};

}  // namespace cohort::detail
