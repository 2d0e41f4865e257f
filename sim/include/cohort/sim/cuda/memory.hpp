// Loads and stores with cache hints, which change no value.
#pragma once

#include <cohort/sim/device.hpp>

#include <type_traits>

namespace cohort::detail::sim {

/// A GPU faults on a misaligned access that a CPU would let through.
template <class T>
T* aligned(T* address) {
  if (reinterpret_cast<std::uintptr_t>(address) % alignof(T) != 0) fail("misaligned address in a load or store");
  return address;
}

}  // namespace cohort::detail::sim

// clang-format off
template <class T> T __ldg(const T* address) { return *cohort::detail::sim::aligned(address); }
template <class T> T __ldca(const T* address) { return __ldg(address); }
template <class T> T __ldcs(const T* address) { return __ldg(address); }
template <class T> T __ldlu(const T* address) { return __ldg(address); }
template <class T> T __ldcg(const T* address) { return __ldg(address); }

template <class T> void __stwb(T* address, std::type_identity_t<T> value) {
  *cohort::detail::sim::aligned(address) = value;
}
template <class T> void __stcg(T* address, std::type_identity_t<T> value) { __stwb(address, value); }
template <class T> void __stcs(T* address, std::type_identity_t<T> value) { __stwb(address, value); }
template <class T> void __stwt(T* address, std::type_identity_t<T> value) { __stwb(address, value); }
// clang-format on

/// Kernels poll with this one, so it yields.
template <class T>
T __ldcv(const T* address) {
  cohort::detail::sim::after_atomic(address, 0, false);
  return __ldg(address);
}
