// The task of segmented_dot (see spread.hpp). A head has a power of two of lines, up to a warp's lanes, which take its
// cells in turns and then add up their sums.
#pragma once

#include <cohort/core/config.hpp>
#include <cohort/kernel/expand/spread.hpp>
#include <cohort/kernel/gather/cells.hpp>
#include <cohort/target/warp.hpp>

namespace cohort::detail {

template <class Left, class Right, class Indices, class Output, class T>
struct dot_task {
  using planned_input =
      choose<(sizeof(planned_raw<Left>) > sizeof(planned_raw<Right>)), planned_raw<Left>, planned_raw<Right>>;
  using planned_accumulator = T;

  static constexpr bool lines_meet = true;

  // Eight lines read a whole cache line. More take more shuffles, which only a wide head pays for.
  static constexpr index head_lines(index filled) {
    return filled > 64 ? target::warp_size : next_power_of_two(static_cast<int>(min_of(filled, index{8})));
  }

  Left left;  // a row for each segment
  Right right;
  Indices indices;
  index sources;
  Output out;

  template <int Cells, int N, bool IsFull>
  COHORT_DEVICE void operator()(const spread_rows<Cells, N, IsFull>& own) const {
    const lane_layout& layout = own.layout;
    const cell_reader<Left, Cells> left_reader{left, layout.head_columns};
    const cell_reader<Right, Cells> right_reader{right, layout.head_columns};
    const auto starts = transform(
        own.rows, [&](index row) { return row < 0 ? -1 : look_up(indices, row, sources) * layout.shape.columns; });
    const index head_end = (own.seat.head + 1) * layout.head_columns;

    items<T, N> sums{};
    COHORT_NO_UNROLL
    for (index column = own.seat.column; column < head_end; column += layout.head_lines * Cells) {
      const auto count = static_cast<int>(min_of(head_end - column, index{Cells}));
      const auto b = right_reader.read(starts, column, count);
      const auto a = own.of_segments(left_reader, column, count);
      COHORT_UNROLL
      for (int at = 0; at < N * Cells; ++at) {
        const int i = at / Cells, k = at % Cells;
        if (starts[i] >= 0 && k < count)
          sums[i] = plus(sums[i],
                         multiplies(convert<T>(left_reader.value(a[i][k])), convert<T>(right_reader.value(b[i][k]))));
      }
    }
    COHORT_NO_UNROLL
    for (int distance = static_cast<int>(layout.head_lines) / 2; distance > 0; distance /= 2) {
      const auto others = target::shuffle<target::route::across>(target::all_lanes, sums, distance);
      COHORT_UNROLL
      for (int i = 0; i < N; ++i) sums[i] = plus(sums[i], others[i]);
    }
    COHORT_UNROLL
    for (int i = 0; i < N; ++i) {
      if (own.has(i) && own.seat.line_in_head == 0)
        out[own.rows[i] * layout.heads + own.seat.head] = convert<output_at<Output, T>>(sums[i]);
    }
  }
};

}  // namespace cohort::detail
