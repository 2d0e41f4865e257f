// The runtime API: the device.
#include <cuda_runtime_api.h>

#include <algorithm>
#include <array>
#include <cstring>
#include <limits>
#include <optional>

#include "grid.hpp"
#include "memory.hpp"
#include "runtime.hpp"

namespace cohort::detail::sim {
namespace {

struct device_settings {
  unsigned flags = 0;
  cudaFuncCache cache = cudaFuncCachePreferNone;
  std::array<std::size_t, 3> limits{1024, std::size_t{1} << 20, std::size_t{8} << 20};
};

using chosen = guarded<device_settings>;

std::optional<int> attribute_of(const cudaDeviceProp& device, cudaDeviceAttr attribute) {
  switch (attribute) {
    case cudaDevAttrMaxThreadsPerBlock: return device.maxThreadsPerBlock;
    case cudaDevAttrMaxBlockDimX: return device.maxThreadsDim[0];
    case cudaDevAttrMaxBlockDimY: return device.maxThreadsDim[1];
    case cudaDevAttrMaxBlockDimZ: return device.maxThreadsDim[2];
    case cudaDevAttrMaxGridDimX: return device.maxGridSize[0];
    case cudaDevAttrMaxGridDimY: return device.maxGridSize[1];
    case cudaDevAttrMaxGridDimZ: return device.maxGridSize[2];
    case cudaDevAttrMaxSharedMemoryPerBlock: return static_cast<int>(device.sharedMemPerBlock);
    case cudaDevAttrTotalConstantMemory: return static_cast<int>(device.totalConstMem);
    case cudaDevAttrWarpSize: return device.warpSize;
    case cudaDevAttrMaxPitch: return static_cast<int>(device.memPitch);
    case cudaDevAttrMaxRegistersPerBlock: return device.regsPerBlock;
    case cudaDevAttrClockRate: return 1000000;
    case cudaDevAttrTextureAlignment: return static_cast<int>(device.textureAlignment);
    case cudaDevAttrMultiProcessorCount: return device.multiProcessorCount;
    case cudaDevAttrKernelExecTimeout: return 0;
    case cudaDevAttrIntegrated: return device.integrated;
    case cudaDevAttrCanMapHostMemory: return device.canMapHostMemory;
    case cudaDevAttrComputeMode: return 0;
    case cudaDevAttrConcurrentKernels: return device.concurrentKernels;
    case cudaDevAttrEccEnabled: return device.ECCEnabled;
    case cudaDevAttrPciBusId: return device.pciBusID;
    case cudaDevAttrPciDeviceId: return device.pciDeviceID;
    case cudaDevAttrMemoryClockRate: return 1000000;
    case cudaDevAttrGlobalMemoryBusWidth: return device.memoryBusWidth;
    case cudaDevAttrL2CacheSize: return device.l2CacheSize;
    case cudaDevAttrMaxThreadsPerMultiProcessor: return device.maxThreadsPerMultiProcessor;
    case cudaDevAttrAsyncEngineCount: return device.asyncEngineCount;
    case cudaDevAttrUnifiedAddressing: return device.unifiedAddressing;
    case cudaDevAttrPciDomainId: return device.pciDomainID;
    case cudaDevAttrComputeCapabilityMajor: return device.major;
    case cudaDevAttrComputeCapabilityMinor: return device.minor;
    case cudaDevAttrStreamPrioritiesSupported: return device.streamPrioritiesSupported;
    case cudaDevAttrMaxSharedMemoryPerMultiprocessor: return static_cast<int>(device.sharedMemPerMultiprocessor);
    case cudaDevAttrMaxRegistersPerMultiprocessor: return device.regsPerMultiprocessor;
    case cudaDevAttrManagedMemory: return device.managedMemory;
    case cudaDevAttrIsMultiGpuBoard: return device.isMultiGpuBoard;
    case cudaDevAttrPageableMemoryAccess: return device.pageableMemoryAccess;
    case cudaDevAttrConcurrentManagedAccess: return device.concurrentManagedAccess;
    case cudaDevAttrCooperativeLaunch: return device.cooperativeLaunch;
    case cudaDevAttrMaxSharedMemoryPerBlockOptin: return static_cast<int>(device.sharedMemPerBlockOptin);
    case cudaDevAttrHostRegisterSupported: return device.hostRegisterSupported;
    case cudaDevAttrMaxBlocksPerMultiprocessor: return device.maxBlocksPerMultiProcessor;
    case cudaDevAttrReservedSharedMemoryPerBlock: return static_cast<int>(device.reservedSharedMemPerBlock);
    case cudaDevAttrMemoryPoolsSupported: return device.memoryPoolsSupported;
    case cudaDevAttrClusterLaunch: return device.clusterLaunch;
  }
  return std::nullopt;
}

}  // namespace

// Those of sm_90, except that there are just as many multiprocessors as the simulator can keep resident.
cudaDeviceProp device_properties() {
  constexpr std::size_t kib = 1024;
  cudaDeviceProp device{};
  std::strcpy(device.name, "CPU simulator");
  device.major = 9;
  device.maxThreadsPerMultiProcessor = 2 * max_block_threads;
  device.maxBlocksPerMultiProcessor = 16;
  device.multiProcessorCount = resident_block_limit(max_block_threads) / 2;
  device.warpSize = warp_lanes;
  device.maxThreadsPerBlock = max_block_threads;
  std::ranges::copy(max_block_extents, device.maxThreadsDim);
  std::ranges::copy(max_grid_extents, device.maxGridSize);
  device.regsPerBlock = device.regsPerMultiprocessor = 65536;
  device.sharedMemPerBlock = 48 * kib;
  device.sharedMemPerBlockOptin = max_shared_bytes;
  device.reservedSharedMemPerBlock = kib;
  device.sharedMemPerMultiprocessor = max_shared_bytes + kib;
  device.totalGlobalMem = machine_bytes();
  device.totalConstMem = 64 * kib;
  device.memPitch = std::numeric_limits<int>::max();
  device.textureAlignment = 256;
  device.l2CacheSize = 1 << 20;
  device.memoryBusWidth = 64;
  device.streamPrioritiesSupported = device.cooperativeLaunch = device.clusterLaunch = 1;
  device.unifiedAddressing = device.canMapHostMemory = device.hostRegisterSupported = device.memoryPoolsSupported = 1;
  device.managedMemory = device.concurrentManagedAccess = 1;
  return device;
}

}  // namespace cohort::detail::sim

inline namespace cohort_runtime {

using namespace cohort::detail::sim;

cudaError_t cudaGetDeviceCount(int* count) { return give(count, 1); }
cudaError_t cudaGetDevice(int* device) { return give(device, 0); }
cudaError_t cudaSetDevice(int device) { return require(device == 0, cudaErrorInvalidDevice); }
cudaError_t cudaRuntimeGetVersion(int* version) { return give(version, CUDART_VERSION); }
cudaError_t cudaDriverGetVersion(int* version) { return give(version, CUDART_VERSION); }
cudaError_t cudaDeviceSynchronize() { return wait_for_kernels(); }

cudaError_t cudaGetDeviceProperties(cudaDeviceProp* properties, int device) {
  return device == 0 ? give(properties, device_properties()) : refuse(cudaErrorInvalidDevice);
}

cudaError_t cudaDeviceGetAttribute(int* value, cudaDeviceAttr attribute, int device) {
  if (device != 0) return refuse(cudaErrorInvalidDevice);
  const std::optional<int> found = attribute_of(device_properties(), attribute);
  return found ? give(value, *found) : refuse(cudaErrorInvalidValue);
}

cudaError_t cudaDeviceCanAccessPeer(int* can_access, int device, int peer) {
  return device == 0 && peer == 0 ? give(can_access, 0) : refuse(cudaErrorInvalidDevice);
}

cudaError_t cudaDeviceReset() {
  take_fault();
  release_runtime_memory();
  forget_streams();
  forget_functions();
  *chosen{} = {};
  return cudaSuccess;
}

cudaError_t cudaSetDeviceFlags(unsigned flags) {
  if (flags > 0xFF) return refuse(cudaErrorInvalidValue);
  chosen {
  } -> flags = flags;
  return cudaSuccess;
}

cudaError_t cudaGetDeviceFlags(unsigned* flags) {
  return give(flags, chosen {} -> flags | cudaDeviceMapHost);
}

cudaError_t cudaDeviceSetLimit(cudaLimit limit, std::size_t value) {
  if (limit > cudaLimitMallocHeapSize) return refuse(cudaErrorUnsupportedLimit);
  chosen {
  } -> limits[limit] = value;
  return cudaSuccess;
}

cudaError_t cudaDeviceGetLimit(std::size_t* value, cudaLimit limit) {
  return limit > cudaLimitMallocHeapSize ? refuse(cudaErrorUnsupportedLimit) : give(value, chosen {} -> limits[limit]);
}

cudaError_t cudaDeviceSetCacheConfig(cudaFuncCache preference) {
  if (preference > cudaFuncCachePreferEqual) return refuse(cudaErrorInvalidValue);
  chosen {
  } -> cache = preference;
  return cudaSuccess;
}

cudaError_t cudaDeviceGetCacheConfig(cudaFuncCache* preference) {
  return give(preference, chosen {} -> cache);
}

}  // namespace cohort_runtime
