// CUDA's atomics. They are inline so that the user's sanitizer flags apply to them.
#pragma once

#include <cohort/sim/cuda/bits.hpp>
#include <cohort/sim/cuda/vector_types.hpp>
#include <cohort/sim/device.hpp>

#include <type_traits>

namespace cohort::detail::sim {

/// Replaces `*address` by `update(*address)` and returns the old value.
template <class T, class Update>
T atomic_update(T* address, T operand, Update update) {
  T before;
  __atomic_load(address, &before, __ATOMIC_RELAXED);
  T after = update(before);
  while (!__atomic_compare_exchange(address, &before, &after, false, __ATOMIC_SEQ_CST, __ATOMIC_RELAXED)) {
    after = update(before);
  }
  after_atomic(address, bits_of(operand), bits_of(before) != bits_of(after));
  return before;
}

/// Copies the 16 bytes at `address` to `old`, and replaces them by `value` if they equal `expected` or that is null.
void exchange_16_bytes(void* address, const void* expected, const void* value, void* old);

template <class T>
T exchanged(T* address, const std::type_identity_t<T>* expected, T value) {
  static_assert(alignof(T) >= 16 && std::is_trivially_copyable_v<T>,
                "cohort: an atomic of 16 bytes needs a trivially copyable type that is aligned to 16");
  T old = value;
  exchange_16_bytes(address, expected, &value, &old);
  return old;
}

// Signed atomics wrap.
template <class T>
using wrapping = std::conditional_t<std::is_integral_v<T>, unsigned long long, T>;

template <class T>
constexpr T wrapping_add(T x, T y) {
  return static_cast<T>(static_cast<wrapping<T>>(x) + static_cast<wrapping<T>>(y));
}

template <class T>
constexpr T wrapping_sub(T x, T y) {
  return static_cast<T>(static_cast<wrapping<T>>(x) - static_cast<wrapping<T>>(y));
}

}  // namespace cohort::detail::sim

// Overloads rather than templates, so that an operand converts as it does in CUDA. Every scope is the whole machine.
// NOLINTBEGIN(bugprone-macro-parentheses): T is a type.
#define COHORT_SIM_ATOMIC(name, T, result)                                                                     \
  inline T name(T* address, T value) {                                                                         \
    return cohort::detail::sim::atomic_update(address, value, [&]([[maybe_unused]] T old) { return result; }); \
  }                                                                                                            \
  inline T name##_block(T* address, T value) { return name(address, value); }                                  \
  inline T name##_system(T* address, T value) { return name(address, value); }

#define COHORT_SIM_ATOMIC_CAS(T)                                                                            \
  inline T atomicCAS(T* address, T expected, T value) {                                                     \
    return cohort::detail::sim::atomic_update(address, expected,                                            \
                                              [&](T old) { return old == expected ? value : old; });        \
  }                                                                                                         \
  inline T atomicCAS_block(T* address, T expected, T value) { return atomicCAS(address, expected, value); } \
  inline T atomicCAS_system(T* address, T expected, T value) { return atomicCAS(address, expected, value); }
// NOLINTEND(bugprone-macro-parentheses)

#define COHORT_SIM_INTEGER_ATOMICS(T)                        \
  COHORT_SIM_ATOMIC(atomicMin, T, value < old ? value : old) \
  COHORT_SIM_ATOMIC(atomicMax, T, value > old ? value : old) \
  COHORT_SIM_ATOMIC(atomicAnd, T, (old & value))             \
  COHORT_SIM_ATOMIC(atomicOr, T, old | value)                \
  COHORT_SIM_ATOMIC(atomicXor, T, old ^ value)

COHORT_SIM_ATOMIC(atomicAdd, int, cohort::detail::sim::wrapping_add(old, value))
COHORT_SIM_ATOMIC(atomicAdd, unsigned, old + value)
COHORT_SIM_ATOMIC(atomicAdd, unsigned long long, old + value)
COHORT_SIM_ATOMIC(atomicAdd, float, old + value)
COHORT_SIM_ATOMIC(atomicAdd, double, old + value)
COHORT_SIM_ATOMIC(atomicSub, int, cohort::detail::sim::wrapping_sub(old, value))
COHORT_SIM_ATOMIC(atomicSub, unsigned, old - value)
COHORT_SIM_ATOMIC(atomicExch, int, value)
COHORT_SIM_ATOMIC(atomicExch, unsigned, value)
COHORT_SIM_ATOMIC(atomicExch, unsigned long long, value)
COHORT_SIM_ATOMIC(atomicExch, float, value)
COHORT_SIM_ATOMIC(atomicInc, unsigned, old >= value ? 0 : old + 1)
COHORT_SIM_ATOMIC(atomicDec, unsigned, old == 0 || old > value ? value : old - 1)
COHORT_SIM_INTEGER_ATOMICS(int)
COHORT_SIM_INTEGER_ATOMICS(unsigned)
COHORT_SIM_INTEGER_ATOMICS(long long)
COHORT_SIM_INTEGER_ATOMICS(unsigned long long)
COHORT_SIM_ATOMIC_CAS(int)
COHORT_SIM_ATOMIC_CAS(unsigned)
COHORT_SIM_ATOMIC_CAS(unsigned short)
COHORT_SIM_ATOMIC_CAS(unsigned long long)

// As on a GPU, the sum of a vector is atomic in each element, and not as a whole.
// clang-format off
#define COHORT_SIM_WIDE_ATOMICS(scope)                                                                         \
  template <class = void> float2 atomicAdd##scope(float2* address, float2 value) {                             \
    return {atomicAdd(&address->x, value.x), atomicAdd(&address->y, value.y)};                                 \
  }                                                                                                            \
  template <class = void> float4 atomicAdd##scope(float4* address, float4 value) {                             \
    return {atomicAdd(&address->x, value.x), atomicAdd(&address->y, value.y),                                  \
            atomicAdd(&address->z, value.z), atomicAdd(&address->w, value.w)};                                 \
  }                                                                                                            \
  template <class T> requires(sizeof(T) == 16) T atomicExch##scope(T* address, T value) {                      \
    return cohort::detail::sim::exchanged(address, nullptr, value);                                            \
  }                                                                                                            \
  template <class T> requires(sizeof(T) == 16) T atomicCAS##scope(T* address, T expected, T value) {           \
    return cohort::detail::sim::exchanged(address, &expected, value);                                          \
  }
// clang-format on

COHORT_SIM_WIDE_ATOMICS()
COHORT_SIM_WIDE_ATOMICS(_block)
COHORT_SIM_WIDE_ATOMICS(_system)

#undef COHORT_SIM_WIDE_ATOMICS
#undef COHORT_SIM_INTEGER_ATOMICS
#undef COHORT_SIM_ATOMIC_CAS
#undef COHORT_SIM_ATOMIC
