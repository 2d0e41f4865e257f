// The first half of a pass: how many keys each tile has for each bucket, and so where they go.
#pragma once

#include <cohort/coop/scan.hpp>
#include <cohort/core/config.hpp>
#include <cohort/kernel/sort/round.hpp>
#include <cohort/kernel/sort/stripes.hpp>

namespace cohort::detail {

// The bucket of each of a thread's keys. Those past the tile's end get `filler`.
template <int Buckets, class Key, int N, class Order>
COHORT_DEVICE auto buckets_of(const stripes<N>& own, const items<Key, N, warp_striped>& keys, const bucket_map& map,
                              const Order& order, int filler) {
  items<int, N, warp_striped> found;
  map.apply<Buckets, Key>(order, [&](auto bucket_of) {
    COHORT_UNROLL
    for (int i = 0; i < N; ++i) found[i] = bucket_of(keys[i]);
  });
  if (!own.warp_holds_all()) {
    COHORT_UNROLL
    for (int i = 0; i < N; ++i) found[i] = own.holds(i) ? found[i] : filler;
  }
  return found;
}

// A block counts its chunk of the round's tiles. Thread b keeps the running count of bucket b.
template <int N, int Buckets, int Threads, class Call>
COHORT_DEVICE void count_chunk(block<Threads> group, const Call& call, const sort_round& round) {
  const sort_work& work = call.work;
  const int first = target::block_index() * round.chunk_tiles;
  const int end = min_of(first + round.chunk_tiles, round.tiles);
  if (first >= end) return;
  // Tiles take turns with two sets of counters, so that each needs one barrier. A set's last takes the filler.
  auto* counters = reinterpret_cast<unsigned*>(target::located_once(dynamic_shared<unsigned char>()));
  for (int at = group.rank(); at < 2 * (Buckets + 1); at += Threads) counters[at] = 0;
  const auto load = [&](const pass_tile& tile) {
    return stripes<N>{group, tile.items.size()}.load(call.keys, tile.items);
  };
  // Unpacking a tile would wait for its read, so it stays as words until the next turn.
  const auto read_tile = [&](int number) { return target::read_wide<words<16>>(work.tiles + min_of(number, end - 1)); };
  auto tile = from_bytes<pass_tile>(read_tile(first));
  auto ahead = read_tile(first + 1);
  bucket_map map = round.range(work, tile.range).map;
  auto keys = load(tile);
  group.sync();

  unsigned running = 0;
  for (int number = first; number < end; ++number) {
    const stripes<N> own{group, tile.items.size()};
    unsigned* counts = counters + number % 2 * (Buckets + 1);
    bool needs_votes = false;
    own.for_padded([&](int i) { needs_votes |= has_lookalike(keys[i]); });
    const auto buckets = buckets_of<Buckets>(own, keys, map, call.order, Buckets);

    // The next tile comes while this one is counted.
    const auto next = from_bytes<pass_tile>(ahead);
    ahead = read_tile(number + 2);
    map = round.range(work, next.range).map;
    if (number + 1 < end) keys = load(next);

    own.for_padded([&](int i) { target::atomic_add(counts + buckets[i], 1U); });
    group.sync();
    if (group.rank() < Buckets) {
      const unsigned count = counts[group.rank()];
      counts[group.rank()] = 0;
      running = (tile.earlier == 0 ? 0 : running) + count;
      work.counts_through[index{number} * Buckets + group.rank()] = running;
      needs_votes |= 4 * static_cast<int>(count) > tile.items.size();
    }
    if (Call::is_bare && needs_votes) target::raise_flag(&work.tiles[number].needs_votes);
    tile = next;
  }
}

// A range's keys for one bucket. On the way it notes how many lie before each chunk that the range spans.
template <int Buckets>
COHORT_DEVICE index add_up_chunks(const sort_work& work, const sort_round& round, int first_tile, int last_tile,
                                  int bucket) {
  constexpr int batch = 24;
  const unsigned* counts_through = work.counts_through + bucket;
  const unsigned in_last_chunk = counts_through[index{last_tile} * Buckets];
  const int last_chunk = last_tile / round.chunk_tiles;
  index total = 0;
  for (int chunk = first_tile / round.chunk_tiles + 1; chunk <= last_chunk; chunk += batch) {
    // Reads past the last chunk repeat it. With a condition on each, this step takes up to three times as long.
    items<unsigned, batch> just_before;
    COHORT_UNROLL
    for (int i = 0; i < batch; ++i)
      just_before[i] = counts_through[index{min_of(chunk + i, last_chunk) * round.chunk_tiles - 1} * Buckets];
    COHORT_UNROLL
    for (int i = 0; i < batch; ++i) {
      if (chunk + i > last_chunk) continue;
      total += just_before[i];
      work.chunk_starts.set((chunk + i) * Buckets + bucket, total);
    }
  }
  return total + in_last_chunk;
}

// A block or a warp finds where a range's buckets start.
template <int Buckets, class Group>
COHORT_DEVICE void place_buckets(Group group, const sort_work& work, const sort_round& round, int number) {
  const long_range& range = round.range(work, number);
  const auto first_tile = static_cast<int>(range.first_tile);
  const int last_tile = first_tile + work.tiles_of(range) - 1;
  index earlier = 0;
  COHORT_NO_UNROLL
  for (int first = 0; first < Buckets; first += group.size()) {
    const int bucket = first + group.rank();
    const index own = bucket < Buckets ? add_up_chunks<Buckets>(work, round, first_tile, last_tile, bucket) : 0;
    const auto [start, total] = exclusive_sum(group, own, with_aggregate);
    if (bucket < Buckets) work.bucket_starts.set(index{number} * Buckets + bucket, earlier + start);
    earlier += total;
  }
}

// A tile's keys for one bucket, as they were read. All choices and sums wait until they are needed, since any would
// wait for these reads, and with them for those of the tile's keys.
struct bucket_share {
  position_table::cell bucket_start, chunk_start;
  unsigned before, through;

  COHORT_DEVICE index start() const { return bucket_start.position() + chunk_start.position() + before; }
  COHORT_DEVICE int count() const { return static_cast<int>(through - before); }
};

template <int Buckets>
COHORT_DEVICE bucket_share share_of(const sort_work& work, const sort_round& round, int number, const pass_tile& tile,
                                    int bucket) {
  const bool exists = bucket < Buckets && number < round.tiles;
  const int chunk = number / round.chunk_tiles;
  const int within_chunk = number - chunk * round.chunk_tiles;
  const unsigned* through = work.counts_through + index{number} * Buckets + bucket;
  return {work.bucket_starts.read_if(exists, index{tile.range} * Buckets + bucket),
          work.chunk_starts.read_if(exists && tile.earlier > within_chunk, chunk * Buckets + bucket),
          target::read_if(exists && tile.earlier > 0 && within_chunk > 0, through - Buckets),
          target::read_if(exists, through)};
}

}  // namespace cohort::detail
