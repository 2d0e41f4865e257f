// co::by: puts items in the order of keys that functions find in them.
#pragma once

#include <cohort/coop/detail/origins.hpp>
#include <cohort/coop/scratch.hpp>
#include <cohort/core/config.hpp>
#include <cohort/core/items.hpp>
#include <cohort/core/limit.hpp>
#include <cohort/core/options.hpp>

namespace cohort::detail {

template <class Function, class T>
concept field_of = requires(const T& item, const Function& field) { item.*field; };

template <class Function, class T>
concept function_of =
    requires(const T& item, const Function& function) { requires !is_same<decltype(function(item)), void>; };

// Host code asks for the type too, and nvcc deduces no return type of a device function there.
template <class T, class Function>
struct key_search : type_is<int> {
  static_assert(sizeof(T) == 0, "cohort: co::by takes pointers to an item's fields, or functions that give its keys");
};
template <class T, field_of<T> Field>
struct key_search<T, Field> : type_is<bare<decltype(some<const T>().*some<Field>())>> {};
template <class T, function_of<T> Function>
struct key_search<T, Function> : type_is<bare<decltype(some<const Function>()(some<const T>()))>> {};

// The type of an item's key, or `absent` if it has several. By is co::by, or `absent`.
template <class T, class By>
struct sole_key_search : type_is<choose<is_given<By>, absent, T>> {};
template <class T, class Function>
struct sole_key_search<T, by<Function>> : key_search<T, Function> {};

template <class T, class By>
using sole_key = typename sole_key_search<T, By>::type;

// A method, as in sort_method.hpp. It orders the items' origins by each key, from the last to the first, and then moves
// the items once. Methods::for_key picks the method for each.
template <class Group, class T, int N, class Methods, class By>
struct by_key_functions;

template <class Group, class T, int N, class Methods, class... Functions>
struct by_key_functions<Group, T, N, Methods, by<Functions...>> {
  template <class Function>
  using key_from = sole_key<T, by<Function>>;

  template <class Function>
  using method_for = typename Methods::template for_key<key_from<Function>>;

  static constexpr scratch_size scratch = either(method_for<Functions>::scratch...);

  template <class Origins, bool Whole, class... Arguments>
  COHORT_DEVICE static void run(items<T, N>& x, Origins& origins, limit<Whole> tile, unsigned char* memory,
                                const Arguments&... arguments) {
    auto from = own_positions<N>(Group{});
    order(get_option<kind::by>(arguments...), x, from, tile, memory, arguments...);
    x = follow_origins(Group{}, x, from, memory);
    if constexpr (is_given<Origins>) origins = from;
  }

 private:
  template <class First, class... Rest, bool Whole, class... Arguments>
  COHORT_DEVICE static void order(const by<First, Rest...>& functions, const items<T, N>& x, origins_of<N>& from,
                                  limit<Whole> tile, unsigned char* memory, const Arguments&... arguments) {
    if constexpr (sizeof...(Rest) > 0) order(functions.rest, x, from, tile, memory, arguments...);
    auto keys = blank<items<key_from<First>, N>>();
    COHORT_UNROLL
    for (int i = 0; i < N; ++i) {
      if (!tile.has(Group::rank() * N + i)) continue;
      if constexpr (field_of<First, T>) keys[i] = x[i].*functions.first;
      if constexpr (function_of<First, T>) keys[i] = functions.first(x[i]);
    }
    if constexpr (sizeof...(Rest) > 0) keys = follow_origins(Group{}, keys, from, memory);
    method_for<First>::run(keys, from, tile, memory, arguments...);
  }
};

}  // namespace cohort::detail
