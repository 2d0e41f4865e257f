// The types of a plan's items.
#pragma once

#include <cohort/cohort.h>

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include <jit/layout.hpp>

namespace cohort::detail::capi {

enum class family { none, boolean, signed_integer, unsigned_integer, floating, complex, custom };

struct item_type {
  capi::family family = family::none;
  std::size_t bytes = 0;
  std::size_t alignment = 1;
  std::string spelling = "absent";  // in generated source
  std::vector<int> field_shapes{};  // as in jit/fields.hpp; none if they are not to be compared
  std::string field_names{};

  // Custom types of one size and alignment are one type.
  bool operator==(const item_type& other) const { return spelling == other.spelling; }

  [[nodiscard]] bool is_given() const { return family != family::none; }
  [[nodiscard]] bool is_integer() const {
    return family == family::signed_integer || family == family::unsigned_integer;
  }
  [[nodiscard]] bool is_integral() const { return is_integer() || family == family::boolean; }
  [[nodiscard]] bool is_real() const { return is_integral() || family == family::floating; }
  [[nodiscard]] bool is_narrow_float() const { return family == family::floating && bytes == 2; }

  // The iterator through which kernels read such items.
  [[nodiscard]] std::string input_spelling() const;
};

// COHORT_CUSTOM gives a type of that family with no size.
item_type type_of(cohort_type_kind kind);

// The unsigned integer of a bool's or an integer's size.
item_type unsigned_like(const item_type& integral);

// A refusal starts with `where`, and calls the type `name`.
item_type checked_type(long long kind, std::string_view where, std::string_view name);
item_type checked_type(const cohort_operand& operand, std::string_view where, std::size_t most_bytes);

// A refusal puts `prefix` before "size" and "alignment".
void check_custom_type(std::size_t size, std::size_t alignment, std::string_view where, const std::string& prefix,
                       std::size_t most_bytes = largest_item);

}  // namespace cohort::detail::capi
