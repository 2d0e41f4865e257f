// The long ranges that one round of passes takes, and how a round begins.
#pragma once

#include <cohort/core/config.hpp>
#include <cohort/group/grid.hpp>
#include <cohort/kernel/sort/call.hpp>

namespace cohort::detail {

struct sort_round {
  index first;  // in the ring of long ranges
  int ranges;
  int tiles = 0;
  int chunk_tiles = 0;

  COHORT_DEVICE long_range& range(const sort_work& work, int number) const {
    const index at = first + number;
    return work.queue[at < work.queue_size ? at : at - work.queue_size];
  }
};

// Calls f(team, range) for a block's share of a round's ranges. The block takes each if they are few, and else a warp.
template <int Threads>
COHORT_DEVICE void for_each_range(block<Threads> group, const sort_round& round, auto f) {
  const int blocks = target::block_count();
  const int first = blocks - 1 - target::block_index();  // The last blocks have the fewest tiles.
  if (round.ranges <= 4 * blocks) {
    for (int range = first; range < round.ranges; range += blocks) f(group, range);
  } else {
    const int step = Threads / warp::size() * blocks;
    for (int range = group.rank() / warp::size() * blocks + first; range < round.ranges; range += step)
      f(warp{}, range);
  }
}

// Hands each segment to the step that suits its length: the queue of long ranges, its window, or a tile of its own.
template <int Window, int Capacity, class Call>
COHORT_DEVICE void share_out_segments(grid all, const Call& call) {
  constexpr int run = 4;
  const sort_work& work = call.work;
  mark_writer marks{work.marks};
  for (index first = index{all.rank()} * run; first < call.segments.count; first += index{all.size()} * run) {
    items<item_range, run> own;
    COHORT_UNROLL
    for (int i = 0; i < run; ++i) own[i] = call.segments.range(min_of(first + i, call.segments.count - 1));
    COHORT_UNROLL
    for (int i = 0; i < run; ++i) {
      const index size = own[i].end - own[i].begin;
      if (size == 0 || first + i >= call.segments.count) continue;
      if (size <= Capacity - Window || own[i].begin % Window + size <= Capacity) {
        if constexpr (Call::has_marks) marks.add(own[i]);
      } else if (size <= Capacity) {
        work.set_short(work.reserve_short(1), short_range::of(own[i].begin, size, place::input));
      } else {
        // Only segments that overlap can hold more than all items. They would overfill the tables.
        const auto before = target::atomic_add(&work.counters->segment_items, static_cast<unsigned long long>(size));
        if (before <= static_cast<unsigned long long>(call.items - size))
          work.enqueue({own[i].begin, size, {0, call.order.most}, 0, place::input, place::input, 0, {}});
      }
    }
  }
  marks.flush();
}

// Fills the queue for the first round, and gives its length.
template <int Window, int Capacity, class Call>
COHORT_DEVICE index queue_input(grid all, const Call& call) {
  const sort_work& work = call.work;
  if (all.rank() == 0) *work.counters = {};
  if constexpr (Call::has_segments) {
    if constexpr (Call::has_marks) {
      for (index word = all.rank(); word < mark_words_for(call.items); word += all.size()) work.marks[word] = 0;
    }
    all.sync();
    share_out_segments<Window, Capacity>(all, call);
    all.sync();
    return static_cast<index>(work.counters->long_ranges);
  } else {
    // The same thread's warp takes the first range, so no barrier is needed across the grid.
    if (all.rank() == 0) work.enqueue({0, call.items, {0, call.order.most}, 0, place::input, place::input, 0, {}});
    warp::sync();
    return 1;
  }
}

// One key from each equal part of a range.
template <class Call>
COHORT_DEVICE auto sample_keys(warp lanes, const Call& call, const long_range& range) {
  constexpr int per_lane = 8;
  constexpr wide_ordinal spread = 0x9e3779b97f4a7c15;
  auto sample = blank<items<typename Call::key, per_lane>>();
  call.keys.read(range.from, range.begin, [&](auto first) {
    COHORT_UNROLL
    for (int i = 0; i < per_lane; ++i) {
      const auto part = static_cast<wide_ordinal>(i * lanes.size() + lanes.rank());
      const wide_ordinal fraction = part << 56 | (part + 1) * (part + range.depth) * spread >> 8;
      const auto at = static_cast<index>(target::high_product(fraction, static_cast<wide_ordinal>(range.size)));
      sample[i] = call.keys.item_at(first, at);
    }
  });
  return sample;
}

// A warp chooses a range's buckets and their place, and reserves its tiles.
template <int Buckets, int SampledDepth, class Call>
COHORT_DEVICE void survey_range(warp lanes, const Call& call, long_range& shared) {
  const sort_work& work = call.work;
  const long_range range = shared;
  const auto tiles = static_cast<unsigned>(work.tiles_of(range));
  const unsigned first_tile = lanes.rank() == 0 ? target::atomic_add(&work.counters->tiles, tiles) : 0U;

  // Without a sample every pass narrows the ordinals, so no input can make a sort go on for long.
  const bool samples = range.depth < SampledDepth && range.ordinals.most - range.ordinals.least >= Buckets;
  const bucket_map map =
      samples ? bucket_map::for_sample<Buckets>(lanes, sample_keys(lanes, call, range), range.ordinals, call.order)
              : bucket_map{straight_map::over(range.ordinals, Buckets), {}};
  const bool goes_home = range.from == place::input ? map.is_fine() && !work.is_in_place : range.from == place::spare;
  lanes.sync();
  if (lanes.rank() == 0) {
    shared.to = goes_home ? place::home : place::spare;
    shared.first_tile = first_tile;
    shared.map = map;
  }
  lanes.sync();
}

template <class Group>
COHORT_DEVICE void list_tiles(Group group, const sort_work& work, const sort_round& round, int number) {
  const long_range range = round.range(work, number);
  for (int tile = group.rank(); index{tile} * work.pass_items < range.size; tile += group.size()) {
    const index skipped = index{tile} * work.pass_items;
    const index size = min_of(range.size - skipped, index{work.pass_items});
    work.tiles[range.first_tile + tile] = {short_range::of(range.begin + skipped, size, range.from), tile,
                                           static_cast<unsigned>(number) % (1U << 24), false};
  }
}

// A warp surveys each range. Where a block has only one, which may be very long, all of it lists the tiles.
template <int Buckets, int SampledDepth, int Threads, class Call>
COHORT_DEVICE void survey_round(block<Threads> group, const Call& call, const sort_round& round) {
  const int blocks = target::block_count();
  const bool has_several = target::block_index() + blocks < round.ranges;
  const int own_warp = group.rank() / warp::size() * blocks + target::block_index();
  for (int range = own_warp; range < round.ranges; range += Threads / warp::size() * blocks) {
    survey_range<Buckets, SampledDepth>(warp{}, call, round.range(call.work, range));
    if (has_several) list_tiles(warp{}, call.work, round, range);
  }
  if (has_several || target::block_index() >= round.ranges) return;
  group.sync();
  list_tiles(group, call.work, round, target::block_index());
}

}  // namespace cohort::detail
