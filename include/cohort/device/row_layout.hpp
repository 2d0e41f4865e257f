// Chooses the shape of the tiles of a kernel over rows (see kernel/rows/layout.hpp).
#pragma once

#include <algorithm>
#include <bit>
#include <string_view>

#include <cohort/host/error.hpp>
#include <cohort/kernel/rows/layout.hpp>
#include <cohort/kernel/rows/room.hpp>

namespace cohort::detail {

struct row_needs {
  int item_bytes;
  int result_bytes = 0;  // of results that need a tile of their own
  index rows;            // the most that a strip has, with the segments laid end to end
  int band;              // the width of a tile, unless a wider one holds its whole strip
  int most_rows;         // in a tile
  int listed_bytes;      // for each row, if they may lie anywhere
  bool has_gaps;         // some rows of a batch may lie in no segment
  bool one_line_each;    // even a strip that fits may be cut, so a thread must keep a total from tile to tile
};

class row_planner {
 public:
  row_planner(const row_shape& shape, const row_room& room, const row_needs& needs)
      : layout_{shape, shape.lines() * shape.rows},
        needs_(needs),
        lanes_(room.lanes),
        budget_(room.tile_bytes - 256),
        rows_(std::max(needs.rows, index{1})) {}

  row_layout plan(std::string_view where) {
    choose_width();
    layout_.height = static_cast<int>(std::min<index>(
        {rows_, needs_.most_rows, budget_ / (layout_.input.row + layout_.results.row + needs_.listed_bytes)}));
    if (layout_.height == rows_ && layout_.spans == span_kind::tile) choose_depth();
    choose_teams();
    if (layout_.height < rows_) trim_height();
    const auto bytes_of = [&](tile_pitches pitches) {
      return std::max(layout_.height * pitches.row, layout_.depth > 1 ? layout_.depth * pitches.batch : 0) + 32;
    };
    layout_.results_at = round_up(bytes_of(layout_.input), 128);
    layout_.list_at = round_up(layout_.results_at + bytes_of(layout_.results), 16);
    const index strips = layout_.bands.value() * divide_up(layout_.shape.batches, index{layout_.depth});
    layout_.strips = divisor{
        static_cast<int>(checked_size(strips, where, "the number of blocks that this input takes", 1, 0x7fffffff))};

    return layout_;
  }

 private:
  [[nodiscard]] bool is_listed() const { return needs_.listed_bytes > 0; }

  static int alignment_of(int cell) { return std::clamp(cell & -cell, 16, 128); }

  // The distance between spans of so many cells that keeps their pieces apart, and each at its global address
  // modulo 16.
  static int pitch_of(index length, index stride, int cell) {
    const index least = length * cell + 15;
    const int alignment = alignment_of(cell);
    return static_cast<int>(least + ((stride * cell - least) % alignment + alignment) % alignment);
  }

  // Calls f(pitches, bytes of a cell) for each tile.
  void for_tiles(auto f) {
    f(layout_.input, needs_.item_bytes);
    if (needs_.result_bytes > 0) f(layout_.results, needs_.result_bytes);
  }

  // The most columns of which a tile holds so many rows.
  index columns_that_fit(index rows) {
    const int cells = needs_.item_bytes + needs_.result_bytes;
    if (!is_listed() && layout_.shape.columns <= budget_ / cells / rows) return layout_.shape.columns;
    index row_bytes = budget_ / rows - needs_.listed_bytes;
    for_tiles([&](tile_pitches& /*pitches*/, int cell) { row_bytes -= 15 + alignment_of(cell); });
    return row_bytes / cells;
  }

  void choose_width() {
    const index columns = layout_.shape.columns;
    index widest = std::min<index>({needs_.band, lanes_, columns_that_fit(1)});
    if (rows_ <= needs_.most_rows) {
      const index whole = columns_that_fit(rows_);
      widest = std::max(widest, needs_.one_line_each ? std::min(whole, index{lanes_}) : whole);
    }
    index width = columns;
    if (columns > widest) {
      // Bands are about equal, and start at whole sectors where they can.
      const index step = std::min<index>(32, std::bit_floor(static_cast<unsigned>(widest)));
      width = round_up(divide_up(columns, divide_up(columns, widest / step * step)), step);
    }
    layout_.width = divisor{static_cast<int>(width)};
    layout_.bands = divisor{static_cast<int>(divide_up(columns, width))};
    layout_.spans = is_listed() || columns > width ? span_kind::row : span_kind::tile;
    for_tiles([&](tile_pitches& pitches, int cell) {
      const bool is_dense = layout_.spans == span_kind::tile || (is_listed() && columns * cell % 16 != 0);
      pitches.row = is_dense ? static_cast<int>(width) * cell : pitch_of(width, columns, cell);
    });
  }

  // Batches lie apart if only parts of them move, or if they would otherwise crowd into few banks. An odd number of
  // pieces spreads them over the most.
  void choose_depth() {
    const int length = layout_.height * layout_.width.value();
    const bool lie_apart = needs_.has_gaps || length * needs_.item_bytes % 32 == 0;
    for_tiles([&](tile_pitches& pitches, int cell) {
      pitches.batch = lie_apart ? pitch_of(length, length, cell) : length * cell;
      if (lie_apart && pitches.batch % 32 == 0) pitches.batch += alignment_of(cell);
    });
    const int most = std::min(budget_ / (layout_.input.batch + layout_.results.batch),
                              needs_.one_line_each ? lanes_ / layout_.width : budget_);
    layout_.depth = static_cast<int>(std::clamp(index{most}, index{1}, layout_.shape.batches));
    if (lie_apart && layout_.depth > 1) layout_.spans = span_kind::batch;
  }

  void choose_teams() {
    const int across = std::min(layout_.width.value(), lanes_);
    layout_.lanes_across = divisor{across};
    layout_.lanes_deep = divisor{std::min(layout_.depth, lanes_ / across)};
    layout_.teams = divisor{std::min(lanes_ / layout_.lanes(), layout_.height)};
  }

  // A strip's few tiles are equal. In many, each team has the same odd number of rows.
  void trim_height() {
    const index tiles = divide_up(rows_, index{layout_.height});
    if (tiles < 16) {
      layout_.height = static_cast<int>(divide_up(rows_, tiles));
    } else if (layout_.teams.value() > 1) {
      layout_.height = ((layout_.height / layout_.teams - 1) | 1) * layout_.teams.value();
    }
  }

  row_layout layout_;
  row_needs needs_;
  int lanes_;
  int budget_;
  index rows_;
};

inline row_layout lay_out_rows(std::string_view where, const row_shape& shape, const row_room& room,
                               const row_needs& needs) {
  return row_planner{shape, room, needs}.plan(where);
}

}  // namespace cohort::detail
