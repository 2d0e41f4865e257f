// The last step of group_by: where each group begins among the sorted ids.
#pragma once

#include <cohort/coop/partition_point.hpp>
#include <cohort/core/config.hpp>
#include <cohort/kernel/group_by/call.hpp>

namespace cohort::detail {

inline constexpr int group_offset_threads = 256;

// A thread searches for one group, within its bucket of the last pass. After an only pass, buckets are groups.
template <class Offsets, class Origin>
__global__ void __launch_bounds__(group_offset_threads)
    group_offsets_kernel(digit_pass<Origin> last, const unsigned* sorted, index groups, Offsets offsets) {
  target::assume_flat_block();
  const index id = index{target::block_index()} * group_offset_threads + block<group_offset_threads>::rank();
  target::wait_for_previous_kernel();
  if (id > groups) return;
  const auto bucket = static_cast<int>(id >> last.shift);
  Origin first = last.start(bucket, 0);
  if (id > index{bucket} << last.shift)
    first = partition_point(thread{}, first, last.start(bucket + 1, 0), [&](Origin i) { return sorted[i] < id; });
  offsets[id] = static_cast<output_at<Offsets, index>>(first);
}

template <class Offsets, class Origin>
struct group_offsets_entry {
  static constexpr auto kernel() { return &group_offsets_kernel<Offsets, Origin>; }
};

}  // namespace cohort::detail
