// compact: the flagged items, in order, at the front of the tile.
#pragma once

#include <cohort/coop/detail/arguments.hpp>
#include <cohort/coop/detail/counts.hpp>
#include <cohort/coop/scratch.hpp>
#include <cohort/core/config.hpp>
#include <cohort/core/items.hpp>
#include <cohort/core/limit.hpp>
#include <cohort/core/options.hpp>
#include <cohort/group/shared_tile.hpp>

namespace cohort {

/// What compact returns: a payload whose first `count` items of the group's sequence are the flagged ones.
template <class Payload>
struct compacted {
  Payload values;
  int count;
};

namespace detail {

// Puts the thread's flagged items at the positions from `next` on in a tile, which all may then read.
template <class Group, class T, int N>
COHORT_DEVICE shared_tile<T, N> pack(Group group, const items<T, N>& x, const items<bool, N>& flags, unsigned next,
                                     unsigned char* memory) {
  const shared_tile<T, N> tile{memory};
  COHORT_UNROLL
  for (int i = 0; i < N; ++i) {
    if (flags[i]) tile[static_cast<int>(next++)] = x[i];
  }
  group.sync();
  return tile;
}

template <class Payload, class Flags>
COHORT_DEVICE auto flags_beside(const Flags& keep) {
  // Beside one value, a pointer is a flag: it keeps the value unless it is null.
  constexpr bool usable = flag_payload<Flags> || (is_pointer<Flags> && payload<Payload>::size == 1);
  if constexpr (any_option<Flags>) {
    static_assert(usable, "cohort: the flags are missing; they come before the options");
  } else if constexpr (address<Flags>) {
    static_assert(usable, "cohort: compact takes the thread's flags, not a pointer to them");
  } else {
    static_assert(usable,
                  "cohort: compact takes flags that convert to bool; for a predicate, pass co::transform(x, f)");
  }
  return items_beside<bool, Payload, usable>(keep);
}

struct compact_function {
  template <any_group Given, class Payload, class Flags, class... Options>
  COHORT_DEVICE auto operator()(Given /*group*/, const Payload& x, const Flags& keep, Options... options) const {
    accepts<kind::valid, kind::fill, kind::scratch>::check<Options...>();
    using Group = within_block<Given>;
    using T = value_of<Payload>;
    constexpr int n = payload<Payload>::size;
    constexpr scratch_size size = need<Group, Payload>(1);
    const Group group;
    unsigned char* memory = acquire_scratch<size.bytes, size.align, compact_function>(group, options...);

    auto flags = blocked_items(flags_beside<Payload>(keep));
    const auto own = valid_items(group.size() * n, options...).from(group.rank() * n);
    COHORT_UNROLL
    for (int i = 0; i < n; ++i) flags[i] = own.has(i) && flags[i];
    const auto [before, total] = count_flags(group, flags, counts_in<Group>(memory, size.bytes));
    const auto count = static_cast<int>(total);
    auto values = pack(group, from_bytes<items<T, n>>(as_items<T>(x)), flags, before, memory).read_grain(group.rank());
    release_scratch<Options...>(group);

    if constexpr (has_option<kind::fill, Options...>) {
      COHORT_UNROLL
      for (int i = 0; i < n; ++i) {
        if (i >= count - group.rank() * n) values[i] = convert<T>(get_option<kind::fill>(options...).value);
      }
    }
    return compacted<typename payload<Payload>::template with<T>>{shaped_like<Payload>(values), count};
  }

  template <class Group, class Payload, class...>
  COHORT_ANYWHERE static constexpr scratch_size need(size_t /*blocks*/) {
    return then_counts<Group>({max_size<Group> * sizeof(Payload), alignof(Payload)});
  }
};

}  // namespace detail

/// compact(group, x, flags, options...) gives {values, count}: the flagged items in order, and their number.
COHORT_OBJECT detail::compact_function compact{};

}  // namespace cohort
