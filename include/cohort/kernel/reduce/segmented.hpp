// Segmented reduce over segments that follow each other. Each block streams the tiles of one chunk, and the last block
// to finish joins the segments that cross the seams.
#pragma once

#include <cohort/coop/stream.hpp>
#include <cohort/core/config.hpp>
#include <cohort/group/block.hpp>
#include <cohort/kernel/grid/arrivals.hpp>
#include <cohort/kernel/launch/entry.hpp>
#include <cohort/kernel/launch/types.hpp>
#include <cohort/kernel/reduce/chunk_results.hpp>
#include <cohort/kernel/reduce/exact_totals.hpp>
#include <cohort/kernel/reduce/seams.hpp>
#include <cohort/kernel/rows/columns.hpp>
#include <cohort/kernel/segments/cursor.hpp>
#include <cohort/kernel/segments/own_segments.hpp>
#include <cohort/kernel/segments/tile_chunk.hpp>
#include <cohort/kernel/segments/tile_heads.hpp>

namespace cohort::detail {

// With Columns, an `index`, each column has chunks of its own.
template <class Arrays, class Segments, class Columns = absent>
struct tiled_call : chunked_call<Arrays, Segments> {
  division split;
  Columns columns;
  arrivals finished{};

  COHORT_ANYWHERE static constexpr size_t input_tile_bytes(segmented_reduce_policy policy) {
    return shared_step(tile_bytes(policy, Arrays::describe(0).input_bytes));
  }
  COHORT_ANYWHERE static constexpr size_t shared_bytes(segmented_reduce_policy policy) {
    using Recipe = typename Arrays::recipe_type;
    using Item = typename Recipe::template grain_item<typename Arrays::planned_input, typename Arrays::planned_item>;
    return input_tile_bytes(policy) + tile_bytes(policy, sizeof(kept_in_grain<Recipe, Item>));
  }
  COHORT_ANYWHERE static constexpr size_t static_bytes(segmented_reduce_policy policy) {
    using A = typename Arrays::planned_accumulator;
    return tile_bytes(policy, 1) + static_cast<size_t>(policy.block_threads + 2) * sizeof(A) +
           collective_bytes(policy.block_threads, sizeof(flagged<A>));
  }
};

// The first of a chunk's segments that the thread owns. A warp's segments start at a multiple of 32, so that it reads
// and writes whole cache lines.
template <int Threads>
COHORT_DEVICE int first_owned(block<Threads> group, const tile_chunk& work) {
  return (group.rank() + Threads - static_cast<int>(work.first_segment % target::warp_size)) % Threads;
}

// Gives whether it falls to this block to join the seams.
template <class Selector, class Call, int Threads>
COHORT_DEVICE bool reduce_chunk(block<Threads> group, Call& call, index column, int number) {
  constexpr auto policy = policy_of<Selector, Call>;
  constexpr int n = policy.items_per_thread;
  const auto values = column_of(call.values, column, call.columns);
  unsigned char* memory = dynamic_shared<unsigned char>();
  if (call.chunks > 1) call.finished.enter(group);
  tile_heads<Threads, n> heads;

  // Find the block's part of the merge path, and start to read its items and its offsets.
  const tile_chunk chunk = find_tile_chunk<Threads * n>(group, call.segments, values, number, call.split);
  auto tiles = stream<n>(group, values + chunk.origin, chunk.end, scratch{memory, Call::input_tile_bytes(policy)},
                         accumulate<grain_item_in<Call>>, option_if<policy.evicts_input>(evict_first));
  segment_cursor<Threads, policy.segments_per_thread, decltype(call.segments.offsets)> cursor{
      call.segments.offsets + chunk.first_segment, chunk.segments, first_owned(group, chunk)};

  // Say what the chunk will leave at its seams.
  const auto out = column_of(call.out, column, call.columns) + chunk.first_segment;
  const chunk_results<Call, bare<decltype(out)>> results{call, chunk, out, column, number};
  results.announce(group);

  tile_totals<typename Call::recipe_type, grain_item_in<Call>, accumulator_in<Call>, Threads, n> totals{
      memory + Call::input_tile_bytes(policy)};
  const bool has_short_segments = chunk.segments > chunk.end / 256;
  for (;;) {
    // Mark where segments start, scan within them, and store those that end here.
    const chunk_tile tile = chunk.tile_at(tiles.start(), tiles.count());
    const auto flags = heads.mark(group, cursor, tile);
    totals.scan(call.recipe, tiles.take().values, flags, chunk.origin + tile.start + group.rank() * n,
                has_short_segments && tile.start > 0 && tile.count == Threads * n);
    results.store_finished(cursor, totals, tile);
    if (!tiles) return results.leave_unfinished(group, totals, tile);
  }
}

// Neighbouring segments often pick the same sources. So one wave of blocks, which the multiprocessors take in turns,
// is numbered such that those which share an L1 cache take neighbouring chunks.
template <int Resident, class Call>
COHORT_DEVICE int chunk_of_block([[maybe_unused]] const Call& call, int block) {
  if constexpr (goes_through_indices<typename Call::input>) {
    const int turn = call.split.shares / Resident;
    if (call.split.tapered == 0 && turn * Resident == call.split.shares) return block % turn * Resident + block / turn;
  }
  return block;
}

// Blocks with neighbouring numbers take the same rows in different columns, so that they share what they read.
template <class Selector, class Call>
__global__ void __launch_bounds__((threads_of<Selector, Call>), (resident_blocks_of<Selector, Call>))
    segmented_reduce_kernel(launch_stamp stamp, Call call) {
  const auto group = checked_block<Selector, Call>(stamp);
  if (!keep_own_segments(call)) return;
  const auto columns = static_cast<int>(count_of(call.columns));
  const int number = chunk_of_block<resident_blocks_of<Selector, Call>>(call, target::block_index() / columns);
  if (reduce_chunk<Selector>(group, call, target::block_index() % columns, number))
    join_seams(group, call, target::block_count());
}

template <class Selector, class Call>
struct segmented_reduce_entry : tuned_entry<Selector, Call> {
  static constexpr auto kernel() { return &segmented_reduce_kernel<Selector, Call>; }
};

}  // namespace cohort::detail
