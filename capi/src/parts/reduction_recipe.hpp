// What a reduction computes: its operator or statistic, and the options that change that.
#pragma once

#include "parts/folds.hpp"
#include "parts/picks.hpp"

namespace cohort::detail::capi {

struct reduction : fold {
  scalar_operand ddof{};
  scalar_operand empty{};
  bool is_mean = false;
  bool is_spread = false;  // a variance or its root
  bool is_statistic = false;
  bool is_reproducible = false;
  bool divides_output = false;  // It is a mean, whose recipe only sums.

  [[nodiscard]] capi::recipe recipe(const cohort_call& call) const;
};

struct reduction_choices {
  bool may_be_empty = true;       // so it takes "if_empty", and needs something to start from
  bool may_divide_output = true;  // Its segments' lengths are known.
};

// Takes a fold of "values" by "op", and "reproducible", "ddof" and "if_empty". Defines `recipe`.
reduction take_reduction(description& plan, const pick_operands& picks, reduction_choices choices = {});

}  // namespace cohort::detail::capi
