// Lays threads over rows that they read straight from global memory (see kernel/gather/lanes.hpp), and divides those
// rows into chunks.
#pragma once

#include <algorithm>
#include <bit>
#include <string_view>

#include <cohort/host/error.hpp>
#include <cohort/kernel/gather/lanes.hpp>

namespace cohort::detail {

// A band holds a whole number of `together` lines, which is a power of two up to a warp's size.
inline lane_layout lay_out_lanes(std::string_view where, const row_shape& shape, index heads, index head_lines,
                                 int threads, index together = 1) {
  // A team is at most a warp, unless there are too few rows for so many teams.
  const index teams = std::clamp(shape.rows / 16, index{1}, index{threads / target::warp_size});
  const index widest = threads / teams / target::warp_size * target::warp_size;
  const index lines = shape.batches * heads * head_lines;
  const index lanes = round_up(divide_up(lines, divide_up(lines, widest)), together);
  const index bands =
      checked_size(divide_up(lines, lanes), where, "the number of blocks that this input takes", 1, 0x7fffffff);
  return {shape,
          heads,
          shape.columns / heads,
          head_lines,
          divisor{static_cast<int>(bands)},
          divisor{static_cast<int>(lanes)},
          threads / static_cast<int>(lanes)};
}

// Chunks are short, about `team_steps` for each team. The running blocks then take neighbouring segments, whose rows
// often have sources in common. Few chunks fill the device a whole number of times.
inline index count_lane_chunks(index steps, const lane_layout& layout, index team_steps, index blocks_to_fill) {
  constexpr index most_chunks = 1 << 15;
  constexpr index least_team_steps = 8;
  const index wave = std::max(blocks_to_fill / layout.bands.value(), index{1});
  const index chunks = std::clamp(divide_up(steps, layout.teams * team_steps), index{1}, most_chunks);
  if (chunks >= 8 * wave) return chunks;
  return std::clamp(steps / (layout.teams * least_team_steps), index{1}, round_up(chunks, wave));
}

}  // namespace cohort::detail
