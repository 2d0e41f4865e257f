// The atomics that name a memory order and a scope. All are sequentially consistent, for the whole machine.
#pragma once

#include <cohort/sim/cuda/atomics.hpp>

#include <type_traits>

enum {
  __NV_ATOMIC_RELAXED,
  __NV_ATOMIC_CONSUME,
  __NV_ATOMIC_ACQUIRE,
  __NV_ATOMIC_RELEASE,
  __NV_ATOMIC_ACQ_REL,
  __NV_ATOMIC_SEQ_CST
};

enum {
  __NV_THREAD_SCOPE_THREAD,
  __NV_THREAD_SCOPE_BLOCK,
  __NV_THREAD_SCOPE_CLUSTER,
  __NV_THREAD_SCOPE_DEVICE,
  __NV_THREAD_SCOPE_SYSTEM
};

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are parts of declarations.
#define COHORT_SIM_ORDER int /*order*/, int /*scope*/ = 0

#define COHORT_SIM_FETCH(name, result)                                                                         \
  template <class T>                                                                                           \
  T name(T* address, std::type_identity_t<T> value, COHORT_SIM_ORDER) {                                        \
    return cohort::detail::sim::atomic_update(address, value, [&]([[maybe_unused]] T old) { return result; }); \
  }

#define COHORT_SIM_UPDATE(name, result)                                                  \
  COHORT_SIM_FETCH(__nv_atomic_fetch_##name, result)                                     \
  template <class T>                                                                     \
  void __nv_atomic_##name(T* address, std::type_identity_t<T> value, COHORT_SIM_ORDER) { \
    __nv_atomic_fetch_##name(address, value, 0);                                         \
  }
// NOLINTEND(bugprone-macro-parentheses)

COHORT_SIM_UPDATE(add, cohort::detail::sim::wrapping_add(old, value))
COHORT_SIM_UPDATE(sub, cohort::detail::sim::wrapping_add(old, cohort::detail::sim::wrapping_sub(T{0}, value)))
COHORT_SIM_UPDATE(min, value < old ? value : old)
COHORT_SIM_UPDATE(max, value > old ? value : old)
COHORT_SIM_UPDATE(and, (old & value))
COHORT_SIM_UPDATE(or, old | value)
COHORT_SIM_UPDATE(xor, old ^ value)
COHORT_SIM_FETCH(__nv_atomic_exchange_n, value)

template <class T>
void __nv_atomic_exchange(T* address, const T* value, T* old, COHORT_SIM_ORDER) {
  *old = __nv_atomic_exchange_n(address, *value, 0);
}

template <class T>
void __nv_atomic_store_n(T* address, std::type_identity_t<T> value, COHORT_SIM_ORDER) {
  __nv_atomic_exchange_n(address, value, 0);
}

template <class T>
void __nv_atomic_store(T* address, const T* value, COHORT_SIM_ORDER) {
  __nv_atomic_exchange_n(address, *value, 0);
}

template <class T>
void __nv_atomic_load(const T* address, T* value, COHORT_SIM_ORDER) {
  __atomic_load(address, value, __ATOMIC_SEQ_CST);
  cohort::detail::sim::after_atomic(address, 0, false);
}

template <class T>
T __nv_atomic_load_n(const T* address, COHORT_SIM_ORDER) {
  T value;
  __nv_atomic_load(address, &value, 0);
  return value;
}

template <class T>
bool __nv_atomic_compare_exchange_n(T* address, T* expected, std::type_identity_t<T> value, bool /*weak*/,
                                    int /*order_of_success*/, COHORT_SIM_ORDER) {
  const auto matches = [bits = cohort::detail::sim::bits_of(*expected)](T old) {
    return cohort::detail::sim::bits_of(old) == bits;
  };
  *expected = cohort::detail::sim::atomic_update(address, *expected, [&](T old) { return matches(old) ? value : old; });
  return matches(*expected);
}

template <class T>
bool __nv_atomic_compare_exchange(T* address, T* expected, const T* value, bool /*weak*/, int /*order_of_success*/,
                                  COHORT_SIM_ORDER) {
  return __nv_atomic_compare_exchange_n(address, expected, *value, false, 0, 0);
}

template <class = void>
void __nv_atomic_thread_fence(COHORT_SIM_ORDER) {
  cohort::detail::sim::device_fence();
}

template <class = void>
void __threadfence_cluster() {
  cohort::detail::sim::device_fence();
}

#undef COHORT_SIM_UPDATE
#undef COHORT_SIM_FETCH
#undef COHORT_SIM_ORDER
