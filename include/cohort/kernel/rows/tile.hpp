// A tile of rows in shared memory, its way there and back, and the walk down one of its lines.
#pragma once

#include <cohort/core/bytes.hpp>
#include <cohort/core/config.hpp>
#include <cohort/core/items.hpp>
#include <cohort/core/iterators.hpp>
#include <cohort/group/block.hpp>
#include <cohort/kernel/rows/layout.hpp>
#include <cohort/kernel/rows/spans.hpp>
#include <cohort/target/memory.hpp>
#include <cohort/target/transfer.hpp>

namespace cohort::detail {

// Cells are read and written in units of Width bytes, whatever their type, so that one type may replace another.
template <size_t Width>
struct line_cursor {
  unsigned char* cell;
  int pitch;

  template <class T>
  COHORT_DEVICE T read() const {
    target::pieces<T, Width> value;
    COHORT_UNROLL
    for (int i = 0; i < value.count; ++i) value.at[i] = target::read_piece<Width>(cell + i * value.width);
    return from_bytes<T>(value);
  }

  template <class T>
  COHORT_DEVICE void write(const T& item) const {
    const auto value = from_bytes<target::pieces<T, Width>>(item);
    COHORT_UNROLL
    for (int i = 0; i < value.count; ++i) target::write_piece(cell + i * value.width, value.at[i]);
  }

  COHORT_DEVICE line_cursor across(int distance) const { return {cell, distance}; }
  COHORT_DEVICE void advance() { cell += pitch; }
};

template <int N>
struct size_is {
  static constexpr int value = N;
};

template <int Batch, class F>
COHORT_DEVICE void in_halves(int first, int left, F f) {
  if ((left & Batch) != 0) {
    f(size_is<Batch>{}, first);
    first += Batch;
  }
  if constexpr (Batch > 1) in_halves<Batch / 2>(first, left, f);
}

// Calls f(size_is<count>, row) for batches of rows that make up [first, last). Batch is a power of two.
template <int Batch, class F>
COHORT_DEVICE void in_batches(int first, int last, F f) {
  const int left = (last - first) & (Batch - 1);
  COHORT_NO_UNROLL
  for (; first < last - left; first += Batch) f(size_is<Batch>{}, first);
  if constexpr (Batch > 1) {
    if (left != 0) in_halves<Batch / 2>(first, left, f);
  }
}

COHORT_ANYWHERE constexpr int batch_rows(size_t widest_bytes) {
  return widest_bytes <= 8 ? 8 : widest_bytes <= 32 ? 2 : 1;
}

// Rows is one of the types of listed.hpp. Each cell has CellBytes.
template <class Rows, int CellBytes, size_t Width>
class row_tile {
 public:
  using cursor = line_cursor<Width>;

  // The tile lies so that the spans of `array` move in whole pieces.
  template <class Array>
  COHORT_DEVICE row_tile(const row_layout& layout, const row_strip& strip, const Rows& rows, tile_pitches pitches,
                         unsigned char* memory, [[maybe_unused]] const Array& array)
      : layout_(layout), strip_(strip), rows_(rows), pitches_(pitches), first_(memory) {
    if constexpr (is_plain_pointer<Array>) {
      if (rows.count > 0 && has_one_phase()) first_ += phase_of(array + item_at(0));
    }
  }

  COHORT_DEVICE cursor at(strip_line line, int row, int direction = 1) const {
    return {first_ + (line.batch * pitches_.batch + line.column * CellBytes + row * pitches_.row),
            direction * pitches_.row};
  }

  // From a cell to that of the same row in the line `step` further on.
  COHORT_DEVICE int distance(strip_line step) const { return step.batch * pitches_.batch + step.column * CellBytes; }

  // Starts to bring memory as it lies, beneath any maps. Other input is computed now, and is staged as Items.
  template <class Item, int Threads, class Input>
  COHORT_DEVICE void request(block<Threads> group, const Input& input) const {
    if constexpr (lies_in_memory<Input>) {
      const auto source = source_of(input);
      if (has_one_phase()) {
        return for_pieces(group, [&](span_crew crew, unsigned char* cells, index item, int bytes) {
          load_span(crew, cells, source + item, bytes);
        });
      }
      if constexpr (Rows::is_listed)
        for_items(group, [&](cursor to, index item) { copy_cell(to.cell, source + item); });
    } else {
      for_items(group, [&](cursor to, index item) { to.write(convert<Item, value_at<Input>>(input[item])); });
    }
  }

  // The block then sees the tile.
  template <int Threads>
  COHORT_DEVICE static void wait(block<Threads> group) {
    target::wait_for_copies();
    group.sync();
  }

  template <class T, int Threads, class Output>
  COHORT_DEVICE void store(block<Threads> group, const Output& out) const {
    if constexpr (is_plain_pointer<Output>) {
      if (rows_.count > 0 && has_one_phase() && phase_of(first_) == phase_of(out + item_at(0))) {
        return for_pieces(group, [&](span_crew crew, const unsigned char* cells, index item, int bytes) {
          store_span<Width>(crew, out + item, cells, bytes);
        });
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

  // The position of a span's first item in the whole array.
  COHORT_DEVICE index item_at(int span) const {
    const row_shape& shape = layout_.shape;
    const index first =
        (strip_.first_batch * shape.rows + rows_[Rows::is_listed ? span : 0]) * shape.columns + strip_.first_column;
    return Rows::is_listed ? first : first + span * (spans_are_rows() ? shape.columns : shape.rows * shape.columns);
  }

  // Calls move(crew, cells, first item, items) for the thread's share of the spans, whose units have UnitBytes.
  template <int UnitBytes, int Threads, class Move>
  COHORT_DEVICE void for_spans(block<Threads> group, Move move) const {
    if (rows_.count == 0) return;
    const bool is_whole = layout_.spans == span_kind::tile;
    const int spans = spans_are_rows() ? rows_.count : is_whole ? 1 : strip_.depth;
    const int length = strip_.width * (spans_are_rows() ? 1 : rows_.count * (is_whole ? strip_.depth : 1));
    const int pitch = spans_are_rows() ? pitches_.row : pitches_.batch;
    constexpr int units_in_line = clamp(static_cast<int>(target::cache_line) / UnitBytes, 1, int{target::warp_size});
    share_spans(group, spans, divide_up(length * CellBytes, UnitBytes), units_in_line,
                [&](int span, span_crew crew) { move(crew, first_ + span * pitch, item_at(span), length); });
  }

  template <int Threads, class Move>
  COHORT_DEVICE void for_pieces(block<Threads> group, Move move) const {
    for_spans<piece_bytes>(group, [&](span_crew crew, unsigned char* cells, index item, int length) {
      move(crew, cells, item, length * CellBytes);
    });
  }

  template <int Threads, class Move>
  COHORT_DEVICE void for_items(block<Threads> group, Move move) const {
    for_spans<CellBytes>(group, [&](span_crew crew, unsigned char* cells, index item, int length) {
      for (int i = crew.rank; i < length; i += crew.size) move(cursor{cells + i * CellBytes, 0}, item + i);
    });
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

// What a tile's cell holds for this input, if computed items are Items.
template <class Input, class Item>
struct staged_cell : type_is<Item> {};
template <class Input, class Item>
requires lies_in_memory<Input>
struct staged_cell<Input, Item> : iterator_value<source_type<Input>> {
};

template <class... Cells>
COHORT_ANYWHERE constexpr size_t access_to() {
  size_t width = target::widest_access;
  ((width = min_of(width, alignof(Cells))), ...);
  return width;
}

// The next N items of a line.
template <class Item, int N, class Input, size_t Width>
COHORT_DEVICE items<Item, N> take_items([[maybe_unused]] const Input& input, line_cursor<Width>& line) {
  auto x = blank<items<Item, N>>();
  COHORT_UNROLL
  for (int i = 0; i < N; ++i) {
    const auto cell = line.template read<typename staged_cell<Input, Item>::type>();
    if constexpr (lies_in_memory<Input>) {
      x[i] = convert<Item>(apply_maps(input, cell));
    } else {
      x[i] = cell;
    }
    line.advance();
  }
  return x;
}

}  // namespace cohort::detail
