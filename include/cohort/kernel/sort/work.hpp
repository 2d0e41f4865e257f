// The work that a sort finds on the device, and the tables in which it keeps count.
#pragma once

#include <cohort/core/config.hpp>
#include <cohort/core/math.hpp>
#include <cohort/kernel/segments/marks.hpp>
#include <cohort/kernel/sort/bucket_map.hpp>
#include <cohort/kernel/sort/route.hpp>
#include <cohort/target/memory.hpp>
#include <cohort/target/transfer.hpp>

namespace cohort::detail {

// Items that one block takes at once, and where they are.
struct short_range {
  unsigned long long bits;

  COHORT_DEVICE static short_range of(index begin, index size, place from) {
    return {static_cast<unsigned long long>(begin << 18 | size << 2 | static_cast<index>(from))};
  }

  COHORT_DEVICE index begin() const { return static_cast<index>(bits >> 18); }
  COHORT_DEVICE int size() const { return static_cast<int>(bits >> 2 & 0xffff); }
  COHORT_DEVICE place from() const { return static_cast<place>(bits & 3); }
};

// Items that a pass splits into buckets. The last three members are set when their turn comes.
struct alignas(16) long_range {
  index begin, size;
  ordinal_range<wide_ordinal> ordinals;  // No key lies outside them.
  short depth;                           // how many passes have moved the items
  place from;
  place to;
  unsigned first_tile;
  bucket_map map;
};

// What a block takes at a time in a pass.
struct alignas(16) pass_tile {
  short_range items;
  int earlier;          // tiles of its range
  unsigned range : 24;  // among those of the round
  bool needs_votes;     // Atomics would be slow, or could swap equal keys that can be told apart.
};

struct sort_counters {
  unsigned long long long_ranges;  // ever queued
  unsigned long long short_ranges;
  unsigned long long segment_items;  // in the segments that were queued
  unsigned tiles;                    // of this round
  int tickets;                       // for its tiles, past each block's first two
};

// A row of positions for each range or chunk. They take 32 bits where that is enough, which halves the workspace.
struct position_table {
  unsigned* cells;
  bool is_wide;

  struct cell {
    unsigned low, high;

    COHORT_DEVICE index position() const { return from_bytes<index>(*this); }
  };

  COHORT_DEVICE unsigned* words_of(index at) const { return cells + (is_wide ? 2 * at : at); }

  // This waits for nothing. The cell is 0 if it is not wanted.
  COHORT_DEVICE cell read_if(bool is_wanted, index at) const {
    const unsigned* first = words_of(at);
    return {target::read_if(is_wanted, first), target::read_if(is_wanted && is_wide, first + 1)};
  }

  COHORT_DEVICE index get(index at) const {
    const unsigned* first = words_of(at);
    return cell{first[0], is_wide ? first[1] : 0}.position();
  }

  COHORT_DEVICE void set(index at, index position) const {
    unsigned* first = words_of(at);
    first[0] = static_cast<unsigned>(position);
    if (is_wide) first[1] = static_cast<unsigned>(position >> 32);
  }
};

// All null where no pass is needed.
struct sort_work {
  sort_counters* counters;
  mark_word* marks;  // of the segments that fit their windows

  short_range* short_ranges;
  index most_short_ranges;
  int joined_items;  // Neighbouring buckets share a short range of up to so many.

  long_range* queue;  // a ring
  index queue_size;
  int ranges_per_round;

  int pass_items;  // in a tile of a pass. A small input has shorter tiles than the policy's, for more blocks.

  // A round's tiles are cut into one chunk for each block. These have a row with a cell for each bucket.
  pass_tile* tiles;
  unsigned* counts_through;      // for each tile: the keys in it, and in earlier tiles of its range and chunk
  position_table chunk_starts;   // for each chunk: the keys of its first range in earlier chunks
  position_table bucket_starts;  // for each range: the keys in lesser buckets

  bool is_in_place;
  bool home_is_output;

  COHORT_DEVICE int tiles_of(const long_range& range) const {
    return static_cast<int>(divide_up(range.size, index{pass_items}));
  }

  COHORT_DEVICE long_range& queued(index number) const { return queue[number % queue_size]; }

  COHORT_DEVICE void enqueue(const long_range& range) const {
    target::assign(queued(static_cast<index>(target::atomic_add(&counters->long_ranges, 1ULL))), range);
  }

  // The first of `count` places in the list of short ranges. Only overlapping segments can find it full.
  COHORT_DEVICE index reserve_short(index count) const {
    return static_cast<index>(target::atomic_add(&counters->short_ranges, static_cast<unsigned long long>(count)));
  }

  COHORT_DEVICE void set_short(index at, short_range range) const {
    if (at < most_short_ranges) short_ranges[at] = range;
  }
};

}  // namespace cohort::detail
