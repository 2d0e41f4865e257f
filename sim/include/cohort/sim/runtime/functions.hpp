// A kernel's attributes and occupancy. Its registers, `__shared__` variables and launch bounds are unknown here.
#pragma once

#include <cohort/sim/runtime/device.hpp>
#include <cstddef>

struct cudaFuncAttributes {
  std::size_t sharedSizeBytes, constSizeBytes, localSizeBytes;
  int maxThreadsPerBlock, numRegs, ptxVersion, binaryVersion;
  int maxDynamicSharedSizeBytes, preferredShmemCarveout, nonPortableClusterSizeAllowed;
};

enum cudaFuncAttribute : unsigned {
  cudaFuncAttributeMaxDynamicSharedMemorySize = 8,
  cudaFuncAttributePreferredSharedMemoryCarveout = 9,
  cudaFuncAttributeNonPortableClusterSizeAllowed = 14
};

enum cudaSharedCarveout {
  cudaSharedmemCarveoutDefault = -1,
  cudaSharedmemCarveoutMaxL1 = 0,
  cudaSharedmemCarveoutMaxShared = 100
};

inline constexpr unsigned cudaOccupancyDefault = 0, cudaOccupancyDisableCachingOverride = 1;

namespace cohort::detail::sim {

/// A kernel, with or without its type.
struct any_kernel {
  const void* address;

  any_kernel(const void* kernel) : address{kernel} {}
  template <class... Parameters>
  any_kernel(void (*kernel)(Parameters...)) : address{reinterpret_cast<const void*>(kernel)} {}
};

/// Finds the largest block of those that keep the most threads resident, and the grid that then fills the device.
cudaError_t find_best_block(int* grid, int* block, any_kernel kernel, int most_threads,
                            std::size_t (*shared_bytes)(void* context, int threads), void* context);

}  // namespace cohort::detail::sim

inline namespace cohort_runtime {

cudaError_t cudaFuncGetAttributes(cudaFuncAttributes* attributes, cohort::detail::sim::any_kernel kernel);
cudaError_t cudaFuncSetAttribute(cohort::detail::sim::any_kernel kernel, cudaFuncAttribute attribute, int value);
cudaError_t cudaFuncSetCacheConfig(cohort::detail::sim::any_kernel kernel, cudaFuncCache preference);

cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessor(int* blocks, cohort::detail::sim::any_kernel kernel,
                                                          int threads, std::size_t shared_bytes);
cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(int* blocks, cohort::detail::sim::any_kernel kernel,
                                                                   int threads, std::size_t shared_bytes,
                                                                   unsigned flags);

template <class Function>
cudaError_t cudaOccupancyMaxPotentialBlockSizeVariableSMem(int* grid, int* block,
                                                           cohort::detail::sim::any_kernel kernel,
                                                           Function shared_bytes, int most_threads = 0) {
  const auto call = [](void* function, int threads) {
    return static_cast<std::size_t>((*static_cast<Function*>(function))(threads));
  };
  return cohort::detail::sim::find_best_block(grid, block, kernel, most_threads, call, &shared_bytes);
}

inline cudaError_t cudaOccupancyMaxPotentialBlockSize(int* grid, int* block, cohort::detail::sim::any_kernel kernel,
                                                      std::size_t shared_bytes = 0, int most_threads = 0) {
  return cudaOccupancyMaxPotentialBlockSizeVariableSMem(
      grid, block, kernel, [=](int) { return shared_bytes; }, most_threads);
}

}  // namespace cohort_runtime
