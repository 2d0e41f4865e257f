// Stands in for CUDA's header: a group's copy. Each thread copies its share at once, and the waits are barriers.
#pragma once

#include <cooperative_groups.h>

#include <cstddef>

namespace cooperative_groups {

/// `bytes` counts bytes, whatever T is.
template <class Group, class T, class Size>
void memcpy_async(const Group& group, T* to, const T* from, const Size& bytes) {
  const auto total = static_cast<std::size_t>(bytes);
  const std::size_t share = (total + group.size() - 1) / group.size(), first = share * group.thread_rank();
  if (first >= total) return;
  __builtin_memcpy(reinterpret_cast<char*>(to) + first, reinterpret_cast<const char*>(from) + first,
                   total - first < share ? total - first : share);
}

/// The counts are of items, and the smaller one is copied.
template <class Group, class T, class ToCount, class FromCount>
void memcpy_async(const Group& group, T* to, const ToCount& to_count, const T* from, const FromCount& from_count) {
  const auto room = static_cast<std::size_t>(to_count), offered = static_cast<std::size_t>(from_count);
  cooperative_groups::memcpy_async(group, to, from, (room < offered ? room : offered) * sizeof(T));
}

template <class Group>
void wait(const Group& group, details::call_site site = details::call_site::here()) {
  cooperative_groups::sync(group, site);
}

template <unsigned Pending, class Group>
void wait_prior(const Group& group, details::call_site site = details::call_site::here()) {
  cooperative_groups::sync(group, site);
}

}  // namespace cooperative_groups
