// What a selector chooses a policy by, and what all policies share.
#pragma once

#include <cohort/core/config.hpp>
#include <cohort/core/math.hpp>
#include <cohort/core/operators.hpp>
#include <cohort/core/traits.hpp>

namespace cohort {

/// A built-in operator's family, or `other` for the caller's own.
enum class operator_kind : unsigned char { other, addition, multiplication, extremum, bitwise };

/// How a call's segments are given.
enum class segment_kind : unsigned char { none, by_offsets, by_size, by_bounds };

/// A call of a device-wide algorithm, as plain values.
struct problem {
  int arch = 90;  ///< the architecture that the kernel is compiled for, such as 90 for sm_90
  int input_bytes = 4;
  int accumulator_bytes = 4;  ///< for argmin and argmax, a value and its index; for a histogram, a sample
  int output_bytes = 4;
  int offset_bytes = 0;  ///< 0 for a call that reads no offsets or bounds
  operator_kind op = operator_kind::other;
  segment_kind segments = segment_kind::none;
  bool by_rows = false;  ///< co::columns, where each thread takes one column: many columns, or bounds
  bool is_reproducible = false;

  friend constexpr bool operator==(const problem&, const problem&) = default;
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

// The larger of an input item and an accumulator, as a power of two.
COHORT_ANYWHERE constexpr int widest_item(problem p) {
  return next_power_of_two(max_of(p.input_bytes, p.accumulator_bytes));
}

// About `most` items of this size, but no more, that make a grain of an odd number of 16-byte pieces where they can.
// Such grains meet no bank conflicts.
COHORT_ANYWHERE constexpr int odd_grain(int most, int item_bytes) {
  const int piece = max_of(16 / (item_bytes & -item_bytes), 1);
  return most < piece ? max_of(most, 1) : (most / piece - 1 + most / piece % 2) * piece;
}

// for_each_field(fields{}, policy, f) calls f(name, field) for each field of any policy.
struct fields {};

template <class Stream>
concept output_stream = requires { typename Stream::char_type; };

// Prints {.name = value, ...}, which is also the policy's initialiser.
template <class Stream, class Policy>
Stream& print_policy(Stream& out, Policy policy) {
  const char* separator = "{.";
  for_each_field(fields{}, policy, [&]<class T>(const char* name, T value) {
    out << separator << name << " = ";
    if constexpr (is_same<T, bool>) {
      out << (value ? "true" : "false");
    } else {
      out << value;
    }
    separator = ", .";
  });
  out << "}";
  return out;
}

}  // namespace detail
}  // namespace cohort
