// What is left to do with the buckets of a range.
#pragma once

#include <cohort/coop/broadcast.hpp>
#include <cohort/core/config.hpp>
#include <cohort/kernel/sort/round.hpp>

namespace cohort::detail {

// A group's shared memory for triage.
template <int Buckets>
struct triage_notes {
  unsigned short sizes[Buckets];  // twice each bucket's size, up to one past the capacity, plus 1 if it has work left
  unsigned short runs[Buckets];   // the size of a run with work that starts at each bucket, or 0
};

// Joins neighbouring buckets into runs, for as long as they hold at most `most` items.
template <int Buckets>
COHORT_DEVICE void join_buckets(triage_notes<Buckets>& notes, int most) {
  constexpr int batch = min_of(Buckets, 16);
  int head = 0;
  int run = 0;
  int has_work = 0;
  COHORT_NO_UNROLL
  for (int first = 0; first < Buckets; first += batch) {
    const auto own = target::read_wide<items<unsigned short, batch>>(notes.sizes + first);
    COHORT_UNROLL
    for (int i = 0; i < batch; ++i) {
      const bool is_head = run + (own[i] >> 1) > most;
      if (is_head) notes.runs[head] = static_cast<unsigned short>(run * has_work);
      head = is_head ? first + i : head;
      run = (is_head ? 0 : run) + (own[i] >> 1);
      has_work = (is_head ? 0 : has_work) | (own[i] & 1);
    }
  }
  notes.runs[head] = static_cast<unsigned short>(run * has_work);
}

// Each lane lists `size` items from `begin` as short ranges. The warp helps with those that make several.
template <int Capacity>
COHORT_DEVICE void list_pieces(warp lanes, const sort_work& work, index begin, index size, place from) {
  const index first = size > 0 ? work.reserve_short(divide_up(size, index{Capacity})) : 0;
  if (size > 0 && size <= Capacity) work.set_short(first, short_range::of(begin, size, from));
  target::for_each_bit(target::ballot(target::all_lanes, size > Capacity), [&](int owner) {
    const auto theirs = broadcast(lanes, items<index, 3>{first, begin, size}, owner);
    for (index piece = lanes.rank(); piece * Capacity < theirs[2]; piece += lanes.size()) {
      const index skipped = piece * Capacity;
      work.set_short(theirs[0] + piece,
                     short_range::of(theirs[1] + skipped, min_of(theirs[2] - skipped, index{Capacity}), from));
    }
  });
}

// A long bucket gets another pass, unless its keys are all equal. Those of equal keys need at most a copy, which the
// sort of any piece of them is.
template <int Capacity, class Group, class Call, int Buckets>
COHORT_DEVICE void triage_buckets(Group group, const Call& call, const sort_round& round, int number,
                                  triage_notes<Buckets>& notes) {
  const sort_work& work = call.work;
  const long_range& range = round.range(work, number);
  const auto start_of = [&](int b) {
    return b < Buckets ? work.bucket_starts.get(index{number} * Buckets + b) : range.size;
  };
  COHORT_NO_UNROLL
  for (int bucket = group.rank(); bucket < Buckets; bucket += group.size()) {
    const index start = start_of(bucket);
    const index size = start_of(bucket + 1) - start;
    const auto ordinals = size > 1
                              ? range.map.ordinals_of<Buckets, typename Call::key>(bucket, range.ordinals, call.order)
                              : range.ordinals;
    const bool is_sorted = size <= 1 || ordinals.least == ordinals.most;
    const bool is_done = size == 0 || (is_sorted && range.to == place::home && work.home_is_output);
    const bool gets_pass = size > Capacity && !is_sorted;
    if (gets_pass)
      work.enqueue(
          {range.begin + start, size, ordinals, static_cast<short>(range.depth + 1), range.to, range.to, 0, {}});
    notes.sizes[bucket] =
        static_cast<unsigned short>(2 * min_of(size, index{Capacity + 1}) + (is_done || gets_pass ? 0 : 1));
    notes.runs[bucket] = 0;
  }
  group.sync();
  if (group.rank() == 0) join_buckets(notes, work.joined_items);
  group.sync();
  COHORT_NO_UNROLL
  for (int first = 0; first < Buckets; first += group.size()) {
    const int bucket = first + group.rank();
    const int run = bucket < Buckets ? notes.runs[bucket] : 0;
    const index start = start_of(bucket);
    list_pieces<Capacity>(warp{}, work, range.begin + start, run > Capacity ? start_of(bucket + 1) - start : run,
                          range.to);
  }
  group.sync();
}

}  // namespace cohort::detail
