// The functors, and the steps of reductions and scans.
//
// Within a warp, operands meet in the order that they have on a GPU, so floats round alike. That order puts a thread's
// own value on the left, so an operator must commute.
#pragma once

#include <cohort/sim/groups/tiles.hpp>
#include <type_traits>

namespace cooperative_groups {

// clang-format off
template <class T> struct plus { T operator()(T a, T b) const { return static_cast<T>(a + b); } };
template <class T> struct bit_and { T operator()(T a, T b) const { return static_cast<T>(a & b); } };
template <class T> struct bit_or { T operator()(T a, T b) const { return static_cast<T>(a | b); } };
template <class T> struct bit_xor { T operator()(T a, T b) const { return static_cast<T>(a ^ b); } };

/// These give the lesser and the greater value, not a comparison.
template <class T> struct less { T operator()(T a, T b) const { return b < a ? b : a; } };
template <class T> struct greater { T operator()(T a, T b) const { return a < b ? b : a; } };
// clang-format on

namespace details {

template <class Group, class T, class Op>
constexpr bool check_fold() {
  constexpr bool is_partition = std::is_base_of_v<partition, Group>;
  static_assert(is_partition, "cohort: reduce and the scans take a tile or a coalesced group");
  static_assert(std::is_same_v<std::remove_cvref_t<std::invoke_result_t<Op&, T&, T&>>, T>,
                "cohort: the operator must return the type of the value");
  return is_partition;
}

template <class Group, class T, class Op>
T scan_lanes(const Group& group, T value, Op& op) {
  for (unsigned distance = 1; distance < group.size(); distance *= 2) {
    T earlier = group.shfl_up(value, distance);
    if (group.thread_rank() >= distance) value = op(value, earlier);
  }
  return value;
}

template <class T, class Op>
T butterfly(unsigned lanes, T value, Op& op) {
  for (int bit = std::popcount(lanes) / 2; bit > 0; bit /= 2) {
    T other = __shfl_xor_sync(lanes, value, bit);
    value = op(value, other);
  }
  return value;
}

/// The total of a wide tile's first warps, of which there is at least one.
template <class T, unsigned Size, class Op>
T total_of_first(warp_values<T, Size> totals, unsigned warps, Op& op) {
  for (unsigned warp = 1; warp < warps; ++warp) totals.of[0] = op(totals.of[warp], totals.of[0]);
  return totals.of[0];
}

}  // namespace details
}  // namespace cooperative_groups
