// A tile of rows in shared memory, and its way there and back.
#pragma once

#include <cohort/core/config.hpp>
#include <cohort/core/iterators.hpp>
#include <cohort/group/block.hpp>
#include <cohort/kernel/rows/layout.hpp>
#include <cohort/kernel/rows/lines.hpp>
#include <cohort/kernel/rows/spans.hpp>
#include <cohort/target/bulk.hpp>
#include <cohort/target/transfer.hpp>

namespace cohort::detail {

// Rows is one of the types of listed.hpp. Each cell has CellBytes.
template <class Rows, int CellBytes, size_t Width>
class row_tile {
 public:
  using cursor = line_cursor<Width>;

  // The tile lies so that the spans of `source` move in whole pieces.
  template <class Source>
  COHORT_DEVICE row_tile(const row_layout& layout, const row_strip& strip, const Rows& rows, tile_pitches pitches,
                         unsigned char* memory, [[maybe_unused]] const Source& source)
      : layout_(layout), strip_(strip), rows_(rows), pitches_(pitches), first_(memory) {
    if constexpr (is_plain_pointer<Source>) {
      if (rows.count > 0 && has_one_phase()) first_ += phase_of(source + item_at({0, 0}, 0));
    }
  }

  COHORT_DEVICE cursor at(strip_line line, int row, int direction = 1) const {
    return {first_ + (distance(line) + row * pitches_.row), direction * pitches_.row};
  }

  // From a cell to that of the same row in the line `step` further on.
  COHORT_DEVICE int distance(strip_line step) const { return step.batch * pitches_.batch + step.column * CellBytes; }

  COHORT_DEVICE index column_of(strip_line line) const { return strip_.first_column + line.column; }

  // The position of a cell's item in the whole array.
  COHORT_DEVICE index item_at(strip_line line, int row) const {
    const row_shape& shape = layout_.shape;
    const index top =
        (strip_.first_batch + line.batch) * shape.rows * shape.columns + strip_.first_column + line.column;
    return top + rows_[row] * static_cast<unsigned>(shape.columns);
  }

  // Brings the tile, and calls meanwhile() while it is on its way. Memory comes as it lies, beneath any maps. Other
  // input is staged as Items. This ends with a barrier.
  template <class Item, int Threads, class Input, class Meanwhile>
  COHORT_DEVICE void load(block<Threads> group, target::bulk_loads& copies, const Input& input, bool evicts,
                          Meanwhile meanwhile) const {
    copies.begin_round();
    if constexpr (!lies_in_memory<Input>) {
      compute<Item>(group, input);
    } else if (const auto source = source_of(input); has_one_phase()) {
      for_spans<true>(group, [&](span_crew crew, unsigned char* cells, index item, int length) {
        load_span(crew, copies, cells, source + item, length * CellBytes, source + layout_.items, evicts);
      });
    } else if constexpr (Rows::is_listed) {
      for_items(group, [&](cursor to, index item) { copy_cell(to.cell, source + item); });
    }
    meanwhile();
    copies.end_round();
    group.sync();
  }

  // Writes the cells as Ts. This starts with a barrier.
  template <class T, int Threads, class Output>
  COHORT_DEVICE void store(block<Threads> group, const Output& out) const {
    const target::bulk_stores copies;
    group.sync();
    if constexpr (is_plain_pointer<Output>) {
      if (rows_.count > 0 && has_one_phase() && phase_of(first_) == phase_of(out + item_at({0, 0}, 0))) {
        for_spans<true>(group, [&](span_crew crew, const unsigned char* cells, index item, int length) {
          store_span<Width>(crew, copies, out + item, cells, length * CellBytes);
        });
        return copies.wait_for_own();
      }
    }
    for_items(group, [&](cursor from, index item) { out[item] = from.template read<T>(); });
  }

 private:
  // Whether the pitches keep every span at its global address modulo 16.
  COHORT_DEVICE bool has_one_phase() const {
    return !Rows::is_listed || layout_.shape.columns * CellBytes % piece_bytes == 0;
  }

  COHORT_DEVICE bool spans_are_rows() const { return Rows::is_listed || layout_.spans == span_kind::row; }

  // Calls move(crew, cells, first item, items) for the thread's share of the spans, which move in pieces or by items.
  template <bool InPieces, int Threads, class Move>
  COHORT_DEVICE void for_spans(block<Threads> group, Move move) const {
    if (rows_.count == 0) return;
    const row_shape& shape = layout_.shape;
    const bool is_whole = layout_.spans == span_kind::tile;
    const int spans = spans_are_rows() ? rows_.count : is_whole ? 1 : strip_.depth;
    const int length = strip_.width * (spans_are_rows() ? 1 : rows_.count * (is_whole ? strip_.depth : 1));
    const int pitch = spans_are_rows() ? pitches_.row : pitches_.batch;
    const index stride = spans_are_rows() ? shape.columns : shape.rows * shape.columns;
    const index first = item_at({0, 0}, 0);
    share_spans<InPieces ? piece_bytes : CellBytes, InPieces>(
        group, spans, length * CellBytes, [&](int span, span_crew crew) {
          move(crew, first_ + span * pitch, Rows::is_listed ? item_at({0, 0}, span) : first + span * stride, length);
        });
  }

  // Several items are under way together. A test for each would undo that, so a thread that runs out repeats one.
  template <class Item, int Threads, class Input>
  COHORT_DEVICE void compute(block<Threads> group, const Input& input) const {
    constexpr int batch = clamp(static_cast<int>(64 / sizeof(Item)), 1, 8);
    const int cells = strip_.depth * rows_.count * layout_.width.value();
    COHORT_NO_UNROLL
    for (int first = group.rank(); first < cells; first += batch * Threads) {
      auto x = blank<items<Item, batch>>();
      items<int, batch> places;
      COHORT_UNROLL
      for (int i = 0; i < batch; ++i) {
        const int cell = min_of(first + i * Threads, cells - 1);
        const int stacked_row = cell / layout_.width;
        const strip_line line{strip_.depth > 1 ? stacked_row / rows_.count : 0, cell % layout_.width};
        const int row = stacked_row - line.batch * rows_.count;
        places[i] =
            cell == first + i * Threads && line.column < strip_.width ? distance(line) + row * pitches_.row : -1;
        x[i] = convert<Item, value_at<Input>>(input[item_at({line.batch, min_of(line.column, strip_.width - 1)}, row)]);
      }
      COHORT_UNROLL
      for (int i = 0; i < batch; ++i) {
        if (places[i] >= 0) cursor{first_ + places[i], 0}.write(x[i]);
      }
    }
  }

  // Calls move(cell, item) for the thread's share of the cells.
  template <int Threads, class Move>
  COHORT_DEVICE void for_items(block<Threads> group, Move move) const {
    if constexpr (Rows::is_listed) {
      const row_seat seat{layout_, strip_};
      if (!seat.has_line()) return;
      seat.for_own_lines<1>(absent{}, [&](strip_line line) {
        for (int row = seat.team(); row < rows_.count; row += layout_.teams.value())
          move(at(line, row), item_at(line, row));
      });
    } else {
      for_spans<false>(group, [&](span_crew crew, unsigned char* cells, index item, int length) {
        for (int i = crew.rank; i < length; i += crew.size) move(cursor{cells + i * CellBytes, 0}, item + i);
      });
    }
  }

  COHORT_DEVICE static void copy_cell(unsigned char* to, const void* from) {
    COHORT_UNROLL
    for (size_t at = 0; at < CellBytes; at += Width)
      target::start_copy<Width>(to + at, static_cast<const char*>(from) + at);
  }

  const row_layout& layout_;
  const row_strip& strip_;
  Rows rows_;
  tile_pitches pitches_;
  unsigned char* first_;
};

}  // namespace cohort::detail
