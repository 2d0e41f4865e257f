#pragma once

#include <cuda_runtime.h>

#include <stdexcept>

namespace bench {

inline void check(cudaError_t code) {
  if (code != cudaSuccess) throw std::runtime_error{cudaGetErrorString(code)};
}

}  // namespace bench
