// Binary search by one thread, or 32-way search by a warp.
#pragma once

#include <cohort/core/config.hpp>
#include <cohort/core/math.hpp>
#include <cohort/group/warp.hpp>
#include <cohort/target/warp.hpp>

namespace cohort::detail {

// The first i in [low, high) for which is_before(i) is false, or `high`. It ends even if the answers are not in order.
template <class Index, class IsBefore>
COHORT_DEVICE Index search(thread /*group*/, Index low, Index high, IsBefore is_before) {
  while (low < high) {
    const Index middle = low + ((high - low) >> 1);
    if (is_before(middle)) {
      low = middle + 1;
    } else {
      high = middle;
    }
  }
  return low;
}

template <class IsBefore>
COHORT_DEVICE index search(warp group, index low, index high, IsBefore is_before) {
  while (low < high) {
    const auto stride = static_cast<index>(divide_up(static_cast<size_t>(high - low), size_t{target::warp_size}));
    const index probe = low + (group.rank() + 1) * stride - 1;
    low += stride *
           target::count_bits(target::ballot(target::all_lanes, is_before(min_of(probe, high - 1)) && probe < high));
    high = min_of(high, low + stride - 1);
  }
  return low;
}

}  // namespace cohort::detail
