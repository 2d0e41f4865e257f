// The second half of a pass: a tile's items go through shared memory to their buckets.
#pragma once

#include <cohort/coop/radix_rank.hpp>
#include <cohort/coop/scan.hpp>
#include <cohort/core/config.hpp>
#include <cohort/kernel/sort/count.hpp>
#include <cohort/kernel/sort/staged_runs.hpp>
#include <cohort/kernel/sort/turns.hpp>

namespace cohort::detail {

// The places in shared memory. Until the items are staged, votes keep their counters in that room.
struct scatter_layout {
  size_t cursors_at, keys_at, values_at, bytes;

  COHORT_ANYWHERE constexpr scatter_layout(int threads, int tile, int buckets, int key_bytes, int value_bytes)
      : cursors_at(shared_step(staged_runs_bytes(buckets))),
        keys_at(cursors_at + shared_step((buckets + 1) * sizeof(int))),
        values_at(keys_at + shared_step(static_cast<size_t>(tile) * key_bytes)),
        bytes(max_of(values_at + static_cast<size_t>(tile) * value_bytes,
                     keys_at + static_cast<size_t>(threads / 16 * buckets) + collective_bytes(threads, 4))) {}
};

// What a thread reads of a tile, one turn ahead.
template <class Key, int N>
struct fetched_tile {
  pass_tile tile;
  items<Key, N, warp_striped> keys;
  bucket_share share;
};

template <int Threads, int N, int DigitBits, class Call>
class tile_scatter {
  using Key = typename Call::key;
  using Value = typename Call::value;
  using Keys = items<Key, N, warp_striped>;
  using Digits = items<int, N, warp_striped>;
  static constexpr int buckets = 1 << DigitBits;
  static constexpr scatter_layout layout{Threads, Threads* N, buckets, sizeof(Key), Call::values_type::item_bytes};

  // Under overlapping segments, or an input that is computed, keys may differ from those that were counted.
  static constexpr bool is_guarded = Call::has_marks || !is_plain_pointer<decltype(Call::keys_type::in)>;

 public:
  COHORT_DEVICE tile_scatter(block<Threads> group, const Call& call, const long_range& range, short_range tile)
      : group_(group), call_(call), range_(range), tile_(tile), own_(group, tile.size()) {}

  // Puts the items in shared memory, bucket by bucket. It calls meanwhile() once it has their buckets. A barrier
  // must follow.
  COHORT_DEVICE void stage(const fetched_tile<Key, N>& own, auto meanwhile) const {
    if (group_.rank() == Threads - 1) call_.prefetch(call_.values, tile_);
    const bool votes = !Call::is_bare || own.tile.needs_votes;
    const Digits digits = buckets_of<buckets>(own_, own.keys, range_.map, call_.order, votes ? buckets - 1 : buckets);
    const int count = own.share.count();
    meanwhile();
    const staged_place found = votes ? stage_in_order(own.keys, digits) : stage_in_any_order(own.keys, digits, count);
    // Votes count the filler too, and keys that changed since the count must not pass their bucket's end.
    runs().note({range_.begin + own.share.start(), found.start, min_of(found.count, count)});
  }

  // A barrier must come between this and the next tile.
  COHORT_DEVICE void store() const {
    Key* keys = call_.keys.memory(range_.to);
    if constexpr (Call::has_values) {
      runs().store(staged_array<Key>{staged_keys(), keys},
                   staged_array<Value>{staged_values(), call_.values.memory(range_.to)});
    } else {
      runs().store(staged_array<Key>{staged_keys(), keys});
    }
  }

 private:
  template <class T>
  COHORT_DEVICE T* shared_at(size_t offset) const {
    return reinterpret_cast<T*>(shared_ + offset);
  }

  COHORT_DEVICE staged_runs<Threads, N, buckets> runs() const { return {group_, shared_}; }
  COHORT_DEVICE Key* staged_keys() const { return shared_at<Key>(layout.keys_at); }
  COHORT_DEVICE Value* staged_values() const { return shared_at<Value>(layout.values_at); }

  struct staged_place {
    int start, count;
  };

  // Both of these give thread b the place of bucket b among the staged items.
  COHORT_DEVICE staged_place stage_in_any_order(const Keys& keys, Digits digits, int count) const {
    auto* cursors = shared_at<int>(layout.cursors_at);
    const int start = exclusive_sum(group_, count);
    if (group_.rank() < buckets) cursors[group_.rank()] = start;
    if (group_.rank() == 0) cursors[buckets] = tile_.size();
    group_.sync();
    Digits& ranks = digits;
    own_.for_padded([&](int i) { ranks[i] = target::atomic_add(cursors + digits[i], 1); });
    own_.for_padded([&](int i) { staged_keys()[is_guarded ? min_of(ranks[i], Threads * N - 1) : ranks[i]] = keys[i]; });
    return {start, count};
  }

  COHORT_DEVICE staged_place stage_in_order(const Keys& keys, const Digits& digits) const {
    const auto ranked = radix_rank<DigitBits>(group_, digits, with_counts,
                                              scratch{shared_ + layout.keys_at, layout.bytes - layout.keys_at});
    own_.for_padded([&](int i) { staged_keys()[ranked.ranks[i]] = keys[i]; });
    if constexpr (Call::has_values) {
      const auto values = own_.load(call_.values, tile_);
      own_.for_padded([&](int i) { staged_values()[ranked.ranks[i]] = values[i]; });
    }
    return {ranked.starts[0], ranked.counts[0]};
  }

  block<Threads> group_;
  const Call& call_;
  const long_range& range_;
  short_range tile_;
  stripes<N> own_;
  unsigned char* shared_ = target::located_once(dynamic_shared<unsigned char>());
};

// Neighbouring tiles share the sectors at both ends of each bucket's keys. The L2 cache joins the two parts only if
// they come at about the same time, and otherwise each costs a read and a write of memory. So blocks take tickets,
// which keeps a fast block from running ahead of a slow one.
template <int N, int DigitBits, int Threads, class Call>
COHORT_DEVICE void scatter_tiles(block<Threads> group, const Call& call, const sort_round& round) {
  const sort_work& work = call.work;
  tile_turns<Threads> turns{group, work, round};
  const auto fetch = [&] {
    const auto [number, tile] = turns.next();
    return fetched_tile<typename Call::key, N>{tile, stripes<N>{group, tile.items.size()}.load(call.keys, tile.items),
                                               share_of<(1 << DigitBits)>(work, round, number, tile, group.rank())};
  };
  for (auto own = fetch(); turns.sync(), own.tile.items.size() > 0;) {
    const tile_scatter<Threads, N, DigitBits, Call> scatter{group, call, turns.range(), own.tile.items};
    turns.look_ahead();
    scatter.stage(own, [&] {
      // With no values to read, memory would be idle now. Wider keys gain nothing by this.
      if constexpr (!Call::has_values && sizeof(typename Call::key) <= 4)
        turns.with_next([&](short_range next) { call.prefetch(call.keys, next); });
    });
    turns.sync();
    own = fetch();
    scatter.store();
  }
}

}  // namespace cohort::detail
