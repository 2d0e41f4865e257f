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

  template <int Cells, int N, bool IsFull>
  COHORT_DEVICE void operator()(const spread_rows<Cells, N, IsFull>& own) const {
    const cell_reader<Values, Cells> reader{values, own.columns()};
    const auto rows = own.of_segments(reader, own.column(), own.seat.cells);
    const auto result = [&](const auto& cell) {
      return convert<output_at<Output, value_at<Values>>>(reader.value(cell));
    };
    COHORT_UNROLL
    for (int i = 0; i < N; ++i) {
      if (own.has(i)) own.write(out, i, transform(rows[i], result));
    }
  }
};

template <class F>
struct visit_task : plain_task {
  using planned_input = index;
  using planned_accumulator = index;

  F function;
  index limit;

  template <int N, bool IsFull>
  COHORT_DEVICE void operator()(const spread_rows<1, N, IsFull>& own) {
    COHORT_UNROLL
    for (int i = 0; i < N; ++i) {
      if (own.has(i) && own.rows[i] < limit) function(index{own.rows[i]}, index{own.segments[i]});
    }
  }
};

template <class Output>
struct number_task : plain_task {
  using planned_input = output_at<Output, index>;
  using planned_accumulator = planned_input;

  Output out;

  template <int N, bool IsFull>
  COHORT_DEVICE void operator()(const spread_rows<1, N, IsFull>& own) const {
    COHORT_UNROLL
    for (int i = 0; i < N; ++i) {
      if (own.has(i)) out[own.rows[i]] = static_cast<planned_input>(own.segments[i]);
    }
  }
};

}  // namespace cohort::detail
