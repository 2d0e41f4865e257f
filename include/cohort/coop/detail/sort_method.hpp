// What the sorts and top-k share: how a method is run, and the method that takes any keys.
#pragma once

#include <cohort/coop/detail/arguments.hpp>
#include <cohort/coop/detail/key_functions.hpp>
#include <cohort/coop/detail/key_order.hpp>
#include <cohort/coop/detail/merge_sort.hpp>
#include <cohort/coop/detail/origins.hpp>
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
      either(sorter::scratch, is_given<Origins> ? origin_scratch<Group, N> : scratch_size{});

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

// A function of two keys that is no plausible value: it answers yes or no, or has no state to carry.
template <class F, class Key>
concept comparator_of = requires(F& f, const Key& key) {
  f(key, key);
  requires is_same<decltype(f(key, key)), bool> || __is_empty(F);
};

template <class Values, class Key, class... Arguments>
concept in_place_of_values =
    any_option<Values> || (!has_option<kind::function, Arguments...> && comparator_of<Values, Key>);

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
    constexpr bool usable = !in_place_of_values<Values, value_of<Keys>, Arguments...>;
    static_assert(usable, "cohort: the values are missing; they come after the keys");
    using V = choose<usable, value_of<Values>, int>;
    auto origins = own_positions<n>(group);
    Method::run(keys, origins, tile, memory, arguments...);
    const auto values = from_bytes<items<V, n>>(items_beside<V, Keys, usable>(given_values));
    const auto moved = shaped_like<Keys>(follow_origins(group, values, origins, memory));
    return keyed<decltype(shaped_like<Keys>(keys)), bare<decltype(moved)>>{shaped_like<Keys>(keys), moved};
  } else {
    absent origins;
    Method::run(keys, origins, tile, memory, arguments...);
    return shaped_like<Keys>(keys);
  }
}

// The method for a call, where Methods::for_key picks that for one type of key.
template <template <class, int, class, bool, class...> class Methods, class Group, class Keys, bool WithValues,
          bool Descending, class... Arguments>
struct method_picker {
  static constexpr int n = payload<Keys>::size;
  static constexpr bool finds_keys = has_option<kind::by, Arguments...>;
  using methods = Methods<Group, n, choose<WithValues || finds_keys, origins_of<n>, absent>, Descending, Arguments...>;
  using type =
      choose<finds_keys, by_key_functions<Group, value_of<Keys>, n, methods, option_type<kind::by, Arguments...>>,
             typename methods::template for_key<value_of<Keys>>>;
};

}  // namespace detail
}  // namespace cohort
