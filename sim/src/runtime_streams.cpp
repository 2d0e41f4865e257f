// The runtime API: streams and events.
#include <algorithm>
#include <chrono>
#include <cstdint>
#include <map>
#include <optional>

#include "runtime.hpp"

namespace cohort::detail::sim {
namespace {

constexpr int greatest_priority = -5;

/// A stream or an event.
struct object {
  bool is_event = false;
  unsigned flags = 0;
  int priority = 0;
  std::optional<std::chrono::steady_clock::time_point> recorded{};
};

// A handle is a number that is never given again, so that one which has been destroyed is always noticed.
struct object_table {
  std::map<std::uintptr_t, object> live;
  std::uintptr_t last_handle = 0;
};

using objects = guarded<object_table>;

template <class Handle>
cudaError_t create(Handle* handle, const object& fresh) {
  if (handle == nullptr) return refuse(cudaErrorInvalidValue);
  const objects all;
  all->live[all->last_handle += 16] = fresh;
  return give(handle, reinterpret_cast<Handle>(all->last_handle));  // NOLINT(performance-no-int-to-ptr)
}

/// Calls `use(object)` under the lock.
template <class Handle, class Use>
cudaError_t with(Handle handle, Use use) {
  constexpr bool is_event = std::is_same_v<Handle, cudaEvent_t>;
  const auto number = reinterpret_cast<std::uintptr_t>(handle);
  if (object built_in; !is_event && number <= 2) return use(built_in);
  const objects all;
  const auto found = all->live.find(number);
  if (found == all->live.end() || found->second.is_event != is_event) return refuse(cudaErrorInvalidResourceHandle);
  return use(found->second);
}

template <class Handle>
cudaError_t check(Handle handle) {
  return with(handle, [](const object& /*found*/) { return cudaSuccess; });
}

template <class Handle>
cudaError_t destroy(Handle handle) {
  if (const cudaError_t code = check(handle)) return code;
  return require(
      objects {} -> live.erase(reinterpret_cast<std::uintptr_t>(handle)) == 1, cudaErrorInvalidResourceHandle);
}

template <class Handle>
cudaError_t wait_for(Handle handle) {
  if (const cudaError_t code = check(handle)) return code;
  return wait_for_kernels();
}

cudaError_t read_time(cudaEvent_t event, std::chrono::steady_clock::time_point& time) {
  return with(event, [&](const object& found) {
    const bool has_time = found.recorded && (found.flags & cudaEventDisableTiming) == 0;
    return has_time ? give(&time, *found.recorded) : refuse(cudaErrorInvalidResourceHandle);
  });
}

}  // namespace

cudaError_t check_stream(cudaStream_t stream) { return check(stream); }
void forget_streams() {
  objects { } -> live.clear(); }

}  // namespace cohort::detail::sim

inline namespace cohort_runtime {

using namespace cohort::detail::sim;

cudaError_t cudaStreamCreate(cudaStream_t* stream) { return cudaStreamCreateWithPriority(stream, 0, 0); }

cudaError_t cudaStreamCreateWithFlags(cudaStream_t* stream, unsigned flags) {
  return cudaStreamCreateWithPriority(stream, flags, 0);
}

cudaError_t cudaStreamCreateWithPriority(cudaStream_t* stream, unsigned flags, int priority) {
  if (flags > cudaStreamNonBlocking) return refuse(cudaErrorInvalidValue);
  return create(stream, {.flags = flags, .priority = std::clamp(priority, greatest_priority, 0)});
}

cudaError_t cudaStreamDestroy(cudaStream_t stream) { return destroy(stream); }
cudaError_t cudaStreamSynchronize(cudaStream_t stream) { return wait_for(stream); }
cudaError_t cudaStreamQuery(cudaStream_t stream) { return wait_for(stream); }

cudaError_t cudaStreamGetFlags(cudaStream_t stream, unsigned* flags) {
  return with(stream, [&](const object& found) { return give(flags, found.flags); });
}

cudaError_t cudaStreamGetPriority(cudaStream_t stream, int* priority) {
  return with(stream, [&](const object& found) { return give(priority, found.priority); });
}

cudaError_t cudaDeviceGetStreamPriorityRange(int* least, int* greatest) {
  if (least != nullptr) *least = 0;
  if (greatest != nullptr) *greatest = greatest_priority;
  return cudaSuccess;
}

cudaError_t cudaStreamIsCapturing(cudaStream_t stream, cudaStreamCaptureStatus* status) {
  return with(stream, [&](const object& /*found*/) { return give(status, cudaStreamCaptureStatusNone); });
}

cudaError_t cudaStreamWaitEvent(cudaStream_t stream, cudaEvent_t event, unsigned flags) {
  if (const cudaError_t code = check(stream)) return code;
  return flags == cudaEventWaitDefault ? check(event) : refuse(cudaErrorInvalidValue);
}

cudaError_t cudaLaunchHostFunc(cudaStream_t stream, cudaHostFn_t function, void* data) {
  if (const cudaError_t code = check(stream)) return code;
  if (function == nullptr) return refuse(cudaErrorInvalidValue);
  function(data);
  return cudaSuccess;
}

cudaError_t cudaStreamAddCallback(cudaStream_t stream, cudaStreamCallback_t function, void* data, unsigned flags) {
  if (const cudaError_t code = check(stream)) return code;
  if (function == nullptr || flags != 0) return refuse(cudaErrorInvalidValue);
  function(stream, cudaSuccess, data);
  return cudaSuccess;
}

cudaError_t cudaEventCreate(cudaEvent_t* event, unsigned flags) { return cudaEventCreateWithFlags(event, flags); }

cudaError_t cudaEventCreateWithFlags(cudaEvent_t* event, unsigned flags) {
  if (flags > (cudaEventBlockingSync | cudaEventDisableTiming)) return refuse(cudaErrorInvalidValue);
  return create(event, {.is_event = true, .flags = flags});
}

cudaError_t cudaEventDestroy(cudaEvent_t event) { return destroy(event); }
cudaError_t cudaEventSynchronize(cudaEvent_t event) { return wait_for(event); }
cudaError_t cudaEventQuery(cudaEvent_t event) { return wait_for(event); }
cudaError_t cudaEventRecord(cudaEvent_t event, cudaStream_t stream) { return cudaEventRecordWithFlags(event, stream); }

cudaError_t cudaEventRecordWithFlags(cudaEvent_t event, cudaStream_t stream, unsigned flags) {
  if (const cudaError_t code = check(stream)) return code;
  if (flags != cudaEventRecordDefault) return refuse(cudaErrorInvalidValue);
  return with(event, [](object& found) {
    found.recorded = std::chrono::steady_clock::now();
    return cudaSuccess;
  });
}

cudaError_t cudaEventElapsedTime(float* milliseconds, cudaEvent_t start, cudaEvent_t end) {
  std::chrono::steady_clock::time_point first, last;
  if (const cudaError_t code = read_time(start, first)) return code;
  if (const cudaError_t code = read_time(end, last)) return code;
  return give(milliseconds, std::chrono::duration<float, std::milli>{last - first}.count());
}

}  // namespace cohort_runtime
