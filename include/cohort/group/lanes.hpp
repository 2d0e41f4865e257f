// The lowest level: a run of lanes within one warp, which talk by shuffles.
#pragma once

#include <cohort/core/config.hpp>
#include <cohort/core/limit.hpp>
#include <cohort/core/math.hpp>
#include <cohort/core/optional.hpp>
#include <cohort/group/shape.hpp>
#include <cohort/target/barriers.hpp>
#include <cohort/target/thread.hpp>
#include <cohort/target/warp.hpp>

namespace cohort::detail {

// At most Width lanes. Regular says that there are exactly Width, a power of two, starting at a multiple of it.
template <int Width, bool Regular>
struct lanes {
  unsigned mask;  // the lanes that make each call together: these, and perhaps their neighbours
  int own_rank;
  int own_size;

  COHORT_DEVICE int rank() const { return own_rank; }
  COHORT_DEVICE int size() const { return Regular ? Width : own_size; }
  COHORT_DEVICE void sync() const {
    if constexpr (Width > 1) target::sync_lanes(mask);
  }

  // The value from `distance` ranks below or above, if both ranks are among the first `ranks`.
  template <target::route Route, class T, bool Whole>
  COHORT_DEVICE optional<T> fetch(const T& value, int distance, limit<Whole> ranks) const {
    const bool exists = Route == target::route::from_above ? distance < ranks.count - own_rank
                                                           : distance <= own_rank && ranks.has(own_rank);
    return optional<T>{target::shuffle<Route>(mask, value, distance, exists), exists};
  }

  template <class T>
  COHORT_DEVICE T broadcast(const T& value, int from_rank) const {
    if constexpr (Width == 1) {
      return value;
    } else {
      const int first_lane = Width == target::warp_size ? 0 : target::lane() - own_rank;
      return target::shuffle<target::route::from_lane>(mask, value, first_lane + from_rank);
    }
  }
};

template <int Width, bool Regular>
struct shape_of<lanes<Width, Regular>> {
  static constexpr group_shape value{.min_size = Regular ? Width : 1, .max_size = Width};
};

COHORT_DEVICE unsigned first_lanes(int count) { return target::all_lanes >> (target::warp_size - count); }

// A group of fixed size has only equal runs before it in its warp, so a power of two is aligned to itself.
template <class Group>
inline constexpr bool is_regular = has_fixed_size<Group> && is_power_of_two(max_size<Group>);

template <class Group>
  requires fits_in_warp<Group>
COHORT_DEVICE auto lanes_of(Group group) {
  const int first_lane = max_size<Group> == target::warp_size ? 0 : target::lane() - group.rank();
  return lanes<max_size<Group>, is_regular<Group>>{first_lanes(group.size()) << first_lane, group.rank(), group.size()};
}

template <int Width, bool Regular>
COHORT_DEVICE auto lanes_of(lanes<Width, Regular> group) {
  return group;
}

// The caller's run of Width ranks in a group of several warps. Its whole warp makes each call together.
template <int Width, class Group>
COHORT_DEVICE auto lanes_around(Group group) {
  constexpr int warp_size = target::warp_size;
  constexpr bool full_warps = divides_by<Group, warp_size>;
  constexpr bool regular = divides_by<Group, Width>;
  const int rank = group.rank();
  const int in_warp = full_warps ? warp_size : min_of(warp_size, group.size() - rank / warp_size * warp_size);
  return lanes<Width, regular>{first_lanes(in_warp), rank % Width, min_of(Width, group.size() - rank / Width * Width)};
}

// The ranks of a group within a block that lie in the caller's warp.
template <class Group>
COHORT_DEVICE auto own_warp(Group group) {
  if constexpr (fits_in_warp<Group>) {
    return lanes_of(group);
  } else {
    return lanes_around<target::warp_size>(group);
  }
}

}  // namespace cohort::detail
