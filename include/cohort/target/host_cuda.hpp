// The host half of the target on the CUDA runtime.
#pragma once

#include <cuda_runtime.h>

#include <array>
#include <cstddef>
#include <cstdint>
#include <map>
#include <mutex>
#include <string>
#include <tuple>

#include <cohort/target/launch_shape.hpp>

namespace cohort::detail::target {

inline status status_of(cudaError_t code) {
  if (code == cudaSuccess) return {};
  cudaGetLastError();  // The caller reports it, so it must not surface again in an unrelated call.
  return cudaGetErrorString(code);
}

inline status allocate(void*& pointer, std::size_t bytes) { return status_of(cudaMalloc(&pointer, bytes)); }

inline void release(void* pointer) { cudaFree(pointer); }

inline status synchronize(stream queue) { return status_of(cudaStreamSynchronize(queue)); }

inline status synchronize_device() { return status_of(cudaDeviceSynchronize()); }

// Returns once the bytes have arrived, in either direction.
inline status copy(void* to, const void* from, std::size_t bytes, stream queue) {
  status failure = status_of(cudaMemcpyAsync(to, from, bytes, cudaMemcpyDefault, queue));
  return failure.empty() ? synchronize(queue) : failure;
}

inline status fill_bytes(void* to, int byte, std::size_t bytes, stream queue) {
  return status_of(cudaMemsetAsync(to, byte, bytes, queue));
}

inline bool is_capturing(stream queue) {
  cudaStreamCaptureStatus state = cudaStreamCaptureStatusNone;
  return cudaStreamIsCapturing(queue, &state) == cudaErrorStreamCaptureImplicit || state != cudaStreamCaptureStatusNone;
}

// Remembers an answer for each device, kernel and size. Set-up calls are allowed while a graph is being captured.
template <class Value, class Find>
status remembered(Value& value, const void* kernel, std::size_t size, Find find) {
  static std::mutex guard;
  static std::map<std::tuple<int, const void*, std::size_t>, Value> known;
  int device = 0;
  if (const cudaError_t code = cudaGetDevice(&device); code != cudaSuccess) return status_of(code);
  const std::lock_guard lock(guard);
  if (const auto found = known.find({device, kernel, size}); found != known.end()) {
    value = found->second;
    return {};
  }
  cudaStreamCaptureMode mode = cudaStreamCaptureModeRelaxed;
  cudaThreadExchangeStreamCaptureMode(&mode);
  const cudaError_t code = find(device);
  cudaThreadExchangeStreamCaptureMode(&mode);
  if (code == cudaSuccess) known.emplace(std::tuple{device, kernel, size}, value);
  return status_of(code);
}

// The library has a pool of its own, because the default one gives its memory back at every synchronisation.
inline status allocate_in_order(void*& pointer, std::size_t bytes, stream queue) {
  cudaMemPool_t pool = nullptr;
  const status failure = remembered(pool, nullptr, 0, [&](int device) {
    cudaMemPoolProps properties{};
    properties.allocType = cudaMemAllocationTypePinned;
    properties.location.type = cudaMemLocationTypeDevice;
    properties.location.id = device;
    std::uint64_t kept_bytes = std::uint64_t{64} << 20;
    const cudaError_t code = cudaMemPoolCreate(&pool, &properties);
    return code != cudaSuccess ? code : cudaMemPoolSetAttribute(pool, cudaMemPoolAttrReleaseThreshold, &kept_bytes);
  });
  return failure.empty() ? status_of(cudaMallocFromPoolAsync(&pointer, bytes, pool, queue)) : failure;
}

inline void release_in_order(void* pointer, stream queue) { cudaFreeAsync(pointer, queue); }

// The architecture that the kernel's code was compiled for, which may be older than the device.
inline status compiled_arch(int& arch, const void* kernel) {
  return remembered(arch, kernel, 0, [&](int /*device*/) {
    cudaFuncAttributes attributes{};
    const cudaError_t code = cudaFuncGetAttributes(&attributes, kernel);
    arch = attributes.ptxVersion;
    return code;
  });
}

// Static and dynamic shared memory together pass 48 KiB only on request.
inline cudaError_t allow_shared_bytes(const void* kernel, std::size_t bytes) {
  if (bytes == 0) return cudaSuccess;
  static std::mutex guard;
  const std::lock_guard lock(guard);
  cudaFuncAttributes attributes{};
  const cudaError_t code = cudaFuncGetAttributes(&attributes, kernel);
  if (code != cudaSuccess || bytes <= static_cast<std::size_t>(attributes.maxDynamicSharedSizeBytes)) return code;
  return cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize, static_cast<int>(bytes));
}

inline cudaError_t find_resident_blocks(int& blocks, int device, const void* kernel, int threads, std::size_t shared) {
  int multiprocessors = 0;
  int on_each = 0;
  cudaError_t code = allow_shared_bytes(kernel, shared);
  if (code == cudaSuccess) code = cudaDeviceGetAttribute(&multiprocessors, cudaDevAttrMultiProcessorCount, device);
  if (code == cudaSuccess) code = cudaOccupancyMaxActiveBlocksPerMultiprocessor(&on_each, kernel, threads, shared);
  blocks = multiprocessors * on_each;
  return code;
}

// The most blocks that a cooperative launch of the kernel may have.
inline status resident_blocks(int& blocks, const void* kernel, int threads, std::size_t shared_bytes) {
  int device = 0;
  const cudaError_t code = cudaGetDevice(&device);
  return status_of(code != cudaSuccess ? code : find_resident_blocks(blocks, device, kernel, threads, shared_bytes));
}

// How many blocks keep the device busy, for a kernel that is always launched with the same threads.
inline status blocks_to_fill(int& blocks, const void* kernel, int threads, std::size_t shared_bytes) {
  return remembered(blocks, kernel, shared_bytes,
                    [&](int device) { return find_resident_blocks(blocks, device, kernel, threads, shared_bytes); });
}

inline status most_shared_bytes(int& bytes) {
  return remembered(bytes, nullptr, 0, [&](int device) {
    return cudaDeviceGetAttribute(&bytes, cudaDevAttrMaxSharedMemoryPerBlockOptin, device);
  });
}

inline status device_name(std::string& name) {
  return remembered(name, nullptr, 0, [&](int device) {
    cudaDeviceProp properties{};
    const cudaError_t code = cudaGetDeviceProperties(&properties, device);
    name = properties.name;
    return code;
  });
}

inline status launch_erased(const launch_shape& shape, const void* kernel, void** arguments) {
  std::array<cudaLaunchAttribute, 3> attributes{};
  unsigned count = 0;
  const auto add = [&](cudaLaunchAttributeID id) -> cudaLaunchAttributeValue& {
    attributes[count].id = id;
    return attributes[count++].val;
  };
  if (shape.cluster != std::array<unsigned, 3>{1, 1, 1}) {
    add(cudaLaunchAttributeClusterDimension).clusterDim = {shape.cluster[0], shape.cluster[1], shape.cluster[2]};
  }
  if (shape.cooperative) add(cudaLaunchAttributeCooperative).cooperative = 1;
  if (shape.overlaps_previous) {
    add(cudaLaunchAttributeProgrammaticStreamSerialization).programmaticStreamSerializationAllowed = 1;
  }
  cudaLaunchConfig_t config{};
  config.gridDim = {shape.grid[0], shape.grid[1], shape.grid[2]};
  config.blockDim = {shape.block[0], shape.block[1], shape.block[2]};
  config.dynamicSmemBytes = shape.shared_bytes;
  config.stream = shape.queue;
  config.attrs = attributes.data();
  config.numAttrs = count;
  if (!shape.shared_is_allowed && allow_shared_bytes(kernel, shape.shared_bytes) != cudaSuccess) {
    return status_of(cudaGetLastError()) + ", on asking for " + std::to_string(shape.shared_bytes) + " shared_bytes";
  }
  const cudaError_t code = cudaLaunchKernelExC(&config, kernel, arguments);
  if (code != cudaErrorInvalidValue || !shape.shared_is_allowed) return status_of(code);
  // cudaDeviceReset withdraws what was allowed.
  cudaGetLastError();
  allow_shared_bytes(kernel, shape.shared_bytes);
  return status_of(cudaLaunchKernelExC(&config, kernel, arguments));
}

template <class... Parameters>
status launch(const launch_shape& shape, void (*kernel)(Parameters...), Parameters... arguments) {
  void* pointers[] = {const_cast<void*>(static_cast<const void*>(&arguments))..., nullptr};
  return launch_erased(shape, reinterpret_cast<const void*>(kernel), pointers);
}

}  // namespace cohort::detail::target
