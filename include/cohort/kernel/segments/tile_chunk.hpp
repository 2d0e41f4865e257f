// A block's chunk, laid out as tiles that start at aligned addresses.
#pragma once

#include <cohort/core/config.hpp>
#include <cohort/core/math.hpp>
#include <cohort/group/block.hpp>
#include <cohort/kernel/segments/block_cuts.hpp>
#include <cohort/kernel/segments/chunks.hpp>
#include <cohort/target/memory.hpp>
#include <cohort/target/transfer.hpp>

namespace cohort::detail {

// One of a chunk's tiles.
struct chunk_tile {
  int start;  // counted from the chunk's origin, as is chunk_begin
  int count;
  int chunk_begin;
  unsigned origin;  // the low bits of its first item's position
};

struct tile_chunk {
  index first_segment;
  int segments;  // how many end within the chunk
  bool continues_segment;
  int open_items;  // how many items the segment that crosses out has so far, up to longest_chunk
  index origin;    // where the first tile starts
  int begin;       // the chunk's items, counted from the origin
  int end;

  COHORT_DEVICE bool has_seams() const { return continues_segment || open_items > 0; }

  COHORT_DEVICE chunk_tile tile_at(int start, int count) const {
    return {start, count, begin, static_cast<unsigned>(origin + start)};
  }
};

// The inverse of an odd number, modulo the size of a cache line.
COHORT_ANYWHERE constexpr size_t inverse_of(size_t odd) {
  size_t inverse = 1;
  while (inverse * odd % target::cache_line != 1) inverse += 2;
  return inverse;
}

// Every so many of an input's items, one starts a cache line. A tile that is too small for that starts anywhere.
template <int TileItems, class Input>
COHORT_ANYWHERE constexpr int line_period() {
  if constexpr (is_plain_pointer<source_type<Input>>) {
    constexpr size_t bytes = sizeof(value_at<source_type<Input>>);
    constexpr auto period = static_cast<int>(divide_up(target::cache_line, bytes & (0 - bytes)));
    return period <= TileItems ? period : 1;
  } else {
    return 1;
  }
}

// How far item `position` lies past the last such item.
template <int Period, class Input>
COHORT_DEVICE int misalignment([[maybe_unused]] const Input& input, [[maybe_unused]] index position) {
  if constexpr (Period > 1) {
    constexpr size_t unit = target::cache_line / Period;
    constexpr size_t inverse = inverse_of(sizeof(*source_of(input)) / unit);
    return static_cast<int>((static_cast<size_t>(position) + target::address_of(source_of(input)) / unit * inverse) %
                            Period);
  } else {
    return 0;
  }
}

// In a small input, the search for a chunk takes a large share of the time, and leaves the memory idle. So the blocks
// first ask for all offsets, and for as many values as can arrive meanwhile. More would hold the search up.
template <int Threads, class Offsets, class Input>
COHORT_DEVICE void prefetch_if_small(block<Threads> group, const segment_list<Offsets>& list, const Input& input) {
  if constexpr (is_plain_pointer<Offsets> && is_plain_pointer<source_type<Input>>) {
    constexpr int item_bytes = sizeof(*source_of(input));
    constexpr int few_segments = 1 << 19;
    constexpr int few_items = (32 << 20) / item_bytes;
    constexpr int offsets_each = 1024;
    constexpr int values_each = 4096 / item_bytes;
    if (group.rank() != Threads - 1 || list.count > few_segments || list.items > few_items) return;
    const int count = static_cast<int>(list.count);
    const int first = min_of(target::block_index() * offsets_each, count);
    target::prefetch(list.offsets + first, list.offsets + min_of(first + offsets_each, count));
    const int share = static_cast<int>(list.items) / target::block_count();
    const auto* own = source_of(input) + share * target::block_index();
    target::prefetch(own, own + min_of(share, values_each));
  }
}

// This ends with a barrier.
template <int TileItems, int Threads, class Offsets, class Input>
COHORT_DEVICE tile_chunk find_tile_chunk(block<Threads> group, const segment_list<Offsets>& list, const Input& input,
                                         int number, division split) {
  constexpr int period = line_period<TileItems, Input>();
  prefetch_if_small(group, list, input);
  const chunk_cuts found = find_chunk_cuts<true>(group, list, number, split);
  const auto [from, to] = found.ends;
  const auto length = [](index difference) {
    return static_cast<int>(clamp(difference, index{0}, index{longest_chunk}));
  };
  int slack = misalignment<period>(input, from.item);
  if (from.item - slack < found.lowest_item || to.item <= from.item) slack = 0;
  return {.first_segment = from.segment,
          .segments = length(to.segment - from.segment),
          .continues_segment = from.taken > 0,
          .open_items = length(to.taken),
          .origin = from.item - slack,
          .begin = slack,
          .end = slack + length(to.item - from.item)};
}

}  // namespace cohort::detail
