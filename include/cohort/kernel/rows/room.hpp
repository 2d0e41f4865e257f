// How a kernel over rows divides its shared memory. Any policy fits: the tile and the teams shrink until they do.
#pragma once

#include <cohort/core/config.hpp>
#include <cohort/core/math.hpp>
#include <cohort/core/traits.hpp>
#include <cohort/kernel/launch/entry.hpp>

namespace cohort::detail {

// The teams' totals come first, then what is noted of the segments, and then the tile.
struct row_room {
  static constexpr int all_bytes = 63 * 1024;
  static constexpr int note_bytes = 2048 + 128;
  static constexpr int padding = 1024;  // lets a tile of the policy's size keep its rows apart
  static constexpr int most_rows = 32 * 1024;

  int lanes;  // the threads that may have a seat
  int notes_at;
  int tile_at;
  int tile_bytes;

  // Items that are narrower than a word count as their share of one.
  template <class Policy>
  COHORT_ANYWHERE constexpr row_room(Policy policy, size_t item_bytes, size_t accumulator_bytes, bool has_notes) {
    // A team's total is an accumulator, and a word beside it.
    const size_t align = clamp(accumulator_bytes & (0 - accumulator_bytes), size_t{4}, size_t{128});
    const auto total_bytes = static_cast<int>(round_up(accumulator_bytes + 4, align));
    lanes = min_of(16 * 1024 / total_bytes, policy.block_threads);
    notes_at = round_up(lanes * total_bytes, 128);
    tile_at = notes_at + (has_notes ? note_bytes : 0);
    const int wanted = policy.block_threads * policy.items_per_thread * max_of(static_cast<int>(item_bytes), 4);
    tile_bytes = min_of(wanted + padding, all_bytes - tile_at);
  }

  COHORT_ANYWHERE constexpr size_t bytes() const {
    return static_cast<size_t>(tile_at) + static_cast<size_t>(tile_bytes);
  }
};

template <class Selector, class Call>
inline constexpr row_room room_of_rows = Call::room(policy_of<Selector, Call>);

}  // namespace cohort::detail
