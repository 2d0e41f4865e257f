// Segmented reduce over segments that follow each other. Each block streams the tiles of one chunk, and the last block
// to finish joins the segments that cross the seams.
#pragma once

#include <cohort/core/config.hpp>
#include <cohort/group/block.hpp>
#include <cohort/kernel/grid/arrivals.hpp>
#include <cohort/kernel/launch/entry.hpp>
#include <cohort/kernel/launch/types.hpp>
#include <cohort/kernel/reduce/running_totals.hpp>
#include <cohort/kernel/rows/staged_tile.hpp>
#include <cohort/kernel/segments/chunks.hpp>
#include <cohort/kernel/segments/cursor.hpp>
#include <cohort/kernel/segments/head_marks.hpp>
#include <cohort/kernel/segments/tile_chunk.hpp>

namespace cohort::detail {

template <class Arrays, class Segments>
struct tiled_call : chunked_call<Arrays, Segments> {
  division split;
  arrivals finished{};

  COHORT_ANYWHERE static constexpr size_t input_tile_bytes(segmented_reduce_policy policy) {
    return shared_step(tile_bytes(policy, Arrays::describe(0).input_bytes));
  }
  COHORT_ANYWHERE static constexpr size_t shared_bytes(segmented_reduce_policy policy) {
    return input_tile_bytes(policy) + tile_bytes(policy, Arrays::describe(0).accumulator_bytes);
  }
  COHORT_ANYWHERE static constexpr size_t static_bytes(segmented_reduce_policy policy) {
    using A = typename Arrays::planned_accumulator;
    return tile_bytes(policy, 1) + static_cast<size_t>(policy.block_threads + 2) * sizeof(A) +
           collective_bytes(policy.block_threads, sizeof(span_total<A>));
  }
};

// The first of a chunk's segments that the thread owns. A warp's segments start at a multiple of 32, so that it reads
// and writes whole cache lines.
template <int Threads>
COHORT_DEVICE int first_owned(block<Threads> group, const tile_chunk& work) {
  return (group.rank() + Threads - static_cast<int>(work.first_segment % target::warp_size)) % Threads;
}

// Gives whether it falls to this block to join the seams.
template <class Selector, class Call>
COHORT_DEVICE bool reduce_chunk(Call& call, index column, int number) {
  using Item = item_in<Call>;
  using A = accumulator_in<Call>;
  constexpr auto policy = policy_of<Selector, Call>;
  constexpr int threads = policy.block_threads;
  constexpr int n = policy.items_per_thread;
  constexpr int tile_items = threads * n;
  const block<threads> group;
  auto values = column_of(call.values, column, call.columns);
  unsigned char* memory = dynamic_shared<unsigned char>();

  const bool alone = call.chunks == 1;
  if (!alone) call.finished.enter(group);
  head_marks<threads, n> flags;
  const tile_chunk work = find_tile_chunk<tile_items>(group, call.segments, values, number, call.split);
  const tile_stream<Item, decltype(values), threads, n, policy.evicts_input> tiles{memory, values + work.origin,
                                                                                   work.end};
  segment_cursor<threads, policy.segments_per_thread, decltype(call.segments.offsets)> cursor{
      call.segments.offsets + work.first_segment, work.segments, first_owned(group, work)};
  running_totals<typename Call::recipe_type, Item, threads, n> totals{memory + Call::input_tile_bytes(policy)};
  const auto out = column_of(call.out, column, call.columns) + work.first_segment;
  const auto ends = [&]() -> auto& { return call.template ends_of<A>(column, number); };
  if (!alone && group.rank() == threads - 1) {
    ends().describe(work.continues_segment, work.segments > 0, work.first_segment * count_of(call.columns) + column);
    if (work.has_seams()) {
      call.finished.will_leave_something();
    } else {
      ends().last = blank<A>();
      call.finished.leave_early();
    }
  }

  for (int start = 0;; start += tile_items) {
    const int count = min_of(work.end - start, tile_items);
    const auto tile_start = static_cast<unsigned>(work.origin + start);
    const auto total_before = [&](unsigned end, auto length) {
      const unsigned within = min_of(end, unsigned{tile_items});
      const auto in_chunk = min_of<decltype(length)>(length, within + static_cast<unsigned>(start - work.begin));
      return totals.total_before(call.recipe, within, static_cast<unsigned>(in_chunk));
    };

    cursor.advance(tile_start, static_cast<unsigned>(count), [&](unsigned end) { flags.mark(end); });
    group.sync();
    const auto heads = flags.take(start == 0 ? work.begin : -1, count);
    totals.scan(call.recipe, tiles.take(start), heads, work.origin + start + group.rank() * n);
    if (group.rank() == 0) cursor.prefetch();
    cursor.revisit(tile_start, [&](int segment, unsigned end, auto length) {
      const optional<A> total{total_before(end, length), length != 0};
      if (segment == 0 && work.continues_segment) {
        ends().first = *total;
      } else {
        out[segment] = call.result(total);
      }
    });

    if (start + tile_items < work.end) continue;
    if (alone || !work.has_seams()) return !alone && call.finished.joins();
    if (group.rank() == 0)
      ends().last = total_before(static_cast<unsigned>(count), static_cast<unsigned>(work.open_items));
    return call.finished.is_last(group);
  }
}

// Blocks with neighbouring numbers take the same rows in different columns, so that they share what they read.
template <class Selector, class Call>
__global__ void __launch_bounds__((threads_of<Selector, Call>), (resident_blocks_of<Selector, Call>))
    segmented_reduce_kernel(Call call, launch_stamp stamp) {
  const auto group = checked_block<Selector, Call>(stamp);
  const auto columns = static_cast<int>(count_of(call.columns));
  if (reduce_chunk<Selector>(call, target::block_index() % columns, target::block_index() / columns)) {
    join_seams(group, call, &call.template ends_of<accumulator_in<Call>>(0, 0), target::block_count());
  }
}

template <class Selector, class Call>
struct segmented_reduce_entry : tuned_entry<Selector, Call> {
  static constexpr auto kernel() { return &segmented_reduce_kernel<Selector, Call>; }
};

}  // namespace cohort::detail
