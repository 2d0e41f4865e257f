// Segments and columns. A plan's choice among them becomes the types that the host code of device/ takes.
#pragma once

#include <cohort/device/segments.hpp>
#include <cohort/device/shapes.hpp>

#include "description.hpp"
#include "parts/runs.hpp"

namespace cohort::detail::capi {

COHORT_STAND_IN(offset_array);

// With nothing set, there are no segments.
struct segment_operands {
  input_operand<offset_array> first;  // offsets or begins
  input_operand<offset_array> ends;
  count_operand size;
  input_operand<key_input> runs;  // only in scans
  count_operand batch_rows;
};

// Takes "offsets", or "begins" and "ends", or "segment_size", and declares the kernel that validates them.
segment_operands take_segments(description& plan);

// Adds the scalar "batch_rows", if that is there.
segment_operands with_batches(description& plan, segment_operands segments);

// Segments is the kernels' form of them, and Columns is `index`. Either may be `absent`.
template <class Segments, class Columns>
struct layout {
  static constexpr bool has_bounds = is_same<Segments, segment_bounds<offset_array, offset_array>>;

  segment_operands given;
  choose<is_given<Columns>, cohort::columns, absent> columns;

  // Whether the kernels over rows serve segments of any lengths.
  [[nodiscard]] bool takes_rows() const { return is_given<Columns> || given.batch_rows; }

  [[nodiscard]] detail::batches batches(std::string_view where, const cohort_call& call) const {
    return {{},
            given.batch_rows ? checked_size(given.batch_rows(where, call), where, "batch_rows", 1, longest_array) : 0};
  }

  // The argument that a C++ caller would give.
  [[nodiscard]] auto segments(std::string_view where, const cohort_call& call) const {
    if constexpr (!is_given<Segments>) {
      return absent{};
    } else if constexpr (has_bounds) {
      return bounds{given.first(call), given.ends(call)};
    } else if constexpr (is_key_runs<Segments>) {
      return cohort::runs{given.runs(call), same_key{}};
    } else if constexpr (Segments::is_regular) {
      return fixed_size{given.size(where, call)};
    } else {
      return given.first(call);
    }
  }
};

// Defines `Segments`, and calls f(layout) with one that has no columns.
template <class F>
void with_segment_form(description& plan, const segment_operands& given, F f) {
  if (given.ends) {
    COHORT_ALIAS(plan, Segments, segment_bounds<offset_array, offset_array>);
    f(layout<Segments, absent>{given, {}});
  } else if (given.first) {
    COHORT_ALIAS(plan, Segments, segment_list<offset_array>);
    f(layout<Segments, absent>{given, {}});
  } else if (given.size) {
    COHORT_ALIAS(plan, Segments, segment_list<multiples>);
    f(layout<Segments, absent>{given, {}});
  } else {
    COHORT_ALIAS(plan, Segments, absent);
    f(layout<Segments, absent>{given, {}});
  }
}

// 0 if the option "columns" is not there.
inline index take_columns(description& plan) { return plan.take_number("columns", 1 << 30); }

// Takes the option "columns", defines `Columns`, and calls f(layout).
template <class Segments, class F>
void with_columns(description& plan, const layout<Segments, absent>& plain, F f) {
  const index count = take_columns(plan);
  if (count == 0) {
    plan.alias("Columns", "absent");
    return f(plain);
  }
  COHORT_ALIAS(plan, Columns, index);
  f(layout<Segments, Columns>{plain.given, columns{count}});
}

// Defines both `Segments` and `Columns`, and calls f(layout).
template <class F>
void with_layout(description& plan, const segment_operands& given, F f) {
  with_segment_form(plan, given, [&](const auto& plain) { with_columns(plan, plain, f); });
}

// The kernels of sum_lengths, with which work on bounds starts.
void declare_sum_of_lengths(kernel_group& group);

}  // namespace cohort::detail::capi
