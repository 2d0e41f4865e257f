// What is left to do with the buckets of a range.
#pragma once

#include <cohort/coop/broadcast.hpp>
#include <cohort/core/config.hpp>
#include <cohort/kernel/sort/round.hpp>

namespace cohort::detail {

// Joins neighbouring buckets for as long as they fit a tile. sizes[b] is twice that of bucket b, up to one past the
// capacity, plus 1 if it has work left. runs[b] was 0, and becomes the size of a run with work that starts there.
template <int Buckets, int Capacity>
COHORT_DEVICE void join_buckets(const int* sizes, int* runs) {
  constexpr int batch = min_of(Buckets, 16);
  int head = 0;
  int run = 0;
  int has_work = 0;
  COHORT_NO_UNROLL
  for (int first = 0; first < Buckets; first += batch) {
    const auto own = target::read_wide<items<int, batch>>(sizes + first);
    COHORT_UNROLL
    for (int i = 0; i < batch; ++i) {
      const bool is_head = run + (own[i] >> 1) > Capacity;
      if (is_head) runs[head] = run * has_work;
      head = is_head ? first + i : head;
      run = (is_head ? 0 : run) + (own[i] >> 1);
      has_work = (is_head ? 0 : has_work) | (own[i] & 1);
    }
  }
  runs[head] = run * has_work;
}

// Each lane lists `size` items from `begin` as short ranges. The warp helps with those that make several.
template <int Capacity>
COHORT_DEVICE void list_pieces(warp lanes, const sort_work& work, index begin, index size, place from) {
  const index first = size > 0 ? work.reserve_short(divide_up(size, index{Capacity})) : 0;
  if (size > 0 && size <= Capacity) work.set_short(first, short_range::of(begin, size, from));
  for (unsigned several = target::ballot(target::all_lanes, size > Capacity); several != 0; several &= several - 1) {
    const auto theirs = broadcast(lanes, items<index, 3>{first, begin, size}, target::lowest_bit(several));
    for (index piece = lanes.rank(); piece * Capacity < theirs[2]; piece += lanes.size()) {
      const index skipped = piece * Capacity;
      work.set_short(theirs[0] + piece,
                     short_range::of(theirs[1] + skipped, min_of(theirs[2] - skipped, index{Capacity}), from));
    }
  }
}

// A long bucket gets another pass, unless its keys are all equal. Those of equal keys need at most a copy, which the
// sort of any piece of them is. Thread b takes bucket b.
template <int Buckets, int Capacity, int Threads, class Call>
COHORT_DEVICE void triage_buckets(block<Threads> group, const Call& call, const sort_round& round, int number) {
  const sort_work& work = call.work;
  const long_range& range = round.range(work, number);
  const int bucket = group.rank();
  const auto start_of = [&](int b) {
    return b < Buckets ? work.bucket_starts.get(index{number} * Buckets + b) : range.size;
  };
  const index begin = range.begin + start_of(bucket);
  const index size = start_of(bucket + 1) - start_of(bucket);
  const auto ordinals = size > 1
                            ? range.map.ordinals_of<Buckets, typename Call::key>(bucket, range.ordinals, call.order)
                            : range.ordinals;

  const bool is_sorted = size <= 1 || ordinals.least == ordinals.most;
  const bool is_done = size == 0 || (is_sorted && range.to == place::home && work.home_is_output);
  const bool gets_pass = size > Capacity && !is_sorted;
  if (gets_pass) work.enqueue({begin, size, ordinals, static_cast<short>(range.depth + 1), range.to, range.to, 0, {}});

  int* sizes = dynamic_shared<int>();
  int* runs = sizes + Buckets;
  if (bucket < Buckets) {
    sizes[bucket] = 2 * static_cast<int>(min_of(size, index{Capacity + 1})) + (is_done || gets_pass ? 0 : 1);
    runs[bucket] = 0;
  }
  group.sync();
  if (bucket == 0) join_buckets<Buckets, Capacity>(sizes, runs);
  group.sync();
  const int run = bucket < Buckets ? runs[bucket] : 0;
  list_pieces<Capacity>(warp{}, work, begin, run > Capacity ? size : run, range.to);
  group.sync();
}

}  // namespace cohort::detail
