// What reductions and scans share: values, an operator, an accumulator and an initial value.
#pragma once

#include <cstddef>
#include <cstring>

#include <jit/layout.hpp>
#include "description.hpp"

namespace cohort::detail::capi {

// A sharded algorithm passes its recipe's address to the plain one in a word that callers leave zero.
inline cohort_call passing_address(cohort_call call, const void* address) {
  call.reserved[0] = reinterpret_cast<std::size_t>(address);
  return call;
}

// The stand-in for any recipe (see kernel/recipes/fold.hpp). Host code copies it several times for each call, so a
// copy takes only the bytes in use. Their count lies where the real recipe has its empty operator.
class recipe {
 public:
  template <class In, class Out>
  using item = In;
  template <class Item>
  using accumulator = Item;
  template <class Item>
  using result = Item;

  recipe() {}  // NOLINT(modernize-use-equals-default): that would clear the bytes
  recipe(const scalar_operand& init, const cohort_call& call) : used_(init.type.bytes), address_(call.reserved[0]) {
    init.copy_to(init_, call);
  }
  recipe(const recipe& other) : used_(other.used_), address_(other.address_) {
    if (used_ > 0) std::memcpy(init_, other.init_, used_);
  }
  recipe& operator=(const recipe&) = delete;

  // Adds the next of the values that jit/layout.hpp lists.
  void append(const scalar_operand& value, const cohort_call& call) { value.copy_to(take(value.type.bytes), call); }
  void append(double value) { std::memcpy(take(sizeof value), &value, sizeof value); }

 private:
  void* take(std::size_t bytes) {
    const std::size_t at = round_up(used_, init_at);
    used_ = at + bytes;
    return init_ + at;
  }

  alignas(init_at) std::size_t used_ = 0;
  unsigned char init_[recipe_bytes - init_at - sizeof(std::size_t)];
  std::size_t address_ = 0;
};
static_assert(sizeof(recipe) == recipe_bytes);

struct fold {
  input_operand<input> values;
  output_operand<output> out;
  scalar_operand init;
  item_type widest;  // the accumulator, or the type that decides it
  bool is_sum = false;
  bool has_start = false;  // an initial value or an identity
};

// Takes the option "accumulator", and defines it as `requested`, and `accumulator` for items of the type `term`. Gives
// that type, or the one that decides it.
item_type take_accumulator(description& plan, const item_type& in, const item_type& out,
                           std::string_view term = "input_item");

// Takes "out", "init" and "accumulator", and defines `accumulator`, `operation` and `initial`, which is a co::init or
// `absent`.
fold take_fold(description& plan, const input_operand<input>& values, const function& op, const item_type& usual_out,
               std::string_view term = "input_item");

// For an algorithm that may fold nothing.
void require_start(const description& plan, const fold& folded);

}  // namespace cohort::detail::capi
