// Where the calling thread is, and how it reports misuse.
#pragma once

#include <cohort/core/config.hpp>

#if !defined(__CUDACC__)
#include <cohort/sim/cuda.hpp>
#include <cohort/sim/device.hpp>
#endif

// The architecture that this code is being compiled for, such as 90. The simulator stands in for sm_90.
#if defined(__CUDA_ARCH__)
#define COHORT_ARCH (__CUDA_ARCH__ / 10)
#elif defined(__CUDACC__)
#define COHORT_ARCH 75
#else
#define COHORT_ARCH 90
#endif

namespace cohort::detail::target {

inline constexpr int warp_size = 32;
inline constexpr int max_block_threads = 1024;

// Stops the kernel unless `condition` holds, in every build.
COHORT_DEVICE void require(bool condition, [[maybe_unused]] const char* message) {
#if !defined(__CUDACC__)
  if (!condition) sim::fail(message);
#elif defined(__CUDACC_DEBUG__) && defined(__CUDA_ARCH__)
  if (!condition) {
    printf("cohort: %s\n", message);
    __trap();
  }
#else
  if (!condition) __trap();
#endif
}

// As require, except that NDEBUG turns it off on a GPU.
COHORT_DEVICE void expect([[maybe_unused]] bool condition, [[maybe_unused]] const char* message) {
#if !defined(__CUDACC__) || defined(__CUDACC_DEBUG__) || !defined(NDEBUG)
  require(condition, message);
#endif
}

// Lets the compiler drop signs and guards.
COHORT_DEVICE int known_below(int value, [[maybe_unused]] int bound) {
#if defined(__CUDA_ARCH__)
  __builtin_assume(value >= 0 && value < bound);
#endif
  return value;
}

// Whether a bit is set, by a test of its own that no other use of the bit shares.
//
// ptxas unpacks the tests of neighbouring bits with one R2P instruction. If it needs the result of one of them again
// after other tests, it can leave that bit out of a later R2P and read a predicate that they have overwritten. Versions
// 13.0 and 13.5 do so for sm_90 and later. scripts/check_ptx.py looks for such shared tests.
COHORT_DEVICE bool has_bit(unsigned word, int bit) {
#if defined(__CUDA_ARCH__)
  asm volatile("" : "+r"(word));
#endif
  return (word & 1U << bit) != 0;
}

// The same pointer to shared memory. From sm_90 on, nvcc would otherwise read a special register at each use of it.
COHORT_DEVICE unsigned char* located_once(unsigned char* shared) {
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 900
  auto offset = static_cast<unsigned>(__cvta_generic_to_shared(shared));
  asm("" : "+r"(offset));
  return static_cast<unsigned char*>(__cvta_shared_to_generic(offset));
#else
  return shared;
#endif
}

COHORT_DEVICE int block_threads() {
  return known_below(static_cast<int>(blockDim.x * blockDim.y * blockDim.z), max_block_threads + 1);
}

COHORT_DEVICE int thread_in_block() {
  return known_below(static_cast<int>(threadIdx.x + blockDim.x * (threadIdx.y + blockDim.y * threadIdx.z)),
                     max_block_threads);
}

COHORT_DEVICE int lane() { return thread_in_block() % warp_size; }

COHORT_DEVICE int grid_blocks() { return static_cast<int>(gridDim.x * gridDim.y * gridDim.z); }

COHORT_DEVICE int block_in_grid() {
  return static_cast<int>(blockIdx.x + gridDim.x * (blockIdx.y + gridDim.y * blockIdx.z));
}

// For the library's own kernels, whose blocks and grids have one dimension.
COHORT_DEVICE void assume_flat_block() {
#if defined(__CUDA_ARCH__)
  __builtin_assume(threadIdx.y == 0);
  __builtin_assume(threadIdx.z == 0);
#endif
}

COHORT_DEVICE int block_width() { return static_cast<int>(blockDim.x); }
COHORT_DEVICE int block_index() { return static_cast<int>(blockIdx.x); }
COHORT_DEVICE int block_count() { return static_cast<int>(gridDim.x); }

}  // namespace cohort::detail::target
