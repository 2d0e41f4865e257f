// Stands in for CUDA's header: scans over a tile or a coalesced group.
#pragma once

#include <cooperative_groups.h>

#include <cohort/sim/groups/folds.hpp>

namespace cooperative_groups {
namespace details {

template <bool Inclusive, class Group, class T, class Op>
T scan(const Group& group, T value, Op& op) {
  constexpr unsigned size = tile_size<Group>;
  if constexpr (!check_fold<Group, T, Op>()) {
    return value;
  } else if constexpr (size > 32) {
    const thread_block_tile<32> warp{0, 1};
    const T running = scan_lanes(warp, value, op);
    T within = Inclusive ? running : warp.shfl_up(running, 1);
    const auto totals = values_of_lane<size>(running, 31);
    const unsigned rank = group.thread_rank();
    if (rank < 32) return Inclusive || rank > 0 ? within : T{};
    T before = total_of_first(totals, rank / 32, op);
    return Inclusive || rank % 32 > 0 ? op(within, before) : before;
  } else if constexpr (Inclusive) {
    return scan_lanes(group, value, op);
  } else {
    const T before = group.shfl_up(scan_lanes(group, value, op), 1);
    return group.thread_rank() > 0 ? before : T{};
  }
}

}  // namespace details

template <class Group, class T, class Op = plus<T>>
T inclusive_scan(const Group& group, T value, Op op = {}) {
  return details::scan<true>(group, value, op);
}

/// The first thread gets `T{}`, whatever the operator.
template <class Group, class T, class Op = plus<T>>
T exclusive_scan(const Group& group, T value, Op op = {}) {
  return details::scan<false>(group, value, op);
}

}  // namespace cooperative_groups
