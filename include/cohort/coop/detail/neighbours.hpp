// Finds the item before or after each item, for shift, adjacent_difference and the flags.
#pragma once

#include <cohort/coop/detail/arguments.hpp>
#include <cohort/coop/scratch.hpp>
#include <cohort/core/config.hpp>
#include <cohort/core/items.hpp>
#include <cohort/core/limit.hpp>
#include <cohort/core/optional.hpp>
#include <cohort/core/options.hpp>
#include <cohort/group/lanes.hpp>

namespace cohort::detail {

struct with_neighbours {
  template <class Group, class Payload, class...>
  COHORT_ANYWHERE static constexpr scratch_size need(size_t /*blocks*/) {
    using T = value_of<Payload>;
    return fits_in_warp<Group> ? scratch_size{} : scratch_size{max_size<Group> * sizeof(T), alignof(T)};
  }

 protected:
  // Each item's predecessor, or its successor. Items past `valid` have none, nor has the one at the end without
  // co::edge.
  template <bool Successors, class Group, class T, int N, class... Options>
  COHORT_DEVICE static items<optional<T>, N> neighbours(Group group, const items<T, N>& x, const Options&... options) {
    constexpr int outer = Successors ? N - 1 : 0;
    const T incoming = pass_along<Successors>(group, x[N - 1 - outer], options...);
    const auto own = valid_items(group.size() * N, options...).from(group.rank() * N);
    items<optional<T>, N> result;
    COHORT_UNROLL
    for (int i = 0; i < N; ++i) {
      const T inside = i == outer ? incoming : x[Successors ? i + 1 : i - 1];
      const bool at_end = Successors ? (!own.whole || i == outer) && i + 1 == own.count : i == 0 && group.rank() == 0;
      if constexpr (has_option<kind::edge, Options...>) {
        result[i] = optional<T>{at_end ? convert<T>(get_option<kind::edge>(options...).value) : inside, own.has(i)};
      } else {
        result[i] = optional<T>{inside, own.has(i) && !at_end};
      }
    }
    return result;
  }

 private:
  // The value of the rank before the caller's, or after it. Unspecified where there is none.
  template <bool FromAbove, class Group, class T, class... Options>
  COHORT_DEVICE static T pass_along(Group group, const T& value, const Options&... options) {
    if constexpr (max_size<Group> == 1) {
      return value;
    } else if constexpr (fits_in_warp<Group>) {
      constexpr auto route = FromAbove ? target::route::from_above : target::route::from_below;
      return *lanes_of(group).template fetch<route>(value, 1, limit<true>{group.size()});
    } else {
      constexpr scratch_size size = need<Group, items<T, 1>>(1);
      T* posts = reinterpret_cast<T*>(acquire_scratch<size.bytes, size.align, ends_with_barrier>(group, options...));
      posts[group.rank()] = value;
      group.sync();
      const T incoming = posts[FromAbove ? min_of(group.rank() + 1, group.size() - 1) : max_of(group.rank() - 1, 0)];
      group.sync();
      return incoming;
    }
  }
};

}  // namespace cohort::detail
