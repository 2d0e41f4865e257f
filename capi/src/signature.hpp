// Reads a caller's signature by name. Whatever an algorithm does not take from it is refused.
#pragma once

#include <cohort/cohort.h>

#include <set>
#include <string>
#include <string_view>

#include <cohort/host/error.hpp>

#include "operands.hpp"
#include "types.hpp"

namespace cohort::detail::capi {

// The refusal of an algorithm, operand, function or option that does not exist.
struct unknown_name : error {
  std::string name;

  unknown_name(std::string_view unknown, const std::string& message) : error(message), name(unknown) {}
};

struct function {
  std::string name;
  bool is_default = false;
  std::string source{}, lto_ir{};
  bool has_source = false;

  [[nodiscard]] bool is_built_in() const { return !has_source && lto_ir.empty(); }
};

class signature_reader {
 public:
  explicit signature_reader(const cohort_signature& given);

  const std::string name;  // of the algorithm
  operand_lists operands;

  [[nodiscard]] const cohort_signature& signature() const { return given_; }

  void require(bool holds, std::string_view cause) const;

  [[nodiscard]] bool has_input(std::string_view wanted) const;
  [[nodiscard]] bool has_scalar(std::string_view wanted) const;
  [[nodiscard]] bool has_option(std::string_view wanted) const;

  // An operand must be there. One with no type gets `usual`, if that is given.
  scalar_operand take_scalar(std::string_view wanted, const item_type& usual);
  count_operand take_count(std::string_view wanted);

  // An option that is not there is 0, and a function is the built-in one called `usual`.
  index take_number(std::string_view wanted, index most);
  bool take_flag(std::string_view wanted) { return take_number(wanted, 1) != 0; }
  item_type take_type(std::string_view wanted);
  function take_function(std::string_view role, std::string_view usual);

  void refuse_the_rest() const;

  // These tell generated source nothing. `description` has the ones that do.
  operand place_input(std::string_view wanted, std::size_t most_bytes = largest_item);
  operand place_output(std::string_view wanted, const item_type& usual, std::size_t most_bytes = largest_item);

  // Refuses `other` unless it has the type of `model`.
  void require_type_of(const operand& model, const operand& other) const;

 protected:
  bool has_narrow_floats_ = false;

 private:
  template <class Entry, std::size_t N>
  const Entry* take(const Entry (&list)[N], std::string_view wanted);
  operand take_operand(const cohort_operand (&list)[COHORT_MOST_OPERANDS], std::string_view kind,
                       std::string_view wanted, const item_type& usual, std::size_t most_bytes = largest_item);

  const cohort_signature& given_;
  std::set<const void*> taken_;
};

}  // namespace cohort::detail::capi
