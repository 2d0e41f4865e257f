// What the sorts and top-k share: how a method is run, and the method that takes any keys.
#pragma once

#include <cohort/coop/arguments.hpp>
#include <cohort/coop/gather.hpp>
#include <cohort/coop/key_order.hpp>
#include <cohort/coop/merge_sort.hpp>
#include <cohort/coop/scratch.hpp>
#include <cohort/core/config.hpp>
#include <cohort/core/items.hpp>
#include <cohort/core/limit.hpp>
#include <cohort/core/options.hpp>

namespace cohort {

/// What sort_by_key and top_k_by_key return.
template <class Keys, class Values>
struct keyed {
  Keys keys;
  Values values;
};

namespace detail {

// A *method* puts a group's keys in order, and their origins too unless those are `absent`. It ends with a barrier.

template <class Group, class Key, int N, class Origins, bool Descending>
struct by_merging {
  using sorter = merge_sorter<Group, Key, N>;
  static constexpr scratch_size scratch =
      either(sorter::scratch, is_given<Origins> ? gather_scratch<Group, N> : scratch_size{});

  template <bool Whole, class... Arguments>
  COHORT_DEVICE static void run(items<Key, N>& keys, Origins& origins, limit<Whole> tile, unsigned char* memory,
                                const Arguments&... arguments) {
    const auto less = function_among<Key, natural_order<>>(arguments...);
    directed<Descending, bare<decltype(less)>> before{less};
    sorter::sort(Group{}, keys, origins, before, tile, memory);
  }
};

template <bool ByDefault, class... Arguments>
COHORT_ANYWHERE constexpr bool descends() {
  constexpr bool up = has_option<kind::ascending, Arguments...>;
  constexpr bool down = has_option<kind::descending, Arguments...>;
  static_assert(!(up && down), "cohort: give co::ascending or co::descending, not both");
  return down || (ByDefault && !up);
}

template <class Key, class... Arguments>
inline constexpr bool has_digits = arithmetic<Key> && !has_option<kind::function, Arguments...>;

// Runs a method on keys alone, or on keys and values.
template <class Method, class Group, class Keys, class Values, class... Arguments>
COHORT_DEVICE auto put_in_order(Group group, const Keys& given_keys, const Values& given_values,
                                const Arguments&... arguments) {
  constexpr int n = payload<Keys>::size;
  constexpr scratch_size size = Method::scratch;
  unsigned char* memory = acquire_scratch<size.bytes, size.align, ends_with_barrier>(group, arguments...);
  const auto tile = valid_items(group.size() * n, arguments...);
  auto keys = blocked_items(given_keys);
  if constexpr (is_given<Values>) {
    auto origins = own_positions<n>(group);
    Method::run(keys, origins, tile, memory, arguments...);
    const auto values = from_bytes<items<value_of<Values>, n>>(items_beside<value_of<Values>, Keys>(given_values));
    const auto moved = shaped_like<Keys>(gather(group, values, origins, memory));
    return keyed<decltype(shaped_like<Keys>(keys)), bare<decltype(moved)>>{shaped_like<Keys>(keys), moved};
  } else {
    absent origins;
    Method::run(keys, origins, tile, memory, arguments...);
    return shaped_like<Keys>(keys);
  }
}

template <bool WithValues, class Keys>
using origins_for = choose<WithValues, origins_of<payload<Keys>::size>, absent>;

}  // namespace detail
}  // namespace cohort
