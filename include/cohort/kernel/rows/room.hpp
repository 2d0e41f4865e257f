// How a kernel over rows divides its shared memory. Any policy fits: the tile and the teams shrink until they do.
#pragma once

#include <cohort/core/config.hpp>
#include <cohort/core/math.hpp>
#include <cohort/core/traits.hpp>
#include <cohort/kernel/launch/entry.hpp>

namespace cohort::detail {

// What sizes a tile's items take. Results that have the size of the input take its place.
struct row_cells {
  int input_bytes;
  int result_bytes = 0;  // 0 if none are staged

  COHORT_ANYWHERE constexpr bool has_own_results() const { return result_bytes != 0 && result_bytes != input_bytes; }
  COHORT_ANYWHERE constexpr int bytes() const { return input_bytes + (has_own_results() ? result_bytes : 0); }
};

// The tile comes first. After it lie the teams' totals, what is noted of the segments, and the list of rows.
struct row_room {
  static constexpr int all_bytes = 63 * 1024;
  static constexpr int note_bytes = 2048 + 128;
  static constexpr int padding = 1024;  // lets a tile of the policy's size keep its rows apart

  int lanes;      // the threads that may have a seat
  int most_rows;  // in a tile
  int tile_bytes;
  int totals_bytes;
  int list_bytes;

  // With `is_listed`, a tile's rows may lie anywhere. Items narrower than a word count as their share of one.
  template <class Policy>
  COHORT_ANYWHERE constexpr row_room(Policy policy, row_cells cells, size_t accumulator_bytes, bool is_listed) {
    const auto total_bytes = static_cast<int>(team_total_bytes(accumulator_bytes));
    lanes = clamp(16 * 1024 / total_bytes, 1, policy.block_threads);
    most_rows = is_listed ? min_of(policy.block_threads * listed_per_thread, 3456) : 32 * 1024;
    totals_bytes = round_up(lanes * total_bytes, 128);
    list_bytes = is_listed ? round_up(most_rows * static_cast<int>(sizeof(index)), 128) : 0;
    const int wanted = policy.block_threads * policy.items_per_thread * max_of(cells.bytes(), 4) + padding;
    tile_bytes = min_of(round_up(wanted, 128), all_bytes - totals_bytes - note_bytes - list_bytes);
  }

  // An odd number, so that threads write the list without bank conflicts.
  static constexpr int listed_per_thread = 9;

  // Room for an accumulator of this size, and a word beside it.
  COHORT_ANYWHERE static constexpr size_t team_total_bytes(size_t accumulator_bytes) {
    return round_up(accumulator_bytes + 4, clamp(accumulator_bytes & (0 - accumulator_bytes), size_t{4}, size_t{128}));
  }

  COHORT_ANYWHERE constexpr int totals_at() const { return tile_bytes; }
  COHORT_ANYWHERE constexpr int notes_at() const { return totals_at() + totals_bytes; }
  COHORT_ANYWHERE constexpr int list_at() const { return notes_at() + note_bytes; }
  COHORT_ANYWHERE constexpr size_t bytes() const {
    return static_cast<size_t>(list_at()) + static_cast<size_t>(list_bytes);
  }
};

template <class Selector, class Call>
inline constexpr row_room room_of_rows = Call::room(policy_of<Selector, Call>);

}  // namespace cohort::detail
