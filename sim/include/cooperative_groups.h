// Stands in for CUDA's header: groups of threads, and their partitions.
#pragma once

#include <cohort/sim/cuda.hpp>
#include <cohort/sim/groups/lanes.hpp>
#include <cohort/sim/groups/launch_groups.hpp>
#include <cohort/sim/groups/partitions.hpp>
#include <cohort/sim/groups/thread_group.hpp>
#include <cohort/sim/groups/tiles.hpp>
#include <type_traits>
#include <utility>

namespace cooperative_groups {

template <class Group>
void sync(const Group& group, details::call_site site = details::call_site::here()) {
  if constexpr (std::is_base_of_v<thread_group, Group>) {
    group.sync(site);
  } else {
    group.sync();
  }
}

template <class Group>
auto thread_rank(const Group& group) -> decltype(group.thread_rank()) {
  return group.thread_rank();
}

template <class Group>
auto group_size(const Group& group) -> decltype(group.num_threads()) {
  return group.num_threads();
}

/// CUDA may choose any thread. This takes the first.
template <class Group, class Function, class... Arguments>
void invoke_one(const Group& group, Function&& function, Arguments&&... arguments) {
  if (group.thread_rank() == 0) std::forward<Function>(function)(std::forward<Arguments>(arguments)...);
}

template <class Group, class Function, class... Arguments>
auto invoke_one_broadcast(const Group& group, Function&& function, Arguments&&... arguments) {
  std::remove_cvref_t<std::invoke_result_t<Function, Arguments...>> result{};
  if (group.thread_rank() == 0) result = std::forward<Function>(function)(std::forward<Arguments>(arguments)...);
  return group.shfl(result, 0);
}

}  // namespace cooperative_groups
