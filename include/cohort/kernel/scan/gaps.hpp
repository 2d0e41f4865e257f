// Clears the rows of an output that lie in no segment. It leaves at once if there are none.
#pragma once

#include <cohort/core/bytes.hpp>
#include <cohort/core/config.hpp>
#include <cohort/kernel/rows/layout.hpp>
#include <cohort/kernel/segments/forms.hpp>
#include <cohort/target/thread.hpp>

namespace cohort::detail {

inline constexpr int gap_threads = 256;

// Where the gaps may lie anywhere, all rows are cleared if there are any.
template <class Output, class Segments>
__global__ void __launch_bounds__(gap_threads)
    clear_gaps_kernel(Output out, Segments segments, row_shape shape, bool lie_anywhere) {
  item_range kept{};
  if (segments.count > 0) {
    const auto& list = segments.end_to_end();
    kept = {list[0], max_of(list[0], list[list.count])};
    if (lie_anywhere) kept = {0, kept.end - kept.begin < shape.rows ? 0 : shape.rows};
  }
  const index skipped = (kept.end - kept.begin) * shape.columns;
  const index each = shape.rows * shape.columns - skipped;
  const index threads = index{target::block_count()} * gap_threads;
  for (index i = index{target::block_index()} * gap_threads + target::thread_in_block(); i < shape.batches * each;
       i += threads) {
    const index batch = i < each ? 0 : i / each;
    out[i + (batch + (i - batch * each < kept.begin * shape.columns ? 0 : 1)) * skipped] = blank<value_at<Output>>();
  }
}

template <class Output, class Segments>
struct clear_gaps_entry {
  static constexpr auto kernel() { return &clear_gaps_kernel<Output, Segments>; }
};

}  // namespace cohort::detail
