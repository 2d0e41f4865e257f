// What the host halves of both back ends share.
#pragma once

#include <array>
#include <cstddef>
#include <string>

#include <cohort/target/thread.hpp>

namespace cohort::detail::target {

// Empty on success, and otherwise the cause of the failure.
using status = std::string;

using stream = cudaStream_t;

struct launch_shape {
  std::array<unsigned, 3> grid{1, 1, 1}, block{1, 1, 1}, cluster{1, 1, 1};
  std::size_t shared_bytes = 0;
  stream queue = nullptr;
  bool cooperative = false;
  bool overlaps_previous = false;  // The kernel calls wait_for_previous_kernel, and was compiled for sm_90 or later.
  bool shared_is_allowed = false;  // blocks_to_fill has already asked for these shared_bytes.
};

}  // namespace cohort::detail::target
