// What the rearranging collectives ask of their arguments. After an error each goes on with a stand-in, so that the
// compiler says only the one line.
#pragma once

#include <cohort/coop/scratch.hpp>
#include <cohort/core/config.hpp>
#include <cohort/core/items.hpp>
#include <cohort/core/options.hpp>
#include <cohort/group/block.hpp>
#include <cohort/group/shape.hpp>

namespace cohort::detail {

template <class Group>
struct block_or_part : type_is<choose<spans_blocks<Group>, block<1>, Group>> {
  static_assert(!spans_blocks<Group>, "cohort: this collective works within a block, not across a cluster or grid");
};

template <class Group>
using within_block = typename block_or_part<Group>::type;

template <class Payload>
COHORT_DEVICE auto blocked_items(const Payload& x) {
  using T = value_of<Payload>;
  if constexpr (is_same<layout_of<Payload>, blocked>) {
    return as_items<T>(x);
  } else {
    static_assert(is_same<layout_of<Payload>, blocked>,
                  "cohort: this collective needs blocked items; convert them with exchange<blocked>()");
    return blank<items<T, payload<Payload>::size>>();
  }
}

// A second payload that has one T for each item of the first. If it is not Usable, the caller has said why.
template <class T, class First, bool Usable, class Second>
COHORT_DEVICE items_like<T, First> items_beside(const Second& x) {
  constexpr bool alike = is_same<items_like<T, First>, items_like<T, Second>>;
  static_assert(alike || !Usable, "cohort: the two payloads of this call must have the same size and layout");
  if constexpr (alike && Usable) {
    return as_items<T>(x);
  } else {
    return blank<items_like<T, First>>();
  }
}

// Items in the shape of Payload. They are copied as bytes, so some may be unspecified.
template <class Payload, class T, int N, class Layout>
COHORT_DEVICE auto shaped_like(const items<T, N, Layout>& x) {
  return from_bytes<typename payload<Payload>::template with<T>>(x);
}

// An argument that must be an integer. If it is not, the caller has said so.
template <class T>
COHORT_DEVICE auto integer_or_zero([[maybe_unused]] T value) {
  if constexpr (integer<T>) {
    return value;
  } else {
    return 0;
  }
}

// Whether an integer of any type lies in [0, bound).
template <integer T>
COHORT_DEVICE bool is_below(T value, long long bound) {
  return static_cast<unsigned long long>(value) < static_cast<unsigned long long>(bound);
}

// A call whose function may be left out finds it among its options, as the one argument that is none.
namespace kind {
using function = not_an_option;
}

template <class T, class Default, class... Arguments>
COHORT_DEVICE auto function_among(const Arguments&... arguments) {
  if constexpr (has_option<kind::function, Arguments...>) {
    using F = option_type<kind::function, Arguments...>;
    constexpr bool fits = times_given<kind::function, Arguments...> == 1 && requires(F f, const T& x) { f(x, x); };
    static_assert(fits, "cohort: an extra argument is neither an option nor the call's one function of two items");
    if constexpr (fits) {
      return get_option<kind::function>(arguments...);
    } else {
      return Default{};
    }
  } else {
    return Default{};
  }
}

// The key of automatic scratch for calls that end with a barrier. Any two of one size can share it.
struct ends_with_barrier;

}  // namespace cohort::detail
