// partition_point: a binary search by one thread, or a 32-way search by a warp.
#pragma once

#include <cohort/core/config.hpp>
#include <cohort/core/math.hpp>
#include <cohort/group/shape.hpp>
#include <cohort/target/warp.hpp>

namespace cohort {
namespace detail {

struct partition_point_function {
  template <any_group Group, integer Low, integer High, class IsBefore>
  COHORT_DEVICE auto operator()(Group /*group*/, Low low, High high, IsBefore is_before) const {
    using Index = decltype(low + high);
    if constexpr (divides_by<Group, target::warp_size>) {
      const auto asks = [&](index i) -> bool { return is_before(static_cast<Index>(i)); };
      return static_cast<Index>(by_warp(static_cast<index>(low), static_cast<index>(high), asks));
    } else {
      return by_thread(static_cast<Index>(low), static_cast<Index>(high), is_before);
    }
  }

 private:
  template <class Index, class IsBefore>
  COHORT_DEVICE static Index by_thread(Index low, Index high, IsBefore is_before) {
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

  // In a larger group each warp searches for itself, which needs no barrier.
  template <class IsBefore>
  COHORT_DEVICE static index by_warp(index low, index high, IsBefore is_before) {
    while (low < high) {
      const auto stride = static_cast<index>(divide_up(static_cast<size_t>(high - low), size_t{target::warp_size}));
      const index probe = low + (target::lane() + 1) * stride - 1;
      low += stride *
             target::count_bits(target::ballot(target::all_lanes, is_before(min_of(probe, high - 1)) && probe < high));
      high = min_of(high, low + stride - 1);
    }
    return low;
  }
};

}  // namespace detail

/// partition_point(group, low, high, is_before) gives the first i in [low, high) for which is_before(i) is false, or
/// else `high`. All threads ask the same question. It ends, within that range, even if the answers are out of order.
COHORT_OBJECT detail::partition_point_function partition_point{};

}  // namespace cohort
