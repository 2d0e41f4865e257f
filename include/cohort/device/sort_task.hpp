// What the two methods of sorting take. Each is an overload of start_sort(launcher, task, order, options...), whose
// arguments have been checked.
#pragma once

#include <cstddef>

#include <cohort/device/arrays.hpp>
#include <cohort/kernel/sort/route.hpp>

namespace cohort::detail {

// What host code knows of a route. These are values, since the C library's stand-ins hide its types.
struct route_format {
  std::size_t item_bytes = 0;  // 0 for no_route
  void* home = nullptr;        // the output, if it is plain memory of the route's items
  bool is_in_place = false;    // whether the output may lie beneath the input
  bool plans_in_place = true;  // whether the workspace must allow for that. The C library sizes it without addresses.

  [[nodiscard]] bool needs_own_home() const { return item_bytes > 0 && home == nullptr; }
};

template <class Arrays>
struct sort_task {
  Arrays arrays;
  route_format keys, values;

  [[nodiscard]] bool is_in_place() const { return keys.is_in_place || values.is_in_place; }

  // Whether items that have reached place::home in their order need no further step.
  [[nodiscard]] bool home_is_output() const { return !keys.needs_own_home() && !values.needs_own_home(); }

  // Gives the routes their places. A method that never uses the spare can do without.
  void take_places(auto& launcher, bool with_spare = true) {
    const auto take = [&](auto& way, const route_format& format) {
      way.home = format.home;
      if (format.item_bytes > 0 && with_spare) launcher.take(way.spare, arrays.items, format.item_bytes);
      if (format.needs_own_home()) launcher.take(way.home, arrays.items, format.item_bytes);
    };
    take(arrays.keys, keys);
    take(arrays.values, values);
  }
};

// The order of the method that merges. before(a, b) says whether a comes strictly before b.
template <class Before>
struct by_comparison {
  Before before;
};

}  // namespace cohort::detail
