// Intrinsics on the bytes and halfwords of a word: SIMD, DPX and dot products.
#pragma once

#include <cohort/sim/cuda/vector_types.hpp>

namespace cohort::detail::sim {

/// How a word divides into signed or unsigned integers.
enum class packing : unsigned char { s8, u8, s16, u16, s32, u32 };

enum class packed_op : unsigned char {
  add,
  sub,
  saturating_add,
  saturating_sub,
  distance,
  average,
  halving_add,
  min,
  max,
  eq,
  ne,
  lt,
  le,
  gt,
  ge
};

/// Applies the operation to each part. Results wrap unless it saturates, and a comparison gives all ones or zero.
unsigned each_part(packing parts, packed_op op, unsigned a, unsigned b);

/// The sum of the distances between the parts.
unsigned total_distance(packing parts, unsigned a, unsigned b);

/// The dot product of the parts of `a` with as many of the low bytes of `b`, which are signed if those are.
unsigned dot(packing parts, unsigned a, unsigned b);

template <class Vector>
unsigned word_of(Vector parts) {
  return __builtin_bit_cast(unsigned, parts);
}

}  // namespace cohort::detail::sim

// clang-format off
// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are types, and parts of declarations.
#define COHORT_SIM_PACKED(packed, T, name, parameters, ...)    \
  template <auto parts = cohort::detail::sim::packing::packed> \
  T name parameters { return T(__VA_ARGS__); }
#define COHORT_SIM_EACH(op, a, b) each_part(parts, cohort::detail::sim::packed_op::op, a, b)

// SIMD. A name ends in the number of parts, and `sign` is s or u.
#define COHORT_SIM_SIMD(name, sign, parameters, result)              \
  COHORT_SIM_PACKED(sign##16, unsigned, name##2, parameters, result) \
  COHORT_SIM_PACKED(sign##8, unsigned, name##4, parameters, result)
#define COHORT_SIM_BINARY(name, sign, op)                                          \
  COHORT_SIM_SIMD(name, sign, (unsigned a, unsigned b), COHORT_SIM_EACH(op, a, b))

// Negation takes all ones to 1.
#define COHORT_SIM_COMPARISON(name, sign, op)                                                                       \
  COHORT_SIM_BINARY(__vcmp##name, sign, op)                                                                         \
  COHORT_SIM_SIMD(__vset##name, sign, (unsigned a, unsigned b), COHORT_SIM_EACH(sub, 0, COHORT_SIM_EACH(op, a, b)))

#define COHORT_SIM_SIMD_OF_SIGN(sign)                                                        \
  COHORT_SIM_BINARY(__vadd##sign##s, sign, saturating_add)                                   \
  COHORT_SIM_BINARY(__vsub##sign##s, sign, saturating_sub)                                   \
  COHORT_SIM_BINARY(__vabsdiff##sign, sign, distance)                                        \
  COHORT_SIM_BINARY(__vavg##sign, sign, average)                                             \
  COHORT_SIM_BINARY(__vmin##sign, sign, min)                                                 \
  COHORT_SIM_BINARY(__vmax##sign, sign, max)                                                 \
  COHORT_SIM_COMPARISON(lt##sign, sign, lt)                                                  \
  COHORT_SIM_COMPARISON(le##sign, sign, le)                                                  \
  COHORT_SIM_COMPARISON(gt##sign, sign, gt)                                                  \
  COHORT_SIM_COMPARISON(ge##sign, sign, ge)                                                  \
  COHORT_SIM_SIMD(__vsad##sign, sign, (unsigned a, unsigned b), total_distance(parts, a, b))

COHORT_SIM_SIMD_OF_SIGN(s)
COHORT_SIM_SIMD_OF_SIGN(u)
COHORT_SIM_COMPARISON(eq, u, eq)
COHORT_SIM_COMPARISON(ne, u, ne)
COHORT_SIM_BINARY(__vadd, u, add)
COHORT_SIM_BINARY(__vsub, u, sub)
COHORT_SIM_BINARY(__vhaddu, u, halving_add)
COHORT_SIM_SIMD(__vneg, s, (unsigned a), COHORT_SIM_EACH(sub, 0, a))
COHORT_SIM_SIMD(__vnegss, s, (unsigned a), COHORT_SIM_EACH(saturating_sub, 0, a))
COHORT_SIM_SIMD(__vabs, s, (unsigned a), COHORT_SIM_EACH(distance, 0, a))
COHORT_SIM_SIMD(__vabsss, s, (unsigned a), COHORT_SIM_EACH(max, a, COHORT_SIM_EACH(saturating_sub, 0, a)))

// DPX. `op` is min or max, and `holds` is the comparison by which `a` wins.
#define COHORT_SIM_DPX(op, name, packed, T)                             \
  COHORT_SIM_PACKED(packed, T, __vi##op##3_##name, (T a, T b, T c),     \
                    COHORT_SIM_EACH(op, COHORT_SIM_EACH(op, a, b), c))  \
  COHORT_SIM_PACKED(packed, T, __viadd##op##_##name, (T a, T b, T c),   \
                    COHORT_SIM_EACH(op, COHORT_SIM_EACH(add, a, b), c))

#define COHORT_SIM_DPX_RELU(op, name, packed, T)                                   \
  COHORT_SIM_PACKED(packed, T, __vi##op##_##name##_relu, (T a, T b),               \
                    COHORT_SIM_EACH(max, COHORT_SIM_EACH(op, a, b), 0))            \
  COHORT_SIM_PACKED(packed, T, __vi##op##3_##name##_relu, (T a, T b, T c),         \
                    COHORT_SIM_EACH(max, __vi##op##3_##name<parts>(a, b, c), 0))   \
  COHORT_SIM_PACKED(packed, T, __viadd##op##_##name##_relu, (T a, T b, T c),       \
                    COHORT_SIM_EACH(max, __viadd##op##_##name<parts>(a, b, c), 0))

#define COHORT_SIM_DPX_OF_SIGN(op, holds, sign, T)                                                 \
  COHORT_SIM_DPX(op, sign##32, sign##32, T)                                                        \
  COHORT_SIM_DPX(op, sign##16x2, sign##16, unsigned)                                               \
  COHORT_SIM_PACKED(sign##32, T, __vib##op##_##sign##32, (T a, T b, bool* a_wins),                 \
                    (*a_wins = COHORT_SIM_EACH(holds, a, b) != 0) ? a : b)                         \
  template <auto parts = cohort::detail::sim::packing::sign##16>                                   \
  unsigned __vib##op##_##sign##16x2(unsigned a, unsigned b, bool* a_wins_high, bool* a_wins_low) { \
    const unsigned wins = COHORT_SIM_EACH(holds, a, b);                                            \
    *a_wins_high = wins >> 16 != 0;                                                                \
    *a_wins_low = wins << 16 != 0;                                                                 \
    return (a & wins) | (b & ~wins);                                                               \
  }

#define COHORT_SIM_DPX_OF_OP(op, holds)          \
  COHORT_SIM_DPX_OF_SIGN(op, holds, s, int)      \
  COHORT_SIM_DPX_OF_SIGN(op, holds, u, unsigned) \
  COHORT_SIM_DPX_RELU(op, s32, s32, int)         \
  COHORT_SIM_DPX_RELU(op, s16x2, s16, unsigned)

COHORT_SIM_DPX_OF_OP(min, le)
COHORT_SIM_DPX_OF_OP(max, ge)

// Dot products, of words or of vectors.
#define COHORT_SIM_DOT(name, packed, T, A, B, shift)                                                           \
  COHORT_SIM_PACKED(packed, T, name, (T a, T b, T c), dot(parts, a, unsigned(b) >> shift) + c)                 \
  COHORT_SIM_PACKED(packed, T, name, (A a, B b, T c),                                                          \
                    dot(parts, cohort::detail::sim::word_of(a), cohort::detail::sim::word_of(b) >> shift) + c)

COHORT_SIM_DOT(__dp4a, s8, int, char4, char4, 0)
COHORT_SIM_DOT(__dp4a, u8, unsigned, uchar4, uchar4, 0)
COHORT_SIM_DOT(__dp2a_lo, s16, int, short2, char4, 0)
COHORT_SIM_DOT(__dp2a_lo, u16, unsigned, ushort2, uchar4, 0)
COHORT_SIM_DOT(__dp2a_hi, s16, int, short2, char4, 16)
COHORT_SIM_DOT(__dp2a_hi, u16, unsigned, ushort2, uchar4, 16)
// NOLINTEND(bugprone-macro-parentheses)
// clang-format on

#undef COHORT_SIM_DOT
#undef COHORT_SIM_DPX_OF_OP
#undef COHORT_SIM_DPX_OF_SIGN
#undef COHORT_SIM_DPX_RELU
#undef COHORT_SIM_DPX
#undef COHORT_SIM_SIMD_OF_SIGN
#undef COHORT_SIM_COMPARISON
#undef COHORT_SIM_BINARY
#undef COHORT_SIM_SIMD
#undef COHORT_SIM_EACH
#undef COHORT_SIM_PACKED
