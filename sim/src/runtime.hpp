// What the parts of the runtime API share. Each function that gives an error also makes it the thread's last.
#pragma once

#include <cohort/sim/runtime/device.hpp>
#include <cohort/sim/runtime/streams.hpp>
#include <cstring>
#include <type_traits>

#include "guarded.hpp"

namespace cohort::detail::sim {

cudaError_t refuse(cudaError_t code);

inline cudaError_t require(bool condition, cudaError_t otherwise = cudaErrorInvalidValue) {
  return condition ? cudaSuccess : refuse(otherwise);
}

/// Stores a call's result. A `void**` may stand for a pointer to any pointer, so it goes bytewise.
template <class T>
cudaError_t give(T* result, const std::type_identity_t<T>& value) {
  if (result == nullptr) return refuse(cudaErrorInvalidValue);
  std::memcpy(static_cast<void*>(result), &value, sizeof value);
  return cudaSuccess;
}

/// The failure of a kernel that no call has waited for yet.
cudaError_t wait_for_kernels();

cudaError_t check_stream(cudaStream_t stream);
cudaDeviceProp device_properties();

void forget_streams();
void forget_functions();

}  // namespace cohort::detail::sim
