// What reductions and scans share: values, an operator, an accumulator and an initial value.
#pragma once

#include <jit/layout.hpp>
#include "description.hpp"

namespace cohort::detail::capi {

// The stand-in for any recipe (see kernel/recipes/fold.hpp).
struct recipe {
  template <class In, class Out>
  using item = In;
  template <class Item>
  using accumulator = Item;
  template <class Item>
  using result = Item;

  alignas(init_at) unsigned char bytes[recipe_bytes];
};

struct fold {
  input_operand<input> values;
  output_operand<output> out;
  scalar_operand init;
  item_type widest;  // the accumulator, or the type that decides it
  bool is_sum = false;
  bool has_start = false;  // an initial value or an identity

  [[nodiscard]] recipe recipe_of(const cohort_call& call) const {
    recipe made{};
    init.copy_to(made.bytes + init_at, call);
    return made;
  }
};

// Takes "out", "init" and "accumulator", and defines `accumulator`, `operation` and `initial`, which is a co::init or
// `absent`.
fold take_fold(description& plan, const input_operand<input>& values, const function& op, const item_type& usual_out);

// For an algorithm that may fold nothing.
void require_start(const description& plan, const fold& folded);

}  // namespace cohort::detail::capi
