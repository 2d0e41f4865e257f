// The second half of a pass: a tile's items go through shared memory to their buckets.
#pragma once

#include <cohort/coop/detail/digit_ranks.hpp>
#include <cohort/coop/scan.hpp>
#include <cohort/core/config.hpp>
#include <cohort/kernel/sort/count.hpp>

namespace cohort::detail {

// The places in shared memory.
struct scatter_layout {
  size_t counters_at, keys_at, values_at, bytes;

  COHORT_ANYWHERE constexpr scatter_layout(int threads, int tile, int buckets, int key_bytes, int value_bytes)
      : counters_at(shared_step(buckets * sizeof(index))),
        keys_at(counters_at + shared_step(static_cast<size_t>(max_of(threads / 16, 4) * buckets) + collective_bytes(threads, 4))),
        values_at(keys_at + shared_step(static_cast<size_t>(tile) * key_bytes)),
        bytes(values_at + static_cast<size_t>(tile) * value_bytes) {}
};

template <int Threads, int N, int DigitBits, class Call>
class tile_scatter {
  using Key = typename Call::key;
  using Value = typename Call::value;
  using ranker = digit_ranker<block<Threads>, DigitBits>;
  static constexpr int buckets = 1 << DigitBits;
  static constexpr scatter_layout layout{Threads, Threads * N, buckets, sizeof(Key), Call::values_type::item_bytes};
  static_assert(ranker::bytes <= layout.keys_at - layout.counters_at);

  // Under overlapping segments, or an input that is computed, keys may differ from those that were counted.
  static constexpr bool is_guarded = Call::has_marks || !is_plain_pointer<decltype(Call::keys_type::in)>;

 public:
  COHORT_DEVICE tile_scatter(block<Threads> group, const Call& call, const long_range& range, const pass_tile& tile)
      : group_(group), call_(call), map_(range.map), begin_(tile.begin), size_(tile.size), from_(range.from), to_(range.to) {}

  // share_of(bucket) gives a bucket_share. A barrier must come between two tiles.
  template <class ShareOf>
  COHORT_DEVICE void run(bool needs_votes, ShareOf share_of) const {
    const auto keys = load<Key>(call_.keys);
    const bucket_share own = group_.rank() < buckets ? share_of(group_.rank()) : bucket_share{0, 0};
    const int start = Call::is_bare && !needs_votes ? stage_in_any_order(keys, own.count) : stage_in_order(keys);
    if (group_.rank() < buckets) shifts()[group_.rank()] = own.start - start;
    group_.sync();
    store();
  }

 private:
  template <class T>
  COHORT_DEVICE static T* shared_at(size_t offset) {
    return reinterpret_cast<T*>(dynamic_shared<unsigned char>() + offset);
  }

  // For each bucket, from a staged item's place to its place in the array.
  COHORT_DEVICE static index* shifts() { return shared_at<index>(0); }
  COHORT_DEVICE static Key* staged_keys() { return shared_at<Key>(layout.keys_at); }
  COHORT_DEVICE static Value* staged_values() { return shared_at<Value>(layout.values_at); }

  COHORT_DEVICE int bucket_of(const Key& key) const { return map_(call_.order(key)); }

  // Items are warp-striped.
  COHORT_DEVICE int first_own() const { return (group_.rank() - target::lane()) * N + target::lane(); }
  COHORT_DEVICE bool holds(int i) const { return i * target::warp_size < size_ - first_own(); }

  template <class Item, class Route>
  COHORT_DEVICE items<Item, N> load(const Route& way) const {
    auto own = blank<items<Item, N>>();
    way.read(from_, begin_ + first_own(), [&](auto first) {
      COHORT_UNROLL
      for (int i = 0; i < N; ++i) {
        if (holds(i)) own[i] = item_at<Item>(first, i * target::warp_size);
      }
    });
    return own;
  }

  // Both of these give thread b the start of bucket b among the staged items.
  COHORT_DEVICE int stage_in_any_order(const items<Key, N>& keys, int count) const {
    auto* cursors = shared_at<int>(layout.counters_at);
    const int start = exclusive_sum(group_, count);
    if (group_.rank() < buckets) cursors[group_.rank()] = start;
    group_.sync();
    COHORT_UNROLL
    for (int i = 0; i < N; ++i) {
      if (!holds(i)) continue;
      const int at = target::atomic_add(cursors + bucket_of(keys[i]), 1);
      staged_keys()[is_guarded ? min_of(at, Threads * N - 1) : at] = keys[i];
    }
    return start;
  }

  COHORT_DEVICE int stage_in_order(const items<Key, N>& keys) const {
    auto* counters = shared_at<unsigned char>(layout.counters_at);
    items<int, N> ranks;
    COHORT_UNROLL
    for (int i = 0; i < N; ++i) ranks[i] = holds(i) ? bucket_of(keys[i]) : buckets - 1;
    ranks = ranker::rank(group_, ranks, counters);
    COHORT_UNROLL
    for (int i = 0; i < N; ++i) staged_keys()[ranks[i]] = keys[i];
    if constexpr (Call::has_values) {
      const auto values = load<Value>(call_.values);
      COHORT_UNROLL
      for (int i = 0; i < N; ++i) staged_values()[ranks[i]] = values[i];
    }
    return ranker::start_of(group_.rank() % buckets, counters);
  }

  COHORT_DEVICE void store() const {
    Key* keys = call_.keys.memory(to_) + group_.rank();
    [[maybe_unused]] Value* values = Call::has_values ? call_.values.memory(to_) + group_.rank() : nullptr;
    const int left = size_ - group_.rank();
    COHORT_UNROLL
    for (int i = 0; i < N; ++i) {
      if (i * Threads >= left) continue;
      const Key key = staged_keys()[i * Threads + group_.rank()];
      const index to = shifts()[bucket_of(key)] + i * Threads;
      if (is_guarded && static_cast<size_t>(to + group_.rank()) >= static_cast<size_t>(call_.items)) continue;
      keys[to] = key;
      if constexpr (Call::has_values) values[to] = staged_values()[i * Threads + group_.rank()];
    }
  }

  block<Threads> group_;
  const Call& call_;
  bucket_map map_;
  index begin_;
  int size_;
  place from_, to_;
};

// Blocks take turns with the round's tiles, so that together they write each bucket in one front.
template <int N, int DigitBits, int Threads, class Call>
COHORT_DEVICE void scatter_tiles(block<Threads> group, const Call& call, const sort_round& round) {
  const sort_work& work = call.work;
  for (int number = target::block_index(); number < round.tiles; number += target::block_count()) {
    const pass_tile tile = work.tiles[number];
    const long_range& range = round.range(work, tile.range);
    if (group.rank() == Threads - 1 && number + target::block_count() < round.tiles) {
      const pass_tile next = work.tiles[number + target::block_count()];
      call.prefetch(round.range(work, next.range).from, next.begin, next.size);
    }
    tile_scatter<Threads, N, DigitBits, Call>{group, call, range, tile}.run(tile.needs_votes, [&](int bucket) {
      return share_of<1 << DigitBits>(work, round, range, number, tile, bucket);
    });
    group.sync();
  }
}

}  // namespace cohort::detail
