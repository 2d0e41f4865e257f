// Divides long segments evenly over blocks. Their tiles lie end to end, each block takes an equal *chunk* of them, and
// what a chunk has of one segment is a *part*.
#pragma once

#include <cohort/coop/partition_point.hpp>
#include <cohort/core/config.hpp>
#include <cohort/core/math.hpp>
#include <cohort/kernel/segments/forms.hpp>
#include <cohort/target/memory.hpp>

namespace cohort::detail {

struct segment_part {
  index segment;
  item_range range;  // of the segment
  index begin, end;  // within it
  int number, parts;
  int first_chunk;
  int first_slot;     // The parts of all segments that have several are numbered from these on, without overlap.
  index last_length;  // of the segment's last part
};

// Segments of one size need no list: each takes `segment_chunks`. Others are listed by an earlier kernel, in any order.
struct long_segments {
  struct listed {
    index segment;
    index first_tile;
  };
  static constexpr int tile_bits = 36;
  static constexpr index most_listed = (index{1} << (64 - tile_bits)) - 1;

  int tile_items = 0;
  index chunk_tiles = 0;  // at least, for a list
  int segment_chunks = 0;
  index room = 0;
  listed* list = nullptr;
  unsigned long long* totals = nullptr;  // of listed segments, and in the low bits of their tiles

  // Only bad offsets can overfill the list. A segment that finds no room takes its tiles back.
  COHORT_DEVICE void add(index segment, index length) const {
    const unsigned long long own = (1ULL << tile_bits) + tiles_of(length);
    const unsigned long long before = target::atomic_add(totals, own);
    if (segments_in(before) < room) {
      list[segments_in(before)] = {segment, tiles_in(before)};
    } else {
      target::atomic_add(totals, 0 - own);
    }
  }

  // Calls f(part) for each part of the block's chunk. range_of(segment) has the length that was listed.
  template <class Group, class Segments, class Range, class F>
  COHORT_DEVICE void for_each_part(Group group, const Segments& /*segments*/, Range range_of, F f) const {
    const int chunk = target::block_index();
    if constexpr (Segments::kind == segment_kind::by_size) {
      const auto segment = static_cast<int>(static_cast<unsigned>(chunk) / static_cast<unsigned>(segment_chunks));
      const int first_chunk = segment * segment_chunks;
      const item_range range = range_of(segment);
      f(part_of(segment, range, first_chunk * chunk_tiles, chunk_tiles, first_chunk, first_chunk + segment_chunks - 1,
                first_chunk));
    } else {
      const index count = segments_in(*totals);
      const index step = max_of(chunk_tiles, divide_up(tiles_in(*totals), index{target::block_count()}));
      const index low = chunk * step;
      const index high = low + step;
      index i = partition_point(group, index{1}, count, [&](index j) { return list[j].first_tile <= low; }) - 1;
      for (; i < count && list[i].first_tile < high; ++i) {
        const auto [segment, first] = list[i];
        const item_range range = range_of(segment);
        const index end = first + tiles_of(range.end - range.begin);
        if (end <= low) continue;
        const int first_chunk = first >= low ? chunk : static_cast<int>(first / step);
        const int last_chunk = end <= high ? chunk : static_cast<int>((end - 1) / step);
        f(part_of(segment, range, first, step, first_chunk, last_chunk,
                  first_chunk + static_cast<int>(min_of(i, index{first_chunk}))));
      }
    }
  }

  COHORT_ANYWHERE index tiles_of(index length) const { return max_of(divide_up(length, index{tile_items}), index{1}); }

 private:
  // The block's part of a segment, where chunks have `step` tiles.
  COHORT_DEVICE segment_part part_of(index segment, item_range range, index first_tile, index step, int first_chunk,
                                     int last_chunk, int first_slot) const {
    const int chunk = target::block_index();
    const index length = range.end - range.begin;
    const auto start_of = [&](int c) { return clamp((c * step - first_tile) * tile_items, index{0}, length); };
    return {segment,
            range,
            start_of(chunk),
            start_of(chunk + 1),
            chunk - first_chunk,
            last_chunk - first_chunk + 1,
            first_chunk,
            first_slot,
            length - start_of(last_chunk)};
  }

  COHORT_DEVICE static index segments_in(unsigned long long word) { return static_cast<index>(word >> tile_bits); }
  COHORT_DEVICE static index tiles_in(unsigned long long word) {
    return static_cast<index>(word & ((1ULL << tile_bits) - 1));
  }
};

}  // namespace cohort::detail
