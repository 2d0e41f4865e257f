// Segmented reduce over segments that follow each other. Each block streams the tiles of one chunk, and the last block
// to finish joins the segments that cross the seams.
#pragma once

#include <cohort/core/config.hpp>
#include <cohort/group/block.hpp>
#include <cohort/kernel/arrivals.hpp>
#include <cohort/kernel/chunks.hpp>
#include <cohort/kernel/head_flags.hpp>
#include <cohort/kernel/policy.hpp>
#include <cohort/kernel/running_totals.hpp>
#include <cohort/kernel/segment_cursor.hpp>
#include <cohort/kernel/staged_tile.hpp>
#include <cohort/kernel/tile_chunk.hpp>
#include <cohort/kernel/types.hpp>

#ifndef STAMP
#define STAMP(i)
#endif

namespace cohort::detail {

template <class Arrays, class Segments>
struct tiled_call : chunked_call<Arrays, Segments> {
  arrivals finished{};

  COHORT_ANYWHERE static constexpr chunk_grain grain(segmented_reduce_policy policy) {
    const int tile_items = policy.block_threads * policy.items_per_thread;
    return {tile_items, tile_alignment(Arrays::describe(0).input_bytes, tile_items) - 1};
  }
  COHORT_ANYWHERE static constexpr size_t input_tile_bytes(segmented_reduce_policy policy) {
    return shared_step(static_cast<size_t>(grain(policy).tile_items * Arrays::describe(0).input_bytes));
  }
  COHORT_ANYWHERE static constexpr size_t shared_bytes(segmented_reduce_policy policy) {
    return input_tile_bytes(policy) +
           static_cast<size_t>(grain(policy).tile_items * Arrays::describe(0).accumulator_bytes);
  }
  COHORT_ANYWHERE static constexpr size_t static_bytes(segmented_reduce_policy policy) {
    using A = typename Arrays::planned_accumulator;
    return static_cast<size_t>(grain(policy).tile_items) + static_cast<size_t>(policy.block_threads + 1) * sizeof(A) +
           collective_bytes(policy.block_threads, sizeof(span_total<A>)) + sizeof(A) + 512;
  }
};

template <class Selector, class Call>
COHORT_DEVICE void reduce_chunk(Call& call, index column, index number) {
  using A = accumulator_in<Call>;
  constexpr auto policy = policy_of<Selector, Call>;
  constexpr int threads = policy.block_threads;
  constexpr int n = policy.items_per_thread;
  constexpr int X = policy.x;
  constexpr chunk_grain grain = Call::grain(policy);
  const block<threads> group;
  const auto values = column_of(call.values, column, call.columns);

  STAMP(0);
  if constexpr (is_plain_pointer<decltype(call.segments.offsets)> && is_plain_pointer<typename Call::input>) {
    if constexpr (X & 4) {
      const index at = (index{target::block_index() % 8} * threads + group.rank()) * 32;
      if (at <= call.segments.count) target::prefetch_line(call.segments.offsets + at);
    }
    if (call.segments.items <= index{target::block_count()} * 2 * grain.tile_items) {
      const index at = (index{target::block_index()} * threads + group.rank()) * 32;
      if constexpr (X & 8)
        if (at < call.segments.items) target::prefetch_line(call.values + at);
      if constexpr (X & 16)
        if (at < call.segments.items && group.rank() < threads / 2) target::prefetch_line(call.values + at);
      if constexpr (X & 32)
        if (group.rank() == threads - 32)
          target::prefetch(call.values + lesser(at - (threads - 32) * 32, call.segments.items),
                           call.values + lesser(at + 1024, call.segments.items));
    }
  }
  head_flags<threads, n> flags;
  const tile_chunk work = find_tile_chunk<grain.slack + 1>(group, call.segments, values, grain, number, call.chunks);
  STAMP(1);
  unsigned char* memory = dynamic_shared<unsigned char>();
  const tile_stream<item_in<Call>, bare<decltype(values)>, threads, n> tiles{memory, values + work.origin, work.end};
  running_totals<typename Call::recipe_type, item_in<Call>, threads, n> totals{memory +
                                                                                        Call::input_tile_bytes(policy)};
  const auto offsets = call.segments.offsets + work.first_segment;
  const auto out = column_of(call.out, column, call.columns) + work.first_segment;
  // A warp's segments start at a multiple of 32, so that it reads and writes whole cache lines.
  const auto first_owned = static_cast<int>((static_cast<unsigned>(group.rank() + threads) - work.first_segment % target::warp_size) % threads);
  segment_cursor<threads, policy.segments_per_thread, bare<decltype(offsets)>> cursor{offsets, work.segments, first_owned};
  if constexpr (X & 64 && is_plain_pointer<typename Call::input>) {
    const int at = grain.tile_items + group.rank() * 32;
    if (at < lesser(work.end, 2 * grain.tile_items)) target::prefetch_line(values + work.origin + at);
  }
  if (call.chunks > 1) call.finished.enter(group);

  for (int start = 0;; start += grain.tile_items) {
    const int count = lesser(work.end - start, grain.tile_items);
    const auto tile_start = static_cast<unsigned>(work.origin + start);
    const auto total_before = [&](unsigned end, auto length) {
      const unsigned within = lesser(end, unsigned{threads * n});
      const auto in_chunk = lesser<decltype(length)>(length, within + static_cast<unsigned>(start - work.begin));
      return totals.total_before(call.recipe, within, static_cast<unsigned>(in_chunk));
    };

    cursor.advance(tile_start, static_cast<unsigned>(count), [&](unsigned end) { flags.mark(end); });
    if (!(X & 3) && group.rank() == 0) cursor.prefetch(X & 128 ? 8 : 32);
    group.sync();
    const auto heads = flags.take(start == 0 ? work.begin : -1, count);
    const auto x = tiles.take(start);
    STAMP(start == 0 ? 2 : 4);
    totals.scan(call.recipe, x, heads, work.origin + start + group.rank() * n);
    if (X & 1 && group.rank() == 0) cursor.prefetch(X & 128 ? 8 : 32);
    cursor.revisit(tile_start, [&](int segment, unsigned end, auto length) {
      const optional<A> total{total_before(end, length), length != 0};
      if (segment == 0 && work.continues_segment) {
        call.template ends_of<A>(column, number).first = *total;
      } else {
        if constexpr (X & 256) __stcs(out + segment, call.result(total)); else out[segment] = call.result(total);
      }
    });
    STAMP(start == 0 ? 3 : 5);

    if (start + grain.tile_items < work.end) continue;
    if (group.rank() == 0 && call.chunks > 1) {
      auto& ends = call.template ends_of<A>(column, number);
      ends.last = total_before(static_cast<unsigned>(count), static_cast<unsigned>(work.open_items));
      ends.describe(work.continues_segment, work.segments > 0, work.first_segment * count_of(call.columns) + column);
    }
    return;
  }
}

// Blocks with neighbouring numbers take the same rows in different columns, so that they share what they read.
template <class Selector, class Call>
__global__ void __launch_bounds__((threads_of<Selector, Call>), (resident_blocks_of<Selector, Call>))
    segmented_reduce_kernel(Call call) {
  using A = accumulator_in<Call>;
  target::assume_flat_block();
  const block<threads_of<Selector, Call>> group;
  const auto columns = static_cast<int>(count_of(call.columns));
  reduce_chunk<Selector>(call, target::block_index() % columns, target::block_index() / columns);
  const bool last = call.chunks > 1 && call.finished.is_last(group);
  STAMP(6);
  if (last) {
    join_seams(group, call, &call.template ends_of<A>(0, 0), target::block_count());
    STAMP(7);
  }
}

}  // namespace cohort::detail
