// The walk down one line of a tile.
#pragma once

#include <cohort/core/bytes.hpp>
#include <cohort/core/config.hpp>
#include <cohort/core/items.hpp>
#include <cohort/core/iterators.hpp>
#include <cohort/target/memory.hpp>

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

  // One that goes along the row, to the lines whose cells lie so far apart.
  COHORT_DEVICE line_cursor across(int distance) const { return {cell, distance}; }
  COHORT_DEVICE void advance(int rows = 1) { cell += rows * pitch; }
};

template <class... Cells>
COHORT_ANYWHERE constexpr size_t access_to() {
  size_t width = target::widest_access;
  ((width = min_of(width, alignof(Cells))), ...);
  return width;
}

// What a tile's cell holds for this input, if computed items are Items.
template <class Input, class Item>
struct staged_cell : type_is<Item> {};
template <class Input, class Item>
  requires lies_in_memory<Input>
struct staged_cell<Input, Item> : iterator_value<source_type<Input>> {};

// The next `count` items of a line, from 1 to N.
template <class Item, int N, class Input, size_t Width>
COHORT_DEVICE items<Item, N> take_items([[maybe_unused]] const Input& input, line_cursor<Width>& line, int count = N) {
  auto x = blank<items<Item, N>>();
  line_cursor<Width> at = line;
  COHORT_UNROLL
  for (int i = 0; i < N; ++i, at.advance()) {
    if (i > 0 && i >= count) continue;
    const auto cell = at.template read<typename staged_cell<Input, Item>::type>();
    if constexpr (lies_in_memory<Input>) {
      x[i] = convert<Item>(apply_maps(input, cell));
    } else {
      x[i] = cell;
    }
  }
  line.advance(count);
  return x;
}

// How many rows a thread reads at once.
COHORT_ANYWHERE constexpr int rows_at_once(size_t widest_bytes) {
  return widest_bytes <= 8 ? 8 : widest_bytes <= 32 ? 2 : 1;
}

// A thread that has many lines, which are then short, takes this many at once.
COHORT_ANYWHERE constexpr int lines_at_once(size_t widest_bytes) { return widest_bytes <= 8 ? 4 : 1; }

template <int N>
struct size_is {
  static constexpr int value = N;
};

template <int N, class F>
COHORT_DEVICE void in_halves(int first, int left, F f) {
  if ((left & N) != 0) {
    f(size_is<N>{}, first);
    first += N;
  }
  if constexpr (N > 1) in_halves<N / 2>(first, left, f);
}

// Calls f(size_is<count>, row) for grains of up to N rows that make up [first, last). N is a power of two.
template <int N, class F>
COHORT_DEVICE void in_grains(int first, int last, F f) {
  const int left = (last - first) & (N - 1);
  COHORT_NO_UNROLL
  for (; first < last - left; first += N) f(size_is<N>{}, first);
  if constexpr (N > 1) {
    if (left != 0) in_halves<N / 2>(first, left, f);
  }
}

}  // namespace cohort::detail
