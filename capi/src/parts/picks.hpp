// The inputs that pick, weigh and mask a call's rows.
#pragma once

#include <cohort/device/picks.hpp>

#include "description.hpp"
#include "parts/layouts.hpp"

namespace cohort::detail::capi {

COHORT_STAND_IN(index_array);
COHORT_STAND_IN(order_array);
COHORT_STAND_IN(weight_array);
COHORT_STAND_IN(flag_array);

// Where the plan lacks one of these arrays, generated source calls `left_out` by its stand-in's name.
using plan_picks = row_picks<index_array, order_array, weight_array, flag_array>;

template <class Iterator>
optional_array<Iterator> if_given(const input_operand<Iterator>& array, const cohort_call& call) {
  return {array ? array(call) : view<Iterator>{{}, 0, {}}, static_cast<bool>(array)};
}

struct pick_operands {
  input_operand<index_array> indices;
  input_operand<order_array> order;
  input_operand<weight_array> weights;
  input_operand<flag_array> flags;

  explicit operator bool() const { return indices || order || weights || flags; }

  given_picks<index_array, order_array, weight_array, flag_array> operator()(const cohort_call& call) const {
    return {if_given(indices, call), if_given(order, call), if_given(weights, call), if_given(flags, call)};
  }
};

struct pick_choices {
  bool indices = false;
  bool weights = false;
  bool flags = false;
};

// Takes those of "indices", "weights" and "where" that are allowed and there, and "order" beside offsets. Defines
// `plan_picks`, and declares the kernels that validate them.
pick_operands take_picks(description& plan, const segment_operands& segments, pick_choices allowed);

// Defines `Input` as what a reduction's kernels read, and calls f(type, picks). picks(call) gives the given_picks.
template <class F>
void with_input(description& plan, const pick_operands& picks, bool is_picked, F f) {
  if (is_picked) {
    COHORT_ALIAS(plan, Input, picked<input, plan_picks>);
    return f(type_is<Input>{}, picks);
  }
  COHORT_ALIAS(plan, Input, input);
  f(type_is<Input>{}, [](const cohort_call& /*call*/) { return picks_in(absent{}); });
}

// The type `recipe_type`, for rows that may be absent.
std::string masked_if_flagged(const pick_operands& picks, const std::string& recipe_type);

}  // namespace cohort::detail::capi
