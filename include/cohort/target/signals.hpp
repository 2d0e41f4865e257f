// Words through which running blocks tell each other something.
#pragma once

#include <cohort/core/config.hpp>
#include <cohort/target/thread.hpp>

namespace cohort::detail::target {

using signal = unsigned long long;

// These two move a word whole and past the L1 cache, and order no other access.
COHORT_DEVICE signal read_signal(signal* from) {
#if defined(__CUDACC__)
  signal value;
  asm volatile("ld.relaxed.gpu.global.u64 %0, [%1];" : "=l"(value) : "l"(from) : "memory");
  return value;
#else
  return atomicAdd(from, signal{0});
#endif
}

COHORT_DEVICE void write_signal(signal* to, signal value) {
#if defined(__CUDACC__)
  asm volatile("st.relaxed.gpu.global.u64 [%0], %1;" ::"l"(to), "l"(value) : "memory");
#else
  atomicExch(to, value);
#endif
}

// Adds one and gives the earlier value. A thread then sees what those that counted before it had written.
COHORT_DEVICE signal count_in(signal* counter) {
#if defined(__CUDACC__)
  signal before;
  asm volatile("atom.acq_rel.gpu.global.add.u64 %0, [%1], 1;" : "=l"(before) : "l"(counter) : "memory");
  return before;
#else
  return atomicAdd(counter, signal{1});
#endif
}

// Writes `value` if the word holds `expected`, and gives what it held.
template <class T>
COHORT_DEVICE T replace_if(T* word, T expected, T value) {
  return atomicCAS(word, expected, value);
}

// Several threads may raise the same flag at once.
COHORT_DEVICE void raise_flag(bool* flag) {
#if defined(__CUDACC__)
  *flag = true;
#else
  __atomic_store_n(flag, true, __ATOMIC_RELAXED);
#endif
}

template <class T>
COHORT_DEVICE void set_bits(T* word, T bits) {
  atomicOr(word, bits);
}

}  // namespace cohort::detail::target
