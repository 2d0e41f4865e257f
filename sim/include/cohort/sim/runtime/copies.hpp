// Copies and fills, also of `__device__` and `__constant__` variables.
#pragma once

#include <cohort/sim/runtime/streams.hpp>
#include <cstddef>
#include <type_traits>

enum cudaMemcpyKind : unsigned {
  cudaMemcpyHostToHost,
  cudaMemcpyHostToDevice,
  cudaMemcpyDeviceToHost,
  cudaMemcpyDeviceToDevice,
  cudaMemcpyDefault
};

namespace cohort::detail::sim {

/// A variable, or as CUDA's C functions take it, a `const void*` to one. The size is then unknown, and 0 here.
struct symbol {
  const void* address;
  std::size_t bytes = 0;

  template <class T>
  symbol(const T& variable) {
    if constexpr (std::is_same_v<T, const void*>) {
      address = variable;
    } else {
      address = const_cast<const void*>(static_cast<const volatile void*>(__builtin_addressof(variable)));
      bytes = sizeof(T);
    }
  }
};

}  // namespace cohort::detail::sim

inline namespace cohort_runtime {

cudaError_t cudaMemcpy(void* to, const void* from, std::size_t bytes, cudaMemcpyKind kind);
cudaError_t cudaMemcpyAsync(void* to, const void* from, std::size_t bytes, cudaMemcpyKind kind,
                            cudaStream_t stream = nullptr);
cudaError_t cudaMemcpy2D(void* to, std::size_t to_pitch, const void* from, std::size_t from_pitch, std::size_t width,
                         std::size_t height, cudaMemcpyKind kind);
cudaError_t cudaMemcpy2DAsync(void* to, std::size_t to_pitch, const void* from, std::size_t from_pitch,
                              std::size_t width, std::size_t height, cudaMemcpyKind kind,
                              cudaStream_t stream = nullptr);

cudaError_t cudaMemset(void* to, int byte, std::size_t bytes);
cudaError_t cudaMemsetAsync(void* to, int byte, std::size_t bytes, cudaStream_t stream = nullptr);
cudaError_t cudaMemset2D(void* to, std::size_t pitch, int byte, std::size_t width, std::size_t height);
cudaError_t cudaMemset2DAsync(void* to, std::size_t pitch, int byte, std::size_t width, std::size_t height,
                              cudaStream_t stream = nullptr);

cudaError_t cudaMemcpyToSymbol(cohort::detail::sim::symbol to, const void* from, std::size_t bytes,
                               std::size_t offset = 0, cudaMemcpyKind kind = cudaMemcpyHostToDevice);
cudaError_t cudaMemcpyToSymbolAsync(cohort::detail::sim::symbol to, const void* from, std::size_t bytes,
                                    std::size_t offset = 0, cudaMemcpyKind kind = cudaMemcpyHostToDevice,
                                    cudaStream_t stream = nullptr);
cudaError_t cudaMemcpyFromSymbol(void* to, cohort::detail::sim::symbol from, std::size_t bytes, std::size_t offset = 0,
                                 cudaMemcpyKind kind = cudaMemcpyDeviceToHost);
cudaError_t cudaMemcpyFromSymbolAsync(void* to, cohort::detail::sim::symbol from, std::size_t bytes,
                                      std::size_t offset = 0, cudaMemcpyKind kind = cudaMemcpyDeviceToHost,
                                      cudaStream_t stream = nullptr);
cudaError_t cudaGetSymbolAddress(void** pointer, cohort::detail::sim::symbol variable);
cudaError_t cudaGetSymbolSize(std::size_t* bytes, cohort::detail::sim::symbol variable);

}  // namespace cohort_runtime
