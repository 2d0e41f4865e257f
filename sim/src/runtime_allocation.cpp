// The runtime API: device, managed and pinned memory.
#include <cohort/sim/runtime/allocation.hpp>

#include "memory.hpp"
#include "runtime.hpp"

namespace cohort::detail::sim {
namespace {

cudaError_t allocate_into(void** pointer, std::size_t bytes, memory_kind kind) {
  if (const cudaError_t code = give(pointer, nullptr); code != cudaSuccess || bytes == 0) return code;
  void* fresh = allocate(bytes, kind);
  return fresh != nullptr ? give(pointer, fresh) : refuse(cudaErrorMemoryAllocation);
}

bool is_pinned(const std::optional<location>& place) {
  return place && (place->kind == memory_kind::pinned || place->kind == memory_kind::registered);
}

cudaError_t require_managed(const void* pointer, std::size_t bytes) {
  const std::optional<location> place = locate(pointer);
  return require(place ? place->kind == memory_kind::managed && bytes <= place->bytes_left : is_static(pointer));
}

cudaError_t check_location(cudaMemLocation where) {
  if (where.type == cudaMemLocationTypeDevice) return require(where.id == 0, cudaErrorInvalidDevice);
  return require(where.type == cudaMemLocationTypeHost);
}

}  // namespace
}  // namespace cohort::detail::sim

inline namespace cohort_runtime {

using namespace cohort::detail::sim;

cudaError_t cudaMalloc(void** pointer, std::size_t bytes) { return allocate_into(pointer, bytes, memory_kind::device); }

cudaError_t cudaMallocAsync(void** pointer, std::size_t bytes, cudaStream_t stream) {
  if (const cudaError_t code = check_stream(stream)) return code;
  return cudaMalloc(pointer, bytes);
}

cudaError_t cudaMallocPitch(void** pointer, std::size_t* pitch, std::size_t width, std::size_t height) {
  constexpr std::size_t step = 512;
  const std::size_t padded = (width + step - 1) / step * step;
  std::size_t bytes = 0;
  if (padded < width || __builtin_mul_overflow(padded, height, &bytes)) return refuse(cudaErrorMemoryAllocation);
  if (const cudaError_t code = give(pitch, padded)) return code;
  return cudaMalloc(pointer, bytes);
}

cudaError_t cudaMallocManaged(void** pointer, std::size_t bytes, unsigned flags) {
  if (flags != cudaMemAttachGlobal && flags != cudaMemAttachHost) return refuse(cudaErrorInvalidValue);
  return allocate_into(pointer, bytes, memory_kind::managed);
}

cudaError_t cudaFree(void* pointer) {
  return require(pointer == nullptr ||
                 release(pointer, {memory_kind::library, memory_kind::device, memory_kind::managed}));
}

cudaError_t cudaFreeAsync(void* pointer, cudaStream_t stream) {
  if (const cudaError_t code = check_stream(stream)) return code;
  return cudaFree(pointer);
}

cudaError_t cudaMallocHost(void** pointer, std::size_t bytes, unsigned flags) {
  return cudaHostAlloc(pointer, bytes, flags);
}

cudaError_t cudaHostAlloc(void** pointer, std::size_t bytes, unsigned flags) {
  constexpr unsigned known = cudaHostAllocPortable | cudaHostAllocMapped | cudaHostAllocWriteCombined;
  return flags > known ? refuse(cudaErrorInvalidValue) : allocate_into(pointer, bytes, memory_kind::pinned);
}

cudaError_t cudaFreeHost(void* pointer) {
  return require(pointer == nullptr || release(pointer, {memory_kind::pinned}));
}

cudaError_t cudaHostRegister(void* pointer, std::size_t bytes, unsigned flags) {
  constexpr unsigned known = cudaHostRegisterPortable | cudaHostRegisterMapped | cudaHostRegisterReadOnly;
  if (pointer == nullptr || bytes == 0 || (flags & ~known) != 0) return refuse(cudaErrorInvalidValue);
  if (const auto place = locate(pointer); place && place->kind != memory_kind::registered)
    return refuse(cudaErrorInvalidValue);
  return require(adopt(pointer, bytes, memory_kind::registered), cudaErrorHostMemoryAlreadyRegistered);
}

cudaError_t cudaHostUnregister(void* pointer) {
  if (pointer == nullptr) return refuse(cudaErrorInvalidValue);
  return require(release(pointer, {memory_kind::registered}), cudaErrorHostMemoryNotRegistered);
}

cudaError_t cudaHostGetDevicePointer(void** device_pointer, void* host_pointer, unsigned flags) {
  return flags == 0 && is_pinned(locate(host_pointer)) ? give(device_pointer, host_pointer)
                                                       : refuse(cudaErrorInvalidValue);
}

cudaError_t cudaPointerGetAttributes(cudaPointerAttributes* attributes, const void* pointer) {
  void* address = const_cast<void*>(pointer);
  const std::optional<location> place = locate(pointer);
  if (!place) return give(attributes, {cudaMemoryTypeUnregistered, cudaInvalidDeviceId, nullptr, address});
  if (is_pinned(place)) return give(attributes, {cudaMemoryTypeHost, 0, address, address});
  if (place->kind == memory_kind::managed) return give(attributes, {cudaMemoryTypeManaged, 0, address, address});
  return give(attributes, {cudaMemoryTypeDevice, 0, address, nullptr});
}

cudaError_t cudaMemGetInfo(std::size_t* free_bytes, std::size_t* total_bytes) {
  const std::size_t total = machine_bytes(), used = allocated_bytes();
  if (free_bytes != nullptr) *free_bytes = used < total ? total - used : 0;
  if (total_bytes != nullptr) *total_bytes = total;
  return cudaSuccess;
}

cudaError_t cudaMemPrefetchAsync(const void* pointer, std::size_t bytes, cudaMemLocation location, unsigned flags,
                                 cudaStream_t stream) {
  if (const cudaError_t code = check_stream(stream)) return code;
  if (const cudaError_t code = check_location(location)) return code;
  return flags == 0 ? require_managed(pointer, bytes) : refuse(cudaErrorInvalidValue);
}

cudaError_t cudaMemAdvise(const void* pointer, std::size_t bytes, cudaMemoryAdvise advice, cudaMemLocation location) {
  const bool has_location = advice == cudaMemAdviseSetPreferredLocation || advice >= cudaMemAdviseSetAccessedBy;
  if (const cudaError_t code = has_location ? check_location(location) : cudaSuccess) return code;
  return require_managed(pointer, bytes);
}

cudaError_t cudaStreamAttachMemAsync(cudaStream_t stream, void* pointer, std::size_t bytes, unsigned flags) {
  if (const cudaError_t code = check_stream(stream)) return code;
  const bool known = flags == cudaMemAttachGlobal || flags == cudaMemAttachHost || flags == cudaMemAttachSingle;
  return known ? require_managed(pointer, bytes) : refuse(cudaErrorInvalidValue);
}

}  // namespace cohort_runtime
