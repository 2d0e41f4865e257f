// The first half of a pass: how many keys each tile has for each bucket, and so where they go.
#pragma once

#include <cohort/coop/scan.hpp>
#include <cohort/core/config.hpp>
#include <cohort/kernel/sort/round.hpp>
#include <cohort/kernel/sort/stripes.hpp>

namespace cohort::detail {

// A block counts its chunk of the round's tiles. Thread b keeps the running count of bucket b.
template <int N, int Buckets, int Threads, class Call>
COHORT_DEVICE void count_chunk(block<Threads> group, const Call& call, const sort_round& round) {
  const sort_work& work = call.work;
  const int first = target::block_index() * round.chunk_tiles;
  const int end = min_of(first + round.chunk_tiles, round.tiles);
  if (first >= end) return;
  // Tiles take turns with two sets of counters, so that each needs one barrier.
  auto* counters = reinterpret_cast<unsigned*>(target::located_once(dynamic_shared<unsigned char>()));
  for (int at = group.rank(); at < 2 * Buckets; at += Threads) counters[at] = 0;
  pass_tile next = work.tiles[first];
  group.sync();

  unsigned running = 0;
  for (int number = first; number < end; ++number) {
    const pass_tile tile = next;
    const stripes<N> own{group, tile.items.size()};
    const auto keys = own.load(call.keys, tile.items.from(), tile.items.begin());
    const bucket_map map = round.range(work, tile.range).map;
    next = number + 1 < end ? work.tiles[number + 1] : pass_tile{};
    if (group.rank() == Threads - 1) call.prefetch(call.keys, next.items);

    unsigned* counts = counters + number % 2 * Buckets;
    bool needs_votes = false;
    own.for_held([&](int i) {
      target::atomic_add(counts + map(call.order(keys[i])), 1U);
      needs_votes |= has_lookalike(keys[i]);
    });
    group.sync();
    if (group.rank() < Buckets) {
      const unsigned count = counts[group.rank()];
      counts[group.rank()] = 0;
      running = (tile.is_first ? 0 : running) + count;
      work.counts_through[index{number} * Buckets + group.rank()] = running;
      needs_votes |= 4 * static_cast<int>(count) > tile.items.size();
    }
    if (Call::is_bare && needs_votes) target::raise_flag(&work.tiles[number].needs_votes);
  }
}

// A block adds up the chunks that a range spans, and then its buckets.
template <int Tile, int Buckets, int Threads>
COHORT_DEVICE void place_buckets(block<Threads> group, const sort_work& work, const sort_round& round, int number) {
  constexpr int batch = 16;
  const long_range& range = round.range(work, number);
  const int last_tile = static_cast<int>(range.first_tile + (range.size - 1) / Tile);
  const int first_chunk = static_cast<int>(range.first_tile) / round.chunk_tiles;
  const int last_chunk = last_tile / round.chunk_tiles;
  const int bucket = group.rank();

  index total = 0;
  for (int chunk = first_chunk; bucket < Buckets && chunk <= last_chunk; chunk += batch) {
    items<unsigned, batch> counts;
    COHORT_UNROLL
    for (int i = 0; i < batch; ++i) {
      counts[i] = work.counts_through[min_of(index{chunk + i + 1} * round.chunk_tiles - 1, index{last_tile}) * Buckets +
                                      bucket];
    }
    COHORT_UNROLL
    for (int i = 0; i < batch; ++i) {
      if (chunk + i > last_chunk) continue;
      if (chunk + i > first_chunk) work.chunk_starts.set((chunk + i) * Buckets + bucket, total);
      total += counts[i];
    }
  }
  const index start = exclusive_sum(group, total);
  if (bucket < Buckets) work.bucket_starts.set(index{number} * Buckets + bucket, start);
}

// A tile's keys for one bucket.
struct bucket_share {
  index start;
  int count;
};

template <int Buckets>
COHORT_DEVICE bucket_share share_of(const sort_work& work, const sort_round& round, const long_range& range, int number,
                                    const pass_tile& tile, int bucket) {
  const int chunk = number / round.chunk_tiles;
  const unsigned* through = work.counts_through + index{number} * Buckets + bucket;
  const unsigned before = tile.is_first || number == chunk * round.chunk_tiles ? 0 : through[-Buckets];
  const bool began_earlier = static_cast<int>(range.first_tile) < chunk * round.chunk_tiles;
  return {range.begin + work.bucket_starts.get(index{tile.range} * Buckets + bucket) +
              (began_earlier ? work.chunk_starts.get(chunk * Buckets + bucket) : 0) + before,
          static_cast<int>(*through - before)};
}

}  // namespace cohort::detail
