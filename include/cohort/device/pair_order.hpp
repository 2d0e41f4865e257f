// The order that the arguments of a merge or a search ask for.
#pragma once

#include <string_view>

#include <cohort/coop/detail/arguments.hpp>
#include <cohort/coop/detail/sort_method.hpp>
#include <cohort/device/arrays.hpp>
#include <cohort/host/error.hpp>
#include <cohort/host/options.hpp>
#include <cohort/kernel/launch/types.hpp>
#include <cohort/kernel/merge/order.hpp>

namespace cohort::detail {

inline masked_order order_of_bits(std::string_view where, key_bits range, int bits) {
  if (range.begin > range.end || range.end > bits)
    fail(where, "co::key_bits is not a range of the key's ", bits, " bits");
  const auto below = [](int bit) { return bit == 64 ? ~0ULL : (1ULL << bit) - 1; };
  return {below(range.end) & ~below(range.begin)};
}

// A and B are the iterators of the keys. The arguments are a call's options, and its comparator if it has one.
template <class A, class B, class... Arguments>
auto pair_order(std::string_view where, const Arguments&... arguments) {
  require_key_alignment<known_value<A, absent>, known_value<B, absent>>();
  constexpr bool descending = descends<false, Arguments...>();
  constexpr bool has_less = has_option<kind::function, Arguments...>;
  static_assert(times_given<kind::function, Arguments...> <= 1,
                "cohort: an extra argument is neither an option nor the call's one comparator");
  if constexpr (has_option<kind::key_bits, Arguments...>) {
    using Key = known_value<A, absent>;
    static_assert(arithmetic<Key> && is_same<Key, known_value<B, absent>> && !has_less,
                  "cohort: co::key_bits needs integer or floating-point keys of one type, and no comparator");
    return oriented<descending, masked_order>{
        order_of_bits(where, get_option<kind::key_bits>(arguments...), bits_in<Key>)};
  } else if constexpr (has_less) {
    return oriented<descending, option_type<kind::function, Arguments...>>{get_option<kind::function>(arguments...)};
  } else {
    return oriented<descending, exact_order>{};
  }
}

}  // namespace cohort::detail
