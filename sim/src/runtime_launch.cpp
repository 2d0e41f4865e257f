// The runtime API: which launches a kernel's attributes and the device's size allow.
#include <algorithm>
#include <cohort/sim/runtime/functions.hpp>
#include <cohort/sim/runtime/launch.hpp>
#include <map>
#include <span>

#include "grid.hpp"
#include "runtime.hpp"

namespace cohort::detail::sim {
namespace {

using functions = guarded<std::map<const void*, cudaFuncAttributes>>;

cudaFuncAttributes& attributes_of(const functions& known, const void* kernel) {
  cudaFuncAttributes fresh{};
  fresh.maxThreadsPerBlock = max_block_threads;
  fresh.numRegs = 32;  // As many as never limit the occupancy.
  fresh.ptxVersion = fresh.binaryVersion = 90;
  fresh.maxDynamicSharedSizeBytes = static_cast<int>(device_properties().sharedMemPerBlock);
  fresh.preferredShmemCarveout = cudaSharedmemCarveoutDefault;
  return known->try_emplace(kernel, fresh).first->second;
}

bool allows_shared(const void* kernel, std::size_t bytes) {
  return bytes <= static_cast<std::size_t>(attributes_of(functions{}, kernel).maxDynamicSharedSizeBytes);
}

int occupancy(const void* kernel, unsigned threads, std::size_t shared_bytes) {
  if (threads > max_block_threads || !allows_shared(kernel, shared_bytes)) return 0;
  const cudaDeviceProp device = device_properties();
  const int by_threads = device.maxThreadsPerMultiProcessor / static_cast<int>(warps_for(threads) * warp_lanes);
  const auto by_memory = device.sharedMemPerMultiprocessor / (shared_bytes + device.reservedSharedMemPerBlock);
  return std::min({device.maxBlocksPerMultiProcessor, by_threads, static_cast<int>(by_memory)});
}

bool lies_within(const unsigned (&given)[3], const unsigned (&most)[3]) {
  return std::ranges::equal(given, most,
                            [](unsigned extent, unsigned limit) { return extent >= 1 && extent <= limit; });
}

bool has_valid_cluster(const launch_shape& shape) {
  return lies_within(shape.cluster, {max_cluster_blocks, max_cluster_blocks, max_cluster_blocks}) &&
         volume(shape.cluster) <= max_cluster_blocks &&
         std::ranges::equal(shape.grid, shape.cluster,
                            [](unsigned blocks, unsigned step) { return blocks % step == 0; });
}

launch_shape shape_of(const cudaLaunchConfig_t& config) {
  const dim3 grid = config.gridDim, block = config.blockDim;
  uint3 cluster{1, 1, 1};
  bool cooperative = false;
  for (const cudaLaunchAttribute& attribute : std::span{config.attrs, config.numAttrs}) {
    if (attribute.id == cudaLaunchAttributeCooperative) cooperative = attribute.val.cooperative != 0;
    if (attribute.id == cudaLaunchAttributeClusterDimension) cluster = attribute.val.clusterDim;
  }
  return {{grid.x, grid.y, grid.z},
          {block.x, block.y, block.z},
          {cluster.x, cluster.y, cluster.z},
          config.dynamicSmemBytes,
          cooperative};
}

}  // namespace

void forget_functions() {
  functions { } -> clear(); }

cudaError_t admit_launch(const cudaLaunchConfig_t* config, const void* kernel, bool has_arguments,
                         launch_shape& shape) {
  if (kernel == nullptr) return refuse(cudaErrorInvalidDeviceFunction);
  if (config == nullptr || !has_arguments || (config->numAttrs > 0 && config->attrs == nullptr))
    return refuse(cudaErrorInvalidValue);
  if (const cudaError_t code = check_stream(config->stream)) return code;
  shape = shape_of(*config);
  if (!lies_within(shape.grid, max_grid_extents) || !lies_within(shape.block, max_block_extents) ||
      volume(shape.block) > max_block_threads) {
    return refuse(cudaErrorInvalidValue);
  }
  if (!has_valid_cluster(shape)) return refuse(cudaErrorInvalidClusterSize);
  const int on_each = occupancy(kernel, static_cast<unsigned>(volume(shape.block)), shape.shared_bytes);
  if (on_each == 0) return refuse(cudaErrorInvalidValue);
  const auto resident = static_cast<unsigned>(on_each * device_properties().multiProcessorCount);
  return require(!shape.cooperative || volume(shape.grid) <= resident, cudaErrorCooperativeLaunchTooLarge);
}

cudaError_t find_best_block(int* grid, int* block, any_kernel kernel, int most_threads,
                            std::size_t (*shared_bytes)(void*, int), void* context) {
  if (kernel.address == nullptr) return refuse(cudaErrorInvalidDeviceFunction);
  if (grid == nullptr || block == nullptr || most_threads < 0) return refuse(cudaErrorInvalidValue);
  const cudaDeviceProp device = device_properties();
  int threads = most_threads == 0 ? device.maxThreadsPerBlock : std::min(most_threads, device.maxThreadsPerBlock);
  *grid = *block = 0;
  for (; threads > 0; threads = (threads - 1) / device.warpSize * device.warpSize) {
    const int blocks = occupancy(kernel.address, static_cast<unsigned>(threads), shared_bytes(context, threads)) *
                       device.multiProcessorCount;
    if (blocks * threads <= *grid * *block) continue;
    *grid = blocks;
    *block = threads;
  }
  return cudaSuccess;
}

}  // namespace cohort::detail::sim

inline namespace cohort_runtime {

using namespace cohort::detail::sim;

cudaError_t cudaFuncGetAttributes(cudaFuncAttributes* attributes, any_kernel kernel) {
  if (kernel.address == nullptr) return refuse(cudaErrorInvalidDeviceFunction);
  return give(attributes, attributes_of(functions{}, kernel.address));
}

cudaError_t cudaFuncSetAttribute(any_kernel kernel, cudaFuncAttribute attribute, int value) {
  if (kernel.address == nullptr) return refuse(cudaErrorInvalidDeviceFunction);
  const auto set = [&](int cudaFuncAttributes::* field, int least, int most) {
    if (value < least || value > most) return refuse(cudaErrorInvalidValue);
    return give(&(attributes_of(functions{}, kernel.address).*field), value);
  };
  switch (attribute) {
    case cudaFuncAttributeMaxDynamicSharedMemorySize:
      return set(&cudaFuncAttributes::maxDynamicSharedSizeBytes, 0, max_shared_bytes);
    case cudaFuncAttributePreferredSharedMemoryCarveout:
      return set(&cudaFuncAttributes::preferredShmemCarveout, -1, 100);
    case cudaFuncAttributeNonPortableClusterSizeAllowed:
      return set(&cudaFuncAttributes::nonPortableClusterSizeAllowed, 0, 1);
  }
  return refuse(cudaErrorInvalidValue);
}

cudaError_t cudaFuncSetCacheConfig(any_kernel kernel, cudaFuncCache preference) {
  return kernel.address == nullptr ? refuse(cudaErrorInvalidDeviceFunction)
                                   : require(preference <= cudaFuncCachePreferEqual);
}

cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessor(int* blocks, any_kernel kernel, int threads,
                                                          std::size_t shared_bytes) {
  return cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(blocks, kernel, threads, shared_bytes, 0);
}

cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(int* blocks, any_kernel kernel, int threads,
                                                                   std::size_t shared_bytes, unsigned flags) {
  if (kernel.address == nullptr) return refuse(cudaErrorInvalidDeviceFunction);
  if (threads < 1 || flags > cudaOccupancyDisableCachingOverride) return refuse(cudaErrorInvalidValue);
  return give(blocks, occupancy(kernel.address, static_cast<unsigned>(threads), shared_bytes));
}

}  // namespace cohort_runtime
