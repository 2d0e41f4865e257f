// The order of a merge or a search, in which the two keys may have different types.
#pragma once

#include <cohort/device/pair_order.hpp>

#include "parts/orders.hpp"

namespace cohort::detail::capi {

COHORT_STAND_IN(second_input);

// The stand-in for an order by a range of bits, in either direction.
struct before_by_bits : masked_order {};

// Takes the order, defines `Before`, and calls f(before_of), where before_of(name, call) gives a Before.
template <class F>
void with_pair_order(description& plan, const operand& first, const operand& second, F f) {
  const order by = with_key_bits(plan, take_order(plan, first.type));
  if (by.has_comparator || by.begin_bit || !second.type.is_real()) plan.require_type_of(first, second);
  plan.include("cohort/kernel/merge/order.hpp");
  by.define_before(plan, "oriented", by.begin_bit ? "masked_order" : "exact_order");
  plan.alias("Before", "before");
  if (!by.begin_bit) return f([](std::string_view /*where*/, const cohort_call& /*call*/) { return before{}; });
  f([by](std::string_view where, const cohort_call& call) {
    return before_by_bits{order_of_bits(where, by.bits(where, call), 8 * static_cast<int>(by.key_bytes))};
  });
}

}  // namespace cohort::detail::capi
