// The order of keys: its direction, and the caller's comparator or range of bits.
#pragma once

#include <cstddef>
#include <string_view>

#include <cohort/core/options.hpp>

#include "description.hpp"

namespace cohort::detail::capi {

// The stand-in for a function, with no state, that says whether its first key comes strictly before its second.
struct before {};

struct order {
  std::size_t key_bytes;
  bool descends;
  bool has_comparator = false;  // If not, the keys are real numbers in their natural order.
  count_operand begin_bit{}, end_bit{};

  // All of them, unless the call has a range.
  [[nodiscard]] key_bits bits(std::string_view where, const cohort_call& call) const;

  // Defines `before` as directing<descends, the comparator or else natural>.
  void define_before(definitions& to, std::string_view directing, std::string_view natural) const;
};

// Takes the function "less", the options "ascending" and "descending", and for complex keys "equal_nan".
order take_order(description& plan, const item_type& keys, bool descends_by_default = false);

// Takes the scalars "begin_bit" and "end_bit" too, if they are there.
order with_key_bits(description& plan, order taken);

// The type of the order that a function order_of(name, call) gives.
template <class OrderOf>
using order_from = decltype(some<OrderOf>()(std::string_view{}, some<const cohort_call>()));

}  // namespace cohort::detail::capi
