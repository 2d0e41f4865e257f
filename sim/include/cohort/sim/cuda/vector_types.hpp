// CUDA's vector types, with its sizes and alignments.
#pragma once

// clang-format off
#define COHORT_SIM_VECTORS(name, T)                                                   \
  struct name##1 { T x; };                                                            \
  struct alignas(2 * sizeof(T)) name##2 { T x, y; };                                  \
  struct name##3 { T x, y, z; };                                                      \
  struct alignas(sizeof(T) < 4 ? 4 * sizeof(T) : 16) name##4 { T x, y, z, w; };       \
  constexpr name##1 make_##name##1(T x) { return {x}; }                               \
  constexpr name##2 make_##name##2(T x, T y) { return {x, y}; }                       \
  constexpr name##3 make_##name##3(T x, T y, T z) { return {x, y, z}; }               \
  constexpr name##4 make_##name##4(T x, T y, T z, T w) { return {x, y, z, w}; }

COHORT_SIM_VECTORS(char, signed char)
COHORT_SIM_VECTORS(uchar, unsigned char)
COHORT_SIM_VECTORS(short, short)
COHORT_SIM_VECTORS(ushort, unsigned short)
COHORT_SIM_VECTORS(int, int)
COHORT_SIM_VECTORS(uint, unsigned)
COHORT_SIM_VECTORS(long, long)
COHORT_SIM_VECTORS(ulong, unsigned long)
COHORT_SIM_VECTORS(longlong, long long)
COHORT_SIM_VECTORS(ulonglong, unsigned long long)
COHORT_SIM_VECTORS(float, float)
COHORT_SIM_VECTORS(double, double)
#undef COHORT_SIM_VECTORS

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are types.
#define COHORT_SIM_ALIGNED_VECTOR(name, T, bytes) \
  struct alignas(bytes) name { T x, y, z, w; };   \
  constexpr name make_##name(T x, T y, T z, T w) { return {x, y, z, w}; }
#define COHORT_SIM_ALIGNED_VECTORS(name, T) \
  COHORT_SIM_ALIGNED_VECTOR(name##4_16a, T, 16) COHORT_SIM_ALIGNED_VECTOR(name##4_32a, T, 32)
// NOLINTEND(bugprone-macro-parentheses)

COHORT_SIM_ALIGNED_VECTORS(long, long)
COHORT_SIM_ALIGNED_VECTORS(ulong, unsigned long)
COHORT_SIM_ALIGNED_VECTORS(longlong, long long)
COHORT_SIM_ALIGNED_VECTORS(ulonglong, unsigned long long)
COHORT_SIM_ALIGNED_VECTORS(double, double)
#undef COHORT_SIM_ALIGNED_VECTORS
#undef COHORT_SIM_ALIGNED_VECTOR
// clang-format on

struct dim3 {
  unsigned x, y, z;

  constexpr dim3(unsigned width = 1, unsigned height = 1, unsigned depth = 1) : x{width}, y{height}, z{depth} {}
  constexpr dim3(uint3 extents) : x{extents.x}, y{extents.y}, z{extents.z} {}
  constexpr operator uint3() const { return {x, y, z}; }
};
