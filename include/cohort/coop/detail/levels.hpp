// Gives reduce and scan the top level of their group, with its scratch.
#pragma once

#include <cohort/coop/scratch.hpp>
#include <cohort/core/config.hpp>
#include <cohort/group/grid_level.hpp>
#include <cohort/group/lanes.hpp>
#include <cohort/group/level.hpp>

namespace cohort::detail {

// ByWarps makes each warp a member, which pays where one instruction reduces it. That never takes more scratch.
template <class Group, class T, bool ByWarps>
using level_in_block = block_level<Group, T, ByWarps ? target::warp_size : narrowest_member<Group, T>>;

template <class Group, class T, bool ByWarps = false>
using level_type = choose<is_same<Group, grid>, grid_level<T, level_in_block<block<>, T, ByWarps>>,
                          choose<is_same<Group, cluster>, cluster_level<T, level_in_block<block<>, T, ByWarps>>,
                                 level_in_block<choose<spans_blocks<Group>, block<>, Group>, T, ByWarps>>>;

template <class Group, class T>
COHORT_ANYWHERE constexpr scratch_size level_scratch(size_t blocks = 1) {
  if constexpr (fits_in_warp<Group>) {
    return {};
  } else if constexpr (is_same<Group, grid>) {
    return {level_type<Group, T>::global_bytes(blocks), alignof(unsigned)};
  } else {
    return {level_type<Group, T>::bytes, level_type<Group, T>::align};
  }
}

// The top level of a group within a block, in memory of level_scratch's size.
template <class T, class Group>
COHORT_DEVICE auto level_in(Group group, [[maybe_unused]] unsigned char* memory) {
  if constexpr (fits_in_warp<Group>) {
    return lanes_of(group);
  } else {
    return level_type<Group, T>{memory};
  }
}

template <class T, bool ByWarps = false, class Group, class... Options>
COHORT_DEVICE auto enter_level(Group group, const Options&... options) {
  using Level = level_type<Group, T, ByWarps>;
  if constexpr (fits_in_warp<Group>) {
    return lanes_of(group);
  } else if constexpr (is_same<Group, grid>) {
    static_assert(has_option<kind::scratch, Options...>, "cohort: a grid needs co::scratch in global memory");
    void* global = nullptr;
    if constexpr (has_option<kind::scratch, Options...>) {
      global = checked_scratch(get_option<kind::scratch>(options...), level_scratch<grid, T>(target::grid_blocks()));
    }
    return Level{automatic_scratch<Level::bytes, Level::align, Level>(group), global};
  } else {
    using Sized = choose<has_option<kind::scratch, Options...>, level_type<Group, T>, Level>;
    return Level{acquire_scratch<Sized::bytes, Sized::align, Level>(group, options...)};
  }
}

template <class... Options, class Group>
COHORT_DEVICE void leave_level(Group group) {
  if constexpr (!fits_in_warp<Group>) release_scratch<Options...>(group);
}

}  // namespace cohort::detail
