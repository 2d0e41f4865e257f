// The tasks of expand, for_each_item and segment_ids (see spread.hpp).
#pragma once

#include <cohort/core/config.hpp>
#include <cohort/kernel/expand/spread.hpp>
#include <cohort/kernel/gather/cells.hpp>

namespace cohort::detail {

template <class Values, class Output>
struct expand_task : plain_task {
  using planned_input = planned_raw<Values>;
  using planned_accumulator = output_at<Output, planned_input>;

  Values values;
  Output out;

  template <int Cells, int N>
  COHORT_DEVICE void operator()(const spread_rows<Cells, N>& own) const {
    const cell_reader<Values, Cells> reader{values, own.layout.shape.columns};
    const auto rows = reader.read(own.segment_starts(), own.seat.column, own.seat.cells);
    const auto result = [&](const auto& cell) {
      return convert<output_at<Output, value_at<Values>>>(reader.value(cell));
    };
    COHORT_UNROLL
    for (int i = 0; i < N; ++i) {
      if (own.rows[i] >= 0)
        write_cells(out, own.rows[i] * own.layout.shape.columns + own.seat.column, transform(rows[i], result),
                    own.seat.cells);
    }
  }
};

template <class F>
struct visit_task : plain_task {
  using planned_input = index;
  using planned_accumulator = index;

  F function;
  index limit;

  template <int N>
  COHORT_DEVICE void operator()(const spread_rows<1, N>& own) {
    COHORT_UNROLL
    for (int i = 0; i < N; ++i) {
      if (own.rows[i] >= 0 && own.rows[i] < limit) function(index{own.rows[i]}, index{own.segments[i]});
    }
  }
};

template <class Output>
struct number_task : plain_task {
  using planned_input = output_at<Output, index>;
  using planned_accumulator = planned_input;

  Output out;

  template <int N>
  COHORT_DEVICE void operator()(const spread_rows<1, N>& own) const {
    COHORT_UNROLL
    for (int i = 0; i < N; ++i) {
      if (own.rows[i] >= 0) out[own.rows[i]] = static_cast<planned_input>(own.segments[i]);
    }
  }
};

}  // namespace cohort::detail
