// broadcast: one thread's payload, in every thread.
#pragma once

#include <cohort/coop/detail/arguments.hpp>
#include <cohort/coop/scratch.hpp>
#include <cohort/core/config.hpp>
#include <cohort/core/items.hpp>
#include <cohort/core/options.hpp>
#include <cohort/group/lanes.hpp>

namespace cohort {
namespace detail {

struct broadcast_function {
  template <any_group Given, class Payload, class Rank, class... Options>
  COHORT_DEVICE auto operator()(Given /*group*/, const Payload& x, Rank rank, Options... options) const {
    accepts<kind::scratch>::check<Options...>();
    static_assert(integer<Rank>, "cohort: broadcast takes an integer rank after the payload");
    const auto from = integer_or_zero(rank);
    using Group = within_block<Given>;
    const Group group;
    target::expect(is_below(from, group.size()), "broadcast is given a rank outside its group");

    auto value = as_payload<value_of<Payload>, Payload>(as_items<value_of<Payload>>(x));
    if constexpr (fits_in_warp<Group>) {
      value = lanes_of(group).broadcast(value, static_cast<int>(from));
    } else {
      constexpr scratch_size size = need<Group, Payload>(1);
      unsigned char* memory = acquire_scratch<size.bytes, size.align, ends_with_barrier>(group, options...);
      if (group.rank() == static_cast<int>(from)) target::write_wide(memory, value);
      group.sync();
      value = target::read_wide<decltype(value)>(memory);
      group.sync();
    }
    return value;
  }

  template <class Group, class Payload, class...>
  COHORT_ANYWHERE static constexpr scratch_size need(size_t /*blocks*/) {
    return fits_in_warp<Group> ? scratch_size{} : scratch_size{sizeof(Payload), target::access_width(sizeof(Payload))};
  }
};

}  // namespace detail

/// broadcast(group, x, rank, options...) gives every thread the x of that rank, which all name alike.
COHORT_OBJECT detail::broadcast_function broadcast{};

}  // namespace cohort
