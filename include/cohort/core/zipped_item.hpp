// What co::zipped gives for one position.
#pragma once

#include <cohort/core/config.hpp>
#include <cohort/core/traits.hpp>

namespace cohort {

/// One item of each of several arrays. Take it apart with `get<I>()` or a structured binding.
template <class First, class... Rest>
struct zipped_item {
  First _first;
  zipped_item<Rest...> _rest;

  template <detail::size_t I>
  COHORT_ANYWHERE constexpr auto get() const {
    if constexpr (I == 0) {
      return _first;
    } else {
      return _rest.template get<I - 1>();
    }
  }
};

template <class Last>
struct zipped_item<Last> {
  Last _first;

  template <detail::size_t I>
  COHORT_ANYWHERE constexpr Last get() const {
    static_assert(I == 0, "cohort: a zipped item has no part with this number");
    return _first;
  }
};

namespace detail {

// A map gets the parts of a zipped item as separate arguments, and any other item as it is.
template <class F, class Item>
struct map_result : type_is<bare<decltype(some<F>()(some<const Item>()))>> {};
template <class F, class... Parts>
struct map_result<F, zipped_item<Parts...>> : type_is<bare<decltype(some<F>()(some<const Parts>()...))>> {};

template <class F, class Item>
COHORT_DEVICE auto call_map(F& f, const Item& item) {
  return f(item);
}

template <class F, class First, class... Rest, class... Earlier>
COHORT_DEVICE auto call_map(F& f, const zipped_item<First, Rest...>& item, const Earlier&... earlier) {
  if constexpr (sizeof...(Rest) == 0) {
    return f(earlier..., item._first);
  } else {
    return detail::call_map(f, item._rest, earlier..., item._first);
  }
}

}  // namespace detail
}  // namespace cohort
