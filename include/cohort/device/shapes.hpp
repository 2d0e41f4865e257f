// The values of a reduction or a scan as batches of rows and columns.
#pragma once

#include <string_view>

#include <cohort/device/arrays.hpp>
#include <cohort/kernel/rows/layout.hpp>

namespace cohort::detail {

namespace kind {
COHORT_OPTION_KIND(batches);
}  // namespace kind

// For libcohort: the values are matrices of so many rows, one after another. Each is taken by itself, with the same
// segments, and positions count within it.
struct batches : option<kind::batches> {
  index rows = 0;  // 0 if the call has no batches
};

template <class... Options>
index batch_rows_in(const Options&... options) {
  if constexpr (has_option<kind::batches, Options...>) {
    return get_option<kind::batches>(options...).rows;
  } else {
    return 0;
  }
}

template <class Iterator, class... Options>
row_shape shape_in(std::string_view where, const view<Iterator>& values, const Options&... options) {
  const index columns = count_of(columns_in(options...));
  const index rows = rows_of(where, values, columns);
  const index each = batch_rows_in(options...);
  if (each == 0) return {1, rows, columns};
  if (rows % each != 0) fail(where, "batch_rows is ", each, ", which does not divide ", rows, " values or rows");
  return {rows / each, each, columns};
}

// `reason` goes on from "but".
template <class Iterator, class... Reason>
void require_results(std::string_view where, const view<Iterator>& out, const row_shape& shape,
                     const Reason&... reason) {
  if (shape.batches == 1) return require_rows(where, out, shape.rows, shape.columns, reason...);
  const index size = size_of(out, where, "the size of out");
  const index lines = shape.lines();
  if (lines == 0 ? size != 0 : size % lines != 0 || size / lines != shape.rows) {
    fail(where, "out has ", size, " items, but ", reason..., " in each of ", shape.batches, " batches of ",
         shape.columns, " columns");
  }
}

}  // namespace cohort::detail
