// Splits segmented work evenly over blocks, whatever the segments' lengths.
//
// The work is one sequence of steps: a segment's items, then its end, then the next segment's items. Each block takes
// an equal run of it, a *chunk*, and finds that run's two ends by searching the offsets (the "merge path").
#pragma once

#include <cohort/core/config.hpp>
#include <cohort/core/math.hpp>
#include <cohort/group/block.hpp>
#include <cohort/kernel/tile_input.hpp>
#include <cohort/target/memory.hpp>
#include <cohort/target/warp.hpp>

namespace cohort::detail {

template <class Offsets>
struct segment_list {
  Offsets offsets;
  index segments;
  index items;

  // Kept within the values, so that bad offsets lead to no access outside them.
  COHORT_DEVICE index offset(index segment) const {
    return clamp(static_cast<index>(offsets[segment]), index{0}, items);
  }
};

// A place in the sequence of steps: all earlier segments have ended, and all earlier items are taken.
struct cut {
  index segment;
  index item;
  index lowest_item;  // where the first of all segments starts
  index taken;        // how many of the items of `segment` lie before the cut
};

// A chunk is a whole number of tiles, less the slack that lets its first tile start at an aligned item.
COHORT_ANYWHERE constexpr index chunk_steps(index steps, index chunks, int tile_items, int alignment) {
  const index slack = alignment - 1;
  return round_up(divide_up(steps, chunks) + slack, index{tile_items}) - slack;
}

// One warp finds where chunk `number` of `chunks` starts. Each round narrows the search 32 times.
template <int TileItems, int Alignment, class Offsets>
COHORT_DEVICE cut find_cut(const segment_list<Offsets>& list, int number, int chunks) {
  index low = 0;
  index high = list.segments;
  const auto stride = [&] { return divide_up(high - low, index{target::warp_size}); };
  const auto probe = [&] { return low + (target::lane() + 1) * stride() - 1; };
  const auto end_at_probe = [&] { return list.offset(lesser(probe() + 1, high)); };

  index end = end_at_probe();
  const index first = list.offset(0);
  const index steps = greater(list.offset(list.segments) - first, index{0}) + list.segments;
  const index goal = first + number * chunk_steps(steps, chunks, TileItems, Alignment);
  // A segment whose last item lies before the cut also ends before it.
  while (number > 0 && low < high) {
    const index width = stride();
    low += width * target::count_bits(target::ballot(target::all_lanes, probe() < high && end + probe() <= goal));
    high = lesser(high, low + width - 1);
    end = end_at_probe();
  }
  const index begin = list.offset(low);
  const index item = low < list.segments ? clamp(goal - low, begin, list.items) : begin;
  return {low, item, first, item - begin};
}

struct chunk {
  index first_segment;
  int segments;  // how many end within the chunk
  bool continues_segment;
  int open_items;  // how many items the segment that crosses out has so far, up to longest_chunk
  index origin;    // where the first tile starts
  int begin;       // the chunk's items, counted from the origin
  int end;
};

inline constexpr int longest_chunk = 1 << 30;

template <int TileItems, int Alignment, int Threads, class Offsets, class Input>
COHORT_DEVICE chunk find_chunk(block<Threads> group, const segment_list<Offsets>& list, const Input& input) {
  auto* cuts = reinterpret_cast<cut*>(target::static_shared<2 * sizeof(cut), alignof(cut), cut>());
  for (int side = group.rank() / target::warp_size; side < 2; side += Threads / target::warp_size) {
    const cut found = find_cut<TileItems, Alignment>(list, target::block_index() + side, target::block_count());
    if (target::lane() == 0) cuts[side] = found;
  }
  group.sync();

  const cut from = cuts[0];
  const cut to = cuts[1];
  const auto length = [](index difference) {
    return static_cast<int>(clamp(difference, index{0}, index{longest_chunk}));
  };
  int slack = misalignment<Alignment>(input, from.item);
  if (from.item - slack < from.lowest_item || to.item <= from.item) slack = 0;
  return {from.segment, length(to.segment - from.segment),  from.taken > 0, length(to.taken), from.item - slack,
          slack,        slack + length(to.item - from.item)};
}

}  // namespace cohort::detail
