// The rows of the atomics, the hints, the clocks and the layouts.
#pragma once

#include "trial.hpp"

namespace functions {

/// A place in global memory for each thread of the warp.
template <class T>
__device__ T places[32];

/// What `update` returns, and what it leaves where `first` was.
template <class T, class Update>
__device__ bits updated(T first, Update update) {
  T* place = &places<T>[threadIdx.x];
  *place = first;
  const bits returned = canonical(update(place));
  return mixed(mixed(0, returned), canonical(*place));
}

// clang-format off
// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are types, and parts of names.
#define ATOMIC(name, first, ...) STEPS(name, 0, return updated(first, [&](auto* at) { __VA_ARGS__ });)
#define SCOPED(name, first, ...)                                              \
  ATOMIC(name(first), first, return name(at, __VA_ARGS__);)                   \
  ATOMIC(name##_block(first), first, return name##_block(at, __VA_ARGS__);)   \
  ATOMIC(name##_system(first), first, return name##_system(at, __VA_ARGS__);)

#define RELAXED __NV_ATOMIC_RELAXED, __NV_THREAD_SCOPE_DEVICE
#define ORDERED(name)                                                                                               \
  ATOMIC(__nv_atomic_fetch_##name, x, return __nv_atomic_fetch_##name(at, y, RELAXED);)                             \
  ATOMIC(__nv_atomic_##name, x, __nv_atomic_##name(at, y, __NV_ATOMIC_SEQ_CST, __NV_THREAD_SCOPE_BLOCK); return 0;)

#define ORDERED_ROWS(T)                                                                                           \
  ORDERED(add) ORDERED(sub) ORDERED(min) ORDERED(max) ORDERED(and) ORDERED(or) ORDERED(xor)                       \
  ATOMIC(__nv_atomic_load_n, x, return __nv_atomic_load_n(at, RELAXED);)                                          \
  ATOMIC(__nv_atomic_load, x, T old; __nv_atomic_load(at, &old, RELAXED); return old;)                            \
  ATOMIC(__nv_atomic_store_n, x, __nv_atomic_store_n(at, y, RELAXED); return 0;)                                  \
  ATOMIC(__nv_atomic_store, x, T value = y; __nv_atomic_store(at, &value, RELAXED); return 0;)                    \
  ATOMIC(__nv_atomic_exchange_n, x, return __nv_atomic_exchange_n(at, y, RELAXED);)                               \
  ATOMIC(__nv_atomic_exchange, x, T value = y, old; __nv_atomic_exchange(at, &value, &old, RELAXED); return old;) \
  ATOMIC(__nv_atomic_compare_exchange_n, x, T old = y;                                                            \
         const bool done = __nv_atomic_compare_exchange_n(at, &old, z, false, __NV_ATOMIC_RELAXED, RELAXED);      \
         return mixed(done, old);)                                                                                \
  ATOMIC(__nv_atomic_compare_exchange, x, T old = y, value = z;                                                   \
         const bool done = __nv_atomic_compare_exchange(at, &old, &value, false, __NV_ATOMIC_RELAXED, RELAXED);   \
         return mixed(done, old);)

#define LAYOUT(T) STEPS(layout of T, 0, return sizeof(T) << 8 | alignof(T);)
#define WIDE_VECTOR(name)                                                                                             \
  LAYOUT(name##4_16a) LAYOUT(name##4_32a) EXACT(make_##name##4_16a(x, y, z, 1)) EXACT(make_##name##4_32a(x, y, z, 1))
// NOLINTEND(bugprone-macro-parentheses)

__device__ inline void memory_rows(trial& shared) {
  { WITH(int, words) ORDERED_ROWS(int) }
  { WITH(unsigned long long, longs) ORDERED_ROWS(unsigned long long) }
  { WITH(double, doubles) ORDERED(add) ORDERED(sub) }
  { WITH(__half, halves) ATOMIC(atomicAdd, x, return atomicAdd(at, y);) }
  { WITH(__half2, halves) ATOMIC(atomicAdd, x, return atomicAdd(at, y);) }
  { WITH(__nv_bfloat16, bfloats) ATOMIC(atomicAdd, x, return atomicAdd(at, y);) }
  { WITH(__nv_bfloat162, bfloats) ATOMIC(atomicAdd, x, return atomicAdd(at, y);) }
  {
    // A GPU flushes subnormal floats in these sums, so they start from halves.
    WITH(__half, halves)
    SCOPED(atomicAdd, make_float2(x, y), make_float2(y, z))
    SCOPED(atomicAdd, make_float4(x, y, z, x), make_float4(y, z, x, x))
  }
  {
    WITH(unsigned, words)
    SCOPED(atomicExch, make_uint4(x, y, z, x), make_uint4(z, x, y, y))
    SCOPED(atomicCAS, make_uint4(z, z, z, x), make_uint4(z, z, z, y), make_uint4(1, 2, 3, 4))
  }
  {
    WITH(unsigned char, every_byte)
    WIDE_VECTOR(long) WIDE_VECTOR(ulong) WIDE_VECTOR(longlong) WIDE_VECTOR(ulonglong) WIDE_VECTOR(double)
    STEPS(true assumptions, 0, __builtin_assume(threadIdx.x < 32);
          const void* odd = shared.results + 1; const void* same = __builtin_assume_aligned(odd, 16, 8);
          return same == odd;)
    STEPS(fences, 0, __threadfence_cluster(); __nv_atomic_thread_fence(__NV_ATOMIC_SEQ_CST, __NV_THREAD_SCOPE_DEVICE);
          return x;)
    STEPS(clock64, 0, const long long start = clock64(); while (clock64() == start) {} return clock64() > start;)
    STEPS(clock, 0, const clock_t start = clock(); while (clock() == start) {} return x;)
  }
}
// clang-format on

}  // namespace functions
