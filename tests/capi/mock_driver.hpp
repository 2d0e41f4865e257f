// A stand-in for libcuda.so.1. It runs no kernel, but refuses what the real driver would, and records the rest.
// The variables MOCK_INIT_RESULT and MOCK_GPUS set what cuInit and cuDeviceGetCount give.
#pragma once

#include <cstddef>
#include <map>
#include <set>
#include <string>
#include <vector>

namespace mock {

struct launch {
  std::string kernel;
  void* stream;
  int arch;  // that it was compiled for
  bool is_ptx;
  bool is_cooperative;
};

struct state {
  std::vector<launch> launches;
  std::map<void*, std::size_t> allocations;
  std::set<void*> busy_streams;
  int pushed_contexts = 0;
  int open_streams = 0;
  int waits = 0;
  int loaded_kernels = 0;
  bool is_capturing = false;
  bool is_full = false;
  bool freed_while_busy = false;

  // Another thread captures a stream of its own, in the global mode.
  bool another_captures = false;
  bool capture_is_ruined = false;
  int capture_mode = 0;  // the calling thread's
};

// A GPU's ordinal selects its architecture.
inline constexpr int architectures[]{90, 75, 80, 100, 90, 990, 95, 90};
inline constexpr int ordinary_gpus = 4;
inline constexpr int gpu_without_pools = 4, gpu_of_the_future = 5, gpu_between_known_ones = 6, spare_gpu = 7;

state& driver();

}  // namespace mock
