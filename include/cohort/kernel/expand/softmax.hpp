// Softmax in two passes. A reduction leaves a scale for each column of each segment, and a task then applies it.
#pragma once

#include <cohort/core/config.hpp>
#include <cohort/kernel/expand/spread.hpp>
#include <cohort/kernel/gather/cells.hpp>
#include <cohort/kernel/recipes/statistics.hpp>

namespace cohort::detail {

template <class T>
struct alignas(2 * sizeof(T)) softmax_scale {
  T greatest, factor;
};

template <class T>
struct softmax_recipe : log_sum_recipe<T> {
  // As in the formula, an infinite or NaN value makes its whole segment NaN.
  template <class Out>
  COHORT_DEVICE static Out finish(const optional<scaled_sum<T>>& total) {
    const auto [greatest, sum] = total.value_or({0, 1});
    return {greatest, 1 / sum + (greatest - greatest)};  // NOLINT(misc-redundant-expression)
  }
};

// Input is a `picked`.
template <class Input, class Output, class T>
struct softmax_task : plain_task {
  using Values = typename Input::values_type;
  using planned_input = planned_raw<Values>;
  using planned_accumulator = softmax_scale<T>;

  Input input;
  const softmax_scale<T>* scales;
  Output out;

  template <int Cells, int N>
  COHORT_DEVICE void operator()(const spread_rows<Cells, N>& own) const {
    const index columns = own.layout.shape.columns;
    const cell_reader<Values, Cells> reader{input.values, columns};
    const auto starts = transform(own.rows, [&](index row) {
      return row < 0 ? -1 : input.picks.source_for(row) * columns | (input.picks.has(row) ? 0 : -1);
    });
    const auto rows = reader.read(starts, own.seat.column, own.seat.cells);
    const cell_reader<const softmax_scale<T>*, Cells> scale_reader{scales, columns};
    const auto found = scale_reader.read(own.segment_starts(), own.seat.column, own.seat.cells);
    COHORT_UNROLL
    for (int i = 0; i < N; ++i) {
      if (own.rows[i] < 0) continue;
      using Out = output_at<Output, T>;
      auto results = blank<items<Out, Cells>>();
      COHORT_UNROLL
      for (int k = 0; k < Cells; ++k) {
        const auto [greatest, factor] = found[i][k];
        results[k] = convert<Out>(
            starts[i] < 0 ? T{0} : factor * target::decay(convert<T>(reader.value(rows[i][k])) - greatest));
      }
      write_cells(out, own.rows[i] * columns + own.seat.column, results, own.seat.cells);
    }
  }
};

}  // namespace cohort::detail
