// How threads lie over rows that they read straight from global memory.
//
// A row's columns fall into *heads*, which each have a weight of their own. A thread takes a few neighbouring *cells*
// of one head of one batch, which make its *line*. A block takes a *band* of neighbouring lines, and its threads form
// *teams*, which each have a thread for every line of the band, and take different rows.
#pragma once

#include <cohort/core/config.hpp>
#include <cohort/core/divisor.hpp>
#include <cohort/core/math.hpp>
#include <cohort/kernel/rows/layout.hpp>
#include <cohort/target/memory.hpp>

namespace cohort::detail {

// Cells fill one wide access, unless their accumulators would crowd the registers.
COHORT_ANYWHERE constexpr int cells_per_thread(size_t item_bytes, size_t accumulator_bytes) {
  const auto fitting = [](int bytes, size_t each) { return bytes / next_power_of_two(static_cast<int>(each)); };
  return is_power_of_two(item_bytes) ? clamp(min_of(fitting(16, item_bytes), fitting(64, accumulator_bytes)), 1, 8) : 1;
}

// The host chooses this: see device/lane_layout.hpp.
struct lane_layout {
  row_shape shape;
  index heads = 1;
  index head_columns = 1;
  index head_lines = 1;
  divisor bands{};
  divisor lanes{};  // in a team
  int teams = 1;
};

// A thread's line, and its place in its block.
struct lane_seat {
  int team;
  int lane;
  bool has_line;
  index batch;
  index head;
  index line_in_head;
  index column;
  int cells;

  COHORT_DEVICE lane_seat(const lane_layout& layout, int band, int most_cells)
      : team(target::thread_in_block() / layout.lanes), lane(target::thread_in_block() % layout.lanes) {
    const index line = index{band} * layout.lanes.value() + lane;
    const index all_heads = line / layout.head_lines;
    batch = all_heads / layout.heads;
    head = all_heads - batch * layout.heads;
    line_in_head = line - all_heads * layout.head_lines;
    has_line = team < layout.teams && batch < layout.shape.batches;
    column = head * layout.head_columns + line_in_head * most_cells;
    cells = static_cast<int>(clamp(layout.head_columns - line_in_head * most_cells, index{0}, index{most_cells}));
  }
};

}  // namespace cohort::detail
