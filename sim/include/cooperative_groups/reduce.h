// Stands in for CUDA's header: reductions over a tile or a coalesced group.
#pragma once

#include <cooperative_groups.h>

#include <cohort/sim/groups/folds.hpp>
#include <type_traits>

namespace cooperative_groups {
namespace details {

template <class Group, class T, class Op>
T reduce_lanes(const Group& group, T value, Op& op) {
  const unsigned lanes = data_of(group).members;
  // One instruction does these on a GPU, and it leaves out lanes that have exited.
  if constexpr (std::is_same_v<T, int> || std::is_same_v<T, unsigned>) {
    [[maybe_unused]] const auto bits = static_cast<unsigned>(value);
    if constexpr (std::is_same_v<Op, plus<T>>) return __reduce_add_sync(lanes, value);
    if constexpr (std::is_same_v<Op, less<T>>) return __reduce_min_sync(lanes, value);
    if constexpr (std::is_same_v<Op, greater<T>>) return __reduce_max_sync(lanes, value);
    if constexpr (std::is_same_v<Op, bit_and<T>>) return static_cast<T>(__reduce_and_sync(lanes, bits));
    if constexpr (std::is_same_v<Op, bit_or<T>>) return static_cast<T>(__reduce_or_sync(lanes, bits));
    if constexpr (std::is_same_v<Op, bit_xor<T>>) return static_cast<T>(__reduce_xor_sync(lanes, bits));
  }
  if (tile_size<Group> != 0 || group.size() == 32) return butterfly(lanes, value, op);
  return group.shfl(scan_lanes(group, value, op), static_cast<int>(group.size() - 1));
}

}  // namespace details

/// Every thread gets the total.
template <class Group, class T, class Op>
T reduce(const Group& group, T value, Op op) {
  constexpr unsigned size = details::tile_size<Group>;
  if constexpr (!details::check_fold<Group, T, Op>()) {
    return value;
  } else if constexpr (size > 32) {
    const T of_warp = details::reduce_lanes(thread_block_tile<32>{0, 1}, value, op);
    return details::total_of_first(details::values_of_lane<size>(of_warp, 0), size / 32, op);
  } else {
    return details::reduce_lanes(group, value, op);
  }
}

/// Other threads may read the total after a barrier.
template <class Group, class T, class Op>
void reduce_store_async(const Group& group, T* total, std::type_identity_t<T> value, Op op) {
  const T found = cooperative_groups::reduce(group, value, op);
  if (group.thread_rank() == 0) *total = found;
}

}  // namespace cooperative_groups
