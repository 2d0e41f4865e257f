// The second half of a pass: a tile's items go through shared memory to their buckets.
#pragma once

#include <cohort/coop/radix_rank.hpp>
#include <cohort/coop/scan.hpp>
#include <cohort/core/config.hpp>
#include <cohort/kernel/sort/count.hpp>

namespace cohort::detail {

// The places in shared memory.
struct scatter_layout {
  size_t counters_at, keys_at, values_at, bytes;

  COHORT_ANYWHERE constexpr scatter_layout(int threads, int tile, int buckets, int key_bytes, int value_bytes)
      : counters_at(shared_step(buckets * sizeof(index))),
        keys_at(counters_at +
                shared_step(static_cast<size_t>(max_of(threads / 16, 4) * buckets) + collective_bytes(threads, 4))),
        values_at(keys_at + shared_step(static_cast<size_t>(tile) * key_bytes)),
        bytes(values_at + static_cast<size_t>(tile) * value_bytes) {}
};

template <int Threads, int N, int DigitBits, class Call>
class tile_scatter {
  using Key = typename Call::key;
  using Value = typename Call::value;
  using Keys = items<Key, N, warp_striped>;
  static constexpr int buckets = 1 << DigitBits;
  static constexpr scatter_layout layout{Threads, Threads* N, buckets, sizeof(Key), Call::values_type::item_bytes};

  // Under overlapping segments, or an input that is computed, keys may differ from those that were counted.
  static constexpr bool is_guarded = Call::has_marks || !is_plain_pointer<decltype(Call::keys_type::in)>;

 public:
  COHORT_DEVICE tile_scatter(block<Threads> group, const Call& call, const long_range& range, const pass_tile& tile)
      : group_(group),
        call_(call),
        own_(group, tile.items.size()),
        map_(range.map),
        begin_(tile.items.begin()),
        size_(tile.items.size()),
        from_(tile.items.from()),
        to_(range.to) {}

  // Leaves the items in shared memory, bucket by bucket. share_of(bucket) gives a bucket_share.
  template <class ShareOf>
  COHORT_DEVICE void stage(bool needs_votes, ShareOf share_of) const {
    const Keys keys = own_.load(call_.keys, from_, begin_);
    const bucket_share own = group_.rank() < buckets ? share_of(group_.rank()) : bucket_share{0, 0};
    const int start = Call::is_bare && !needs_votes ? stage_in_any_order(keys, own.count) : stage_in_order(keys);
    if (group_.rank() < buckets) shifts()[group_.rank()] = own.start - start;
    group_.sync();
  }

  // A barrier must come between this and the next tile.
  COHORT_DEVICE void store() const {
    Key* keys = call_.keys.memory(to_);
    [[maybe_unused]] Value* values = call_.values.memory(to_);
    const auto store_one = [&](int at) {
      const Key key = staged_keys()[at];
      const index to = shifts()[bucket_of(key)] + static_cast<unsigned>(at);
      const index safe =
          is_guarded ? static_cast<index>(min_of(static_cast<size_t>(to), static_cast<size_t>(call_.items - 1))) : to;
      keys[safe] = key;
      if constexpr (Call::has_values) values[safe] = staged_values()[at];
    };
    if (size_ == Threads * N) {
      COHORT_UNROLL
      for (int i = 0; i < N; ++i) store_one(i * Threads + group_.rank());
    } else {
      for (int at = group_.rank(); at < size_; at += Threads) store_one(at);
    }
  }

 private:
  template <class T>
  COHORT_DEVICE T* shared_at(size_t offset) const {
    return reinterpret_cast<T*>(shared_ + offset);
  }

  // For each bucket, from a staged item's place to its place in the array.
  COHORT_DEVICE index* shifts() const { return shared_at<index>(0); }
  COHORT_DEVICE Key* staged_keys() const { return shared_at<Key>(layout.keys_at); }
  COHORT_DEVICE Value* staged_values() const { return shared_at<Value>(layout.values_at); }

  COHORT_DEVICE int bucket_of(const Key& key) const { return map_(call_.order(key)); }

  // Both of these give thread b the start of bucket b among the staged items.
  COHORT_DEVICE int stage_in_any_order(const Keys& keys, int count) const {
    auto* cursors = shared_at<int>(layout.counters_at);
    const int start = exclusive_sum(group_, count);
    if (group_.rank() < buckets) cursors[group_.rank()] = start;
    group_.sync();
    items<int, N> ranks{};
    own_.for_held([&](int i) { ranks[i] = target::atomic_add(cursors + bucket_of(keys[i]), 1); });
    own_.for_held([&](int i) { staged_keys()[is_guarded ? min_of(ranks[i], Threads * N - 1) : ranks[i]] = keys[i]; });
    return start;
  }

  COHORT_DEVICE int stage_in_order(const Keys& keys) const {
    items<int, N, warp_striped> digits;
    for (int& digit : digits) digit = buckets - 1;
    own_.for_held([&](int i) { digits[i] = bucket_of(keys[i]); });
    const auto ranked = radix_rank<DigitBits>(
        group_, digits, with_counts, scratch{shared_ + layout.counters_at, layout.keys_at - layout.counters_at});
    own_.for_padded([&](int i) { staged_keys()[ranked.ranks[i]] = keys[i]; });
    if constexpr (Call::has_values) {
      const auto values = own_.load(call_.values, from_, begin_);
      own_.for_padded([&](int i) { staged_values()[ranked.ranks[i]] = values[i]; });
    }
    return ranked.starts[0];
  }

  block<Threads> group_;
  const Call& call_;
  unsigned char* shared_ = target::located_once(dynamic_shared<unsigned char>());
  stripes<N> own_;
  bucket_map map_;
  index begin_;
  int size_;
  place from_, to_;
};

// Blocks take turns with the round's tiles, so that together they write each bucket in one front.
template <int N, int DigitBits, int Threads, class Call>
COHORT_DEVICE void scatter_tiles(block<Threads> group, const Call& call, const sort_round& round) {
  const sort_work& work = call.work;
  constexpr int buckets = 1 << DigitBits;
  pass_tile next = round.tile(work, target::block_index());
  for (int number = target::block_index(); number < round.tiles; number += target::block_count()) {
    const pass_tile tile = next;
    const long_range& range = round.range(work, tile.range);
    const int next_number = number + target::block_count();
    next = round.tile(work, next_number);
    const tile_scatter<Threads, N, DigitBits, Call> scatter{group, call, range, tile};
    scatter.stage(tile.needs_votes,
                  [&](int bucket) { return share_of<buckets>(work, round, range, number, tile, bucket); });
    if (group.rank() == Threads - 1 && next_number < round.tiles) {
      const unsigned* counts = work.counts_through + index{next_number} * buckets;
      target::prefetch(counts - buckets, counts + buckets);
      call.prefetch(next.items);
    }
    scatter.store();
    group.sync();
  }
}

}  // namespace cohort::detail
