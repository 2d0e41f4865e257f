// A block's chunk, laid out as tiles that start at aligned addresses.
#pragma once

#include <cohort/core/config.hpp>
#include <cohort/core/math.hpp>
#include <cohort/group/block.hpp>
#include <cohort/kernel/chunks.hpp>
#include <cohort/target/memory.hpp>

namespace cohort::detail {

struct tile_chunk {
  index first_segment;
  int segments;  // how many end within the chunk
  bool continues_segment;
  int open_items;  // how many items the segment that crosses out has so far, up to longest_chunk
  index origin;    // where the first tile starts
  int begin;       // the chunk's items, counted from the origin
  int end;
};

// Every so many items of this size, one starts a cache line. Small tiles do without.
COHORT_ANYWHERE constexpr int tile_alignment(int item_bytes, int tile_items) {
  return tile_items < 512 ? 1 : 128 / static_cast<int>(target::access_width(static_cast<size_t>(item_bytes)));
}

// The inverse of an odd number modulo 128.
COHORT_ANYWHERE constexpr size_t inverse_of(size_t odd) {
  size_t inverse = 1;
  while (inverse * odd % 128 != 1) inverse += 2;
  return inverse;
}

// How far item `position` lies past the last that starts a cache line.
template <int Alignment, class Input>
COHORT_DEVICE int misalignment(const Input& input, index position) {
  auto place = static_cast<size_t>(position);
  if constexpr (is_plain_pointer<source_type<Input>>) {
    constexpr size_t bytes = sizeof(*source_of(input));
    constexpr size_t unit = bytes & (0 - bytes);
    constexpr size_t inverse = inverse_of(bytes / unit);
    place += target::address_of(source_of(input)) / unit * inverse;
  }
  return static_cast<int>(place % Alignment);
}

// Two warps search for the chunk's two ends. This ends with a barrier.
template <int Alignment, int Threads, class Offsets, class Input>
COHORT_DEVICE tile_chunk find_tile_chunk(block<Threads> group, const segment_list<Offsets>& list, const Input& input,
                                         chunk_grain grain, index number, index chunks) {
  auto* cuts = reinterpret_cast<cut*>(target::static_shared<2 * sizeof(cut), alignof(cut), cut>());
  COHORT_NO_UNROLL
  for (int side = group.rank() / target::warp_size; side < 2; side += Threads / target::warp_size) {
    const cut found = find_cut(warp{}, list, grain, number + side, chunks);
    if (warp::rank() == 0) cuts[side] = found;
  }
  group.sync();

  const cut from = cuts[0];
  const cut to = cuts[1];
  const auto length = [](index difference) {
    return static_cast<int>(clamp(difference, index{0}, index{longest_chunk}));
  };
  int slack = misalignment<Alignment>(input, from.item);
  if (from.item - slack < from.lowest_item || to.item <= from.item) slack = 0;
  return {.first_segment = from.segment,
          .segments = length(to.segment - from.segment),
          .continues_segment = from.taken > 0,
          .open_items = length(to.taken),
          .origin = from.item - slack,
          .begin = slack,
          .end = slack + length(to.item - from.item)};
}

}  // namespace cohort::detail
