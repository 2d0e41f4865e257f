// An operand's place in a call, which is found by its name once, when the plan is compiled.
#pragma once

#include <cohort/cohort.h>

#include <array>
#include <cstring>
#include <string>

#include "stand_ins.hpp"
#include "types.hpp"

namespace cohort::detail::capi {

struct operand {
  std::string name;
  item_type type;  // not given if the plan has no operand in this place
  int place = 0;

  explicit operator bool() const { return type.is_given(); }

  // The value of a signed integer of this type, whose bytes are the lowest of `bits`.
  [[nodiscard]] index sign_extended(unsigned long long bits) const {
    const std::size_t unused_bits = 64 - 8 * type.bytes;
    return static_cast<index>(bits << unused_bits) >> unused_bits;
  }
};

// By their places.
struct operand_lists {
  std::array<operand, COHORT_MOST_OPERANDS> inputs, outputs, scalars;
  std::array<bool, COHORT_MOST_OPERANDS> fills_output{};
};

// List is cohort_call's member for inputs or for outputs.
template <stand_in Iterator, auto List>
struct array_operand : operand {
  view<Iterator> operator()(const cohort_call& call) const {
    const auto [data, count] = (call.*List)[place];
    return {Iterator{{data}}, count, bytes_at(data, count * type.bytes)};
  }
};

template <class Iterator>
using input_operand = array_operand<Iterator, &cohort_call::inputs>;
template <class Iterator>
using output_operand = array_operand<Iterator, &cohort_call::outputs>;

// A call that only asks for the size of its workspace may leave out the scalars that have no bearing on that.
struct scalar_operand : operand {
  void copy_to(void* to, const cohort_call& call) const {
    if (*this && call.scalars[place] != nullptr) std::memcpy(to, call.scalars[place], type.bytes);
  }

  // T has the scalar's own size, or is a wider unsigned integer.
  template <class T>
  [[nodiscard]] T value_or(T value, const cohort_call& call) const {
    copy_to(&value, call);
    return value;
  }
};

// A scalar of any integer type that has a bearing on the workspace, such as a size.
struct count_operand : operand {
  [[nodiscard]] index operator()(std::string_view where, const cohort_call& call) const {
    if (call.scalars[place] == nullptr) fail(where, name, " is missing");
    unsigned long long bits = 0;
    std::memcpy(&bits, call.scalars[place], type.bytes);
    if (type.family != family::signed_integer) return checked_size(bits, where, name);
    return checked_size(sign_extended(bits), where, name);
  }
};

}  // namespace cohort::detail::capi
