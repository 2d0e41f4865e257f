// What a selector chooses a policy by.
#pragma once

#include <cohort/core/config.hpp>
#include <cohort/core/math.hpp>
#include <cohort/core/operators.hpp>
#include <cohort/core/traits.hpp>
#include <cohort/tuning/schema.hpp>

namespace cohort {

/// A built-in operator's family, or `other` for the caller's own.
COHORT_ENUM(operator_kind, other, addition, multiplication, extremum, bitwise);

/// How a call's segments are given.
COHORT_ENUM(segment_kind, none, by_offsets, by_size, by_bounds, by_runs);

/// A call of a device-wide algorithm, as plain values.
struct problem {
  COHORT_FIELDS(problem);
  COHORT_FIELD(int, arch, 90);  ///< the architecture that the kernel is compiled for, such as 90 for sm_90
  COHORT_FIELD(int, input_bytes, 4);
  /// For argmin and argmax, a value and its index; for a histogram, a sample
  COHORT_FIELD(int, accumulator_bytes, 4);
  COHORT_FIELD(int, output_bytes, 4);
  COHORT_FIELD(int, offset_bytes, 0);  ///< of an offset, a bound or a key of co::runs; 0 if a call reads none
  COHORT_FIELD(operator_kind, op, operator_kind::other);
  COHORT_FIELD(segment_kind, segments, segment_kind::none);
  COHORT_FIELD(bool, by_rows, false);  ///< for a kernel whose threads lie over rows and columns
  COHORT_FIELD(bool, is_reproducible, false);
  COHORT_FIELD(int, value_bytes, 0);       ///< of what moves with each key of a sort, a merge or a grouping
  COHORT_FIELD(bool, is_gathered, false);  ///< with co::indices, or in the kernel for picked, weighed or masked rows
  // A new member goes last, and every call that an earlier release had leaves it at its default. Tuning files and
  // selectors that lack it then still match their calls.
};

namespace detail {

template <class Op>
inline constexpr operator_kind kind_of_operator = !is_built_in<Op>                   ? operator_kind::other
                                                  : is_same<Op, plus_operator>       ? operator_kind::addition
                                                  : is_same<Op, multiplies_operator> ? operator_kind::multiplication
                                                  : is_extremum<Op>                  ? operator_kind::extremum
                                                                                     : operator_kind::bitwise;

// How many blocks the compiler must leave registers for, if `resident_threads` are wanted on a multiprocessor.
COHORT_ANYWHERE constexpr int resident_blocks_for(int arch, int block_threads, int resident_threads) {
  const int most = arch < 80 ? 1024 : (arch == 80 || (arch >= 90 && arch < 110) ? 2048 : 1536);
  return clamp(min_of(resident_threads, most) / max_of(block_threads, 1), 1, 16);
}

// The shared memory that a block has on every GPU that can run code for this architecture.
COHORT_ANYWHERE constexpr int portable_shared_bytes(int arch) { return (arch < 80 ? 64 : 99) * 1024; }

}  // namespace detail
}  // namespace cohort
