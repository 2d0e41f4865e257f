// shift: the group's sequence, moved by one place.
#pragma once

#include <cohort/coop/detail/arguments.hpp>
#include <cohort/coop/detail/neighbours.hpp>
#include <cohort/core/config.hpp>
#include <cohort/core/items.hpp>
#include <cohort/core/options.hpp>

namespace cohort {
namespace detail {

struct shift_function : with_neighbours {
  template <any_group Group, class Payload, class Edge, class... Options>
  COHORT_DEVICE auto operator()(Group /*group*/, const Payload& x, const Edge& outside, Options... options) const {
    accepts<kind::valid, kind::reverse, kind::scratch>::check<Options...>();
    auto values = blocked_items(x);
    constexpr bool has_edge = !any_option<Edge> || has_option<kind::edge, Edge>;
    static_assert(has_edge, "cohort: the edge is missing; it comes before the options");
    if constexpr (has_edge) {
      const auto beside =
          neighbours<has_option<kind::reverse, Options...>>(within_block<Group>{}, values, edge{outside}, options...);
      COHORT_UNROLL
      for (int i = 0; i < values.size(); ++i) values[i] = beside[i].value_or(values[i]);
    }
    return as_payload<value_of<Payload>, Payload>(values);
  }
};

}  // namespace detail

/// shift(group, x, edge, options...) gives each item's predecessor, and `edge` for the first. With co::reverse it gives
/// each item's successor, and `edge` for the last.
COHORT_OBJECT detail::shift_function shift{};

}  // namespace cohort
