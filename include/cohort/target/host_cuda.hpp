// The host half of the target on the CUDA runtime.
#pragma once

#include <cuda_runtime.h>

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <map>
#include <mutex>
#include <string>
#include <tuple>
#include <utility>

#include <cohort/target/launch_shape.hpp>

namespace cohort::detail::target {

inline status status_of(cudaError_t code) {
  if (code == cudaSuccess) return {};
  cudaGetLastError();  // The caller reports it, so it must not surface again in an unrelated call.
  return cudaGetErrorString(code);
}

// While any thread captures a graph, CUDA by default refuses calls that allocate or wait, and ruins that capture.
// These have nothing to do with it, so they run in the mode that allows them.
template <class Call>
cudaError_t despite_captures(Call call) {
  cudaStreamCaptureMode mode = cudaStreamCaptureModeRelaxed;
  cudaThreadExchangeStreamCaptureMode(&mode);
  const cudaError_t code = call();
  cudaThreadExchangeStreamCaptureMode(&mode);
  return code;
}

inline status allocate(void*& pointer, std::size_t bytes) {
  return status_of(despite_captures([&] { return cudaMalloc(&pointer, bytes); }));
}

inline void release(void* pointer) {
  despite_captures([&] { return cudaFree(pointer); });
}

inline status synchronize(stream queue) {
  return status_of(despite_captures([&] { return cudaStreamSynchronize(queue); }));
}

inline status synchronize_device() { return status_of(cudaDeviceSynchronize()); }

// Returns once the bytes have arrived, in either direction.
inline status copy(void* to, const void* from, std::size_t bytes, stream queue) {
  status failure =
      status_of(despite_captures([&] { return cudaMemcpyAsync(to, from, bytes, cudaMemcpyDefault, queue); }));
  return failure.empty() ? synchronize(queue) : failure;
}

// Whether the stream still has work. It does not wait.
inline bool is_busy(stream queue) {
  return despite_captures([&] { return cudaStreamQuery(queue); }) == cudaErrorNotReady;
}

inline status fill_bytes(void* to, int byte, std::size_t bytes, stream queue) {
  return status_of(cudaMemsetAsync(to, byte, bytes, queue));
}

inline bool is_capturing(stream queue) {
  cudaStreamCaptureStatus state = cudaStreamCaptureStatusNone;
  return cudaStreamIsCapturing(queue, &state) == cudaErrorStreamCaptureImplicit || state != cudaStreamCaptureStatusNone;
}

// Remembers an answer for each device, kernel and size.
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
  const cudaError_t code = despite_captures([&] { return find(device); });
  if (code == cudaSuccess) known.emplace(std::tuple{device, kernel, size}, value);
  return status_of(code);
}

// The library has a pool of its own, because the default one gives its memory back at every synchronisation. It is null
// on a device that has no pools.
inline status find_pool(cudaMemPool_t& pool) {
  return remembered(pool, nullptr, 0, [&](int device) {
    int has_pools = 0;
    cudaError_t code = cudaDeviceGetAttribute(&has_pools, cudaDevAttrMemoryPoolsSupported, device);
    if (code != cudaSuccess || has_pools == 0) return code;
    cudaMemPoolProps properties{};
    properties.allocType = cudaMemAllocationTypePinned;
    properties.location.type = cudaMemLocationTypeDevice;
    properties.location.id = device;
    std::uint64_t kept_bytes = std::uint64_t{64} << 20;
    code = cudaMemPoolCreate(&pool, &properties);
    return code != cudaSuccess ? code : cudaMemPoolSetAttribute(pool, cudaMemPoolAttrReleaseThreshold, &kept_bytes);
  });
}

// Memory for the work that follows on a stream.
struct ordered_memory {
  void* pointer = nullptr;
  stream queue = nullptr;
  cudaMemPool_t pool = nullptr;

  status allocate(std::size_t bytes) {
    if (status failure = find_pool(pool); !failure.empty()) return failure;
    if (pool != nullptr) {
      return status_of(despite_captures([&] { return cudaMallocFromPoolAsync(&pointer, bytes, pool, queue); }));
    }
    if (is_capturing(queue)) return "this GPU has no memory pools, so a call that is captured needs co::workspace";
    return target::allocate(pointer, bytes);
  }

  // With no pool, this waits for the stream.
  void release() const {
    despite_captures([&] {
      return pool != nullptr ? cudaFreeAsync(pointer, queue) : (cudaStreamSynchronize(queue), cudaFree(pointer));
    });
  }
};

// The newest architecture that this translation unit is compiled for.
static constexpr int newest_arch_here = std::max({__CUDA_ARCH_LIST__}) / 10;

// The architecture of the oldest object that the kernel's code was linked with, which without -rdc is its own.
inline status oldest_linked_arch(int& arch, const void* kernel) {
  return remembered(arch, kernel, 0, [&](int /*device*/) {
    cudaFuncAttributes attributes{};
    const cudaError_t code = cudaFuncGetAttributes(&attributes, kernel);
    arch = attributes.ptxVersion;
    return code;
  });
}

// An empty kernel, compiled and linked beside the entry's own, whose bound tells the host what both were compiled for.
template <class Entry>
__global__ void __launch_bounds__(COHORT_ARCH) arch_marker() {}

// Units for different architectures may each hold both kernels. The linker keeps one of these objects, so the two
// addresses come from one unit. If it were const, each unit could use its own for one of them.
template <class Entry>
inline constinit std::pair image_of{Entry::kernel(), &arch_marker<Entry>};

template <class Entry>
auto kernel_of() {
  return image_of<Entry>.first;
}

inline status read_marker(int& arch, const void* marker) {
  return remembered(arch, marker, 0, [&](int /*device*/) {
    cudaFuncAttributes attributes{};
    const cudaError_t code = cudaFuncGetAttributes(&attributes, marker);
    arch = attributes.maxThreadsPerBlock;
    return code;
  });
}

// The architecture that the entry's kernel was compiled for, which may be older than the device.
template <class Entry>
status compiled_arch(int& arch) {
  return read_marker(arch, reinterpret_cast<const void*>(image_of<Entry>.second));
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
