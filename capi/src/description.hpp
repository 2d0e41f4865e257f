// A caller's description, checked, with its defaults filled in.
#pragma once

#include <cohort/cohort.h>

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

namespace cohort::detail::capi {

enum class family { none, boolean, signed_integer, unsigned_integer, floating, complex, custom };

struct item_type {
  capi::family family = family::none;
  std::size_t bytes = 0;
  std::size_t alignment = 1;
  std::string_view spelling = "absent";  // in generated source

  bool operator==(const item_type&) const = default;

  [[nodiscard]] bool is_given() const { return family != family::none; }
  [[nodiscard]] bool is_integer() const {
    return family == family::signed_integer || family == family::unsigned_integer;
  }
  [[nodiscard]] bool is_integral() const { return is_integer() || family == family::boolean; }
  [[nodiscard]] bool is_real() const { return is_integral() || family == family::floating; }
};

struct description {
  explicit description(const cohort_description& given);

  std::string name;  // of the algorithm in C++, such as segmented_reduce
  cohort_algorithm algorithm;
  cohort_segments segments;
  cohort_bins bins;
  item_type input, output, accumulator, offset, edge, init;
  std::vector<int> field_shapes;  // as in jit/fields.hpp; none if they are not to be compared
  std::string field_names;
  cohort_operator_kind op;
  std::string op_name, op_code;
  std::size_t columns;
  bool has_init, reverse, reproducible;

  [[nodiscard]] bool is_scan() const {
    return algorithm == COHORT_INCLUSIVE_SCAN || algorithm == COHORT_EXCLUSIVE_SCAN;
  }
  [[nodiscard]] bool is_search() const { return algorithm == COHORT_ARGMIN || algorithm == COHORT_ARGMAX; }
  [[nodiscard]] bool is_fold() const { return algorithm == COHORT_REDUCE || is_scan(); }
  [[nodiscard]] bool has_own_operator() const { return op == COHORT_SOURCE || op == COHORT_LTO_IR; }
  [[nodiscard]] bool reads_offsets() const { return segments == COHORT_OFFSETS || segments == COHORT_BOUNDS; }
  [[nodiscard]] bool reads_range() const { return bins == COHORT_EVEN || bins == COHORT_STEPS; }

 private:
  void require(bool holds, std::string_view cause) const;
  void read_operator(const cohort_operator& given);
  void read_fields(const cohort_type_kind* kinds);
  void check_options() const;
  void check_fold() const;
  void check_histogram() const;
};

}  // namespace cohort::detail::capi
