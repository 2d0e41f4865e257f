// A stand-in for libcuda.so.1. It runs no kernel, but refuses what the real driver would, and records the rest.
#pragma once

#include <cstddef>
#include <map>
#include <string>
#include <vector>

namespace mock {

struct launch {
  std::string kernel;
  void* stream;
};

struct state {
  std::vector<launch> launches;
  std::map<void*, std::size_t> allocations;
  int pushed_contexts = 0;
  int waits = 0;
  bool is_capturing = false;
  bool is_full = false;
};

// A GPU's ordinal selects its architecture.
inline constexpr int architectures[]{90, 75, 80, 100};

state& driver();

}  // namespace mock
