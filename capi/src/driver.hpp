// The part of CUDA's driver API that the library calls. It is declared here so that the library builds without CUDA;
// tests/capi/mock_driver.cpp holds it against the real header.
#pragma once

#include <cstddef>

#include "shared_library.hpp"

namespace cohort::detail::capi::cuda {

using result = int;
using handle = void*;

inline constexpr result success = 0, out_of_memory = 2, stub_library = 34, no_device = 100, capture_implicit = 906;
inline constexpr int multiprocessor_count = 16, arch_major = 75, arch_minor = 76, most_shared_bytes = 97;
inline constexpr int supports_pools = 115;
inline constexpr int most_dynamic_shared_bytes = 8;
inline constexpr int pool_release_threshold = 4;
inline constexpr int capture_relaxed = 2;
inline constexpr unsigned stream_non_blocking = 1;

struct pool_properties {
  int allocation_type = 1;  // pinned
  int handle_types = 0;
  int location_type = 1;  // a device
  int device = 0;
  void* rest[9]{};
};

inline constexpr int launch_cooperative = 2;
inline constexpr int launch_overlapping = 6;  // lets a kernel start before the one before it has ended

struct launch_flag {
  int id;
  int padding = 0;
  alignas(8) int allowed = 1;
  int rest[15]{};
};

struct launch_config {
  unsigned grid[3], block[3];
  unsigned shared_bytes;
  handle stream;
  const launch_flag* attributes;
  unsigned attribute_count;
};

inline constexpr const char* library_name = "libcuda.so.1";

// What drivers of any age have, so that one too old to use can still say whether there is a GPU.
struct any_driver {
  shared_library library{library_name, "Install NVIDIA's driver, version 580 or later."};

  result (*init)(unsigned) = library["cuInit"];
  result (*version)(int*) = library["cuDriverGetVersion"];
  result (*describe)(result, const char**) = library["cuGetErrorString"];
  result (*count_devices)(int*) = library["cuDeviceGetCount"];
};

struct driver : any_driver {
  result (*get_device)(int*, int) = library["cuDeviceGet"];
  result (*get_attribute)(int*, int, int) = library["cuDeviceGetAttribute"];
  result (*retain_context)(handle*, int) = library["cuDevicePrimaryCtxRetain"];
  result (*current_device)(int*) = library["cuCtxGetDevice"];
  result (*push_context)(handle) = library["cuCtxPushCurrent_v2"];
  result (*pop_context)(handle*) = library["cuCtxPopCurrent_v2"];
  result (*load)(handle*, const void*, void*, void*, unsigned, void*, void*, unsigned) = library["cuLibraryLoadData"];
  result (*get_kernel)(handle*, handle, const char*) = library["cuLibraryGetKernel"];
  result (*get_function)(handle*, handle) = library["cuKernelGetFunction"];
  result (*set_attribute)(int, int, handle, int) = library["cuKernelSetAttribute"];
  result (*occupancy)(int*, handle, int, std::size_t) = library["cuOccupancyMaxActiveBlocksPerMultiprocessor"];
  result (*launch)(const launch_config*, handle, void**, void**) = library["cuLaunchKernelEx"];
  result (*create_pool)(handle*, const pool_properties*) = library["cuMemPoolCreate"];
  result (*set_pool_attribute)(handle, int, void*) = library["cuMemPoolSetAttribute"];
  result (*allocate)(void**, std::size_t, handle, handle) = library["cuMemAllocFromPoolAsync"];
  result (*release)(void*, handle) = library["cuMemFreeAsync"];
  result (*allocate_plainly)(void**, std::size_t) = library["cuMemAlloc_v2"];
  result (*release_plainly)(void*) = library["cuMemFree_v2"];
  result (*fill)(void*, unsigned char, std::size_t, handle) = library["cuMemsetD8Async"];
  result (*copy)(void*, const void*, std::size_t, handle) = library["cuMemcpyAsync"];
  result (*create_stream)(handle*, unsigned) = library["cuStreamCreate"];
  result (*destroy_stream)(handle) = library["cuStreamDestroy_v2"];
  result (*wait)(handle) = library["cuStreamSynchronize"];
  result (*capture_status)(handle, int*) = library["cuStreamIsCapturing"];
  result (*exchange_capture_mode)(int*) = library["cuThreadExchangeStreamCaptureMode"];
};

}  // namespace cohort::detail::capi::cuda
