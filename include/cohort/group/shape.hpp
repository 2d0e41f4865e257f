// What the algorithms know about a group at compile time.
#pragma once

#include <cohort/core/config.hpp>
#include <cohort/core/traits.hpp>
#include <cohort/target/thread.hpp>

namespace cohort::detail {

struct group_shape {
  int min_size = 0;
  int max_size = 0;  // 0 for a type that is no group
  int siblings = 1;  // how many such groups a block may hold
  bool spans_blocks = false;
  int size_step = min_size == max_size ? max_size : 1;  // the size is a multiple of this
};

// Each group specialises this, with `value` and with `sibling(group)`: its place among the block's such groups.
template <class Group>
struct shape_of {
  static constexpr group_shape value{};
};

template <class Group>
inline constexpr int min_size = shape_of<Group>::value.min_size;
template <class Group>
inline constexpr int max_size = shape_of<Group>::value.max_size;
template <class Group>
inline constexpr int siblings = shape_of<Group>::value.siblings;
template <class Group>
inline constexpr bool spans_blocks = shape_of<Group>::value.spans_blocks;

template <class Group>
concept any_group = max_size<Group> > 0;

template <class Group>
inline constexpr bool has_fixed_size = min_size<Group> == max_size<Group>;

template <class Group, int Divisor>
inline constexpr bool divides_by = shape_of<Group>::value.size_step % Divisor == 0;

template <class Group>
inline constexpr bool fits_in_warp = max_size<Group> <= target::warp_size;

}  // namespace cohort::detail
