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
  index rows;          // the most that a strip has, with the segments laid end to end
  int band;            // the width of a tile, unless a wider one holds its whole strip
  int most_rows;       // in a tile
  bool is_listed;      // its rows may lie anywhere
  bool has_gaps;       // some rows of a batch may lie in no segment
  bool one_line_each;  // even a strip that fits may be cut, so a thread must keep a total from tile to tile
};

// The distance between spans that keeps their pieces apart, and each at its global address modulo 16.
inline int span_pitch(index length, index stride, int cell) {
  const index modulus = std::clamp(cell & -cell, 16, 128);
  const index least = length * cell + 15;
  return static_cast<int>(least + ((stride * cell - least) % modulus + modulus) % modulus);
}

inline tile_pitches pitches_for(const row_layout& layout, const row_needs& needs, int cell) {
  const index columns = layout.shape.columns;
  const bool moves_items = needs.is_listed && columns * cell % 16 != 0;
  if (layout.spans == span_kind::row && !moves_items) return {span_pitch(layout.width, columns, cell)};
  const int length = layout.height * layout.width;
  if (layout.spans != span_kind::batch) return {layout.width * cell, length * cell};
  // An odd number of pieces spreads the batches over the most banks.
  const int apart = span_pitch(length, length, cell);
  return {layout.width * cell, apart % 32 == 0 && cell % 32 != 0 ? apart + 16 : apart};
}

class row_planner {
 public:
  row_planner(const row_shape& shape, const row_room& room, row_cells cells, const row_needs& needs)
      : layout_{shape}, room_(room), cells_(cells), needs_(needs), rows_(std::max(needs.rows, index{1})) {}

  row_layout plan(std::string_view where) {
    choose_width();
    layout_.height = static_cast<int>(std::min(rows_, index{std::min(needs_.most_rows, budget() / bytes().row)}));
    if (layout_.height == rows_ && layout_.spans == span_kind::tile) choose_depth();
    choose_teams();
    if (layout_.height < rows_) trim_height();

    layout_.input = pitches_for(layout_, needs_, cells_.input_bytes);
    if (cells_.has_own_results()) {
      layout_.results = pitches_for(layout_, needs_, cells_.result_bytes);
      const int used = std::max(layout_.input.row * layout_.height, layout_.input.batch * layout_.depth);
      layout_.results_at = round_up(used + 32, 128);
    }
    const index strips = layout_.bands.value() * divide_up(layout_.shape.batches, index{layout_.depth});
    layout_.strips = divisor{
        static_cast<int>(checked_size(strips, where, "the number of blocks that this input takes", 1, 0x7fffffff))};
    return layout_;
  }

 private:
  // What is left after the tiles are aligned.
  [[nodiscard]] int budget() const { return room_.tile_bytes - 256; }

  // Of the input and the results together.
  [[nodiscard]] tile_pitches bytes() const {
    const tile_pitches in = pitches_for(layout_, needs_, cells_.input_bytes);
    const tile_pitches out =
        cells_.has_own_results() ? pitches_for(layout_, needs_, cells_.result_bytes) : tile_pitches{};
    return {in.row + out.row, in.batch + out.batch};
  }

  // The most columns of which a tile holds so many rows.
  [[nodiscard]] index columns_that_fit(index rows) const {
    const auto padding = [](int cell) { return 15 + std::clamp(cell & -cell, 16, 128); };
    const index columns = layout_.shape.columns;
    if (!needs_.is_listed && columns <= budget() / cells_.bytes() / rows) return columns;
    return (budget() / rows - padding(cells_.input_bytes) -
            (cells_.has_own_results() ? padding(cells_.result_bytes) : 0)) /
           cells_.bytes();
  }

  void choose_width() {
    const index columns = layout_.shape.columns;
    index widest = std::min<index>({needs_.band, room_.lanes, columns_that_fit(1)});
    if (rows_ <= needs_.most_rows) {
      const index whole = columns_that_fit(rows_);
      widest = std::max(widest, needs_.one_line_each ? std::min(whole, index{room_.lanes}) : whole);
    }
    layout_.width = static_cast<int>(std::min(columns, widest));
    if (columns > widest) {
      // Bands are about equal, and start at whole sectors where they can.
      const index step = std::min<index>(32, std::bit_floor(static_cast<unsigned>(widest)));
      layout_.width = static_cast<int>(round_up(divide_up(columns, divide_up(columns, widest / step * step)), step));
    }
    layout_.bands = divisor{static_cast<int>(divide_up(columns, index{layout_.width}))};
    layout_.spans = needs_.is_listed || columns > layout_.width ? span_kind::row : span_kind::tile;
  }

  // Batches lie apart if only parts of them move, or if they would otherwise crowd into few banks.
  void choose_depth() {
    if (needs_.has_gaps || layout_.height * layout_.width * cells_.input_bytes % 32 == 0)
      layout_.spans = span_kind::batch;
    const int most = std::min(budget() / bytes().batch, needs_.one_line_each ? room_.lanes / layout_.width : budget());
    layout_.depth = static_cast<int>(std::clamp(index{most}, index{1}, layout_.shape.batches));
    if (layout_.depth == 1) layout_.spans = span_kind::tile;
  }

  void choose_teams() {
    const int across = std::min(layout_.width, room_.lanes);
    layout_.lanes_across = divisor{across};
    layout_.lanes_deep = divisor{std::min(layout_.depth, room_.lanes / across)};
    layout_.teams = divisor{std::min(room_.lanes / layout_.lanes(), layout_.height)};
  }

  // A strip's few tiles are equal. In many, the teams of a warp start one item past a whole turn of the banks.
  void trim_height() {
    const index tiles = divide_up(rows_, index{layout_.height});
    if (tiles < 16) {
      layout_.height = static_cast<int>(divide_up(rows_, tiles));
    } else if (layout_.teams.value() > 1) {
      const int each = layout_.height / layout_.teams;
      const int turn = std::clamp(128 / cells_.input_bytes & -2, 2, 32);
      const int step = layout_.lanes() < 32 && each > turn ? turn : 2;
      layout_.height = ((each - 1) / step * step + 1) * layout_.teams.value();
    }
  }

  row_layout layout_;
  row_room room_;
  row_cells cells_;
  row_needs needs_;
  index rows_;
};

inline row_layout lay_out_rows(std::string_view where, const row_shape& shape, const row_room& room, row_cells cells,
                               const row_needs& needs) {
  return row_planner{shape, room, cells, needs}.plan(where);
}

}  // namespace cohort::detail
