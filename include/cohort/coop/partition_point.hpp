// partition_point: a binary search by one thread, or a 32-way search by a warp.
#pragma once

#include <cohort/core/config.hpp>
#include <cohort/core/math.hpp>
#include <cohort/core/operators.hpp>
#include <cohort/group/shape.hpp>
#include <cohort/target/warp.hpp>

namespace cohort {
namespace detail {

struct partition_point_function {
  template <any_group Group, integer Low, integer High, class IsBefore>
  COHORT_DEVICE auto operator()(Group /*group*/, Low low, High high, IsBefore is_before) const {
    using Index = decltype(low + high);
    if constexpr (divides_by<Group, target::warp_size>) {
      return by_warp(static_cast<Index>(low), static_cast<Index>(high), is_before);
    } else {
      return by_thread(static_cast<Index>(low), static_cast<Index>(high), is_before);
    }
  }

 private:
  template <class Index, class IsBefore>
  COHORT_DEVICE static Index by_thread(Index low, Index high, IsBefore is_before) {
    while (low < high) {
      const auto half = (static_cast<wrapping<Index>>(high) - static_cast<wrapping<Index>>(low)) >> 1;
      const Index middle = low + static_cast<Index>(half);
      if (is_before(middle)) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    return low;
  }

  // In a larger group each warp searches for itself, which needs no barrier.
  template <class Index, class IsBefore>
  COHORT_DEVICE static Index by_warp(Index low, Index high, IsBefore is_before) {
    auto first = static_cast<size_t>(low);
    size_t left = low < high ? static_cast<size_t>(high) - first : 0;
    while (left > 0) {
      const size_t stride = (left - 1) / target::warp_size + 1;
      const size_t probe = (target::lane() + 1) * stride - 1;
      const bool passes = is_before(static_cast<Index>(first + min_of(probe, left - 1))) && probe < left;
      const size_t passed = stride * target::count_bits(target::ballot(target::all_lanes, passes));
      first += passed;
      left = min_of(left - passed, stride - 1);
    }
    return static_cast<Index>(first);
  }
};

}  // namespace detail

/// partition_point(group, low, high, is_before) gives the first i in [low, high) for which is_before(i) is false, or
/// else `high`. All threads ask the same question. It ends, within that range, even if the answers are out of order.
COHORT_OBJECT detail::partition_point_function partition_point{};

}  // namespace cohort
