// What the two units of the program share. Each instantiates the same kernels, so a definition that is not inline fails
// the link, and a kernel that is registered wrongly fails the run.
#pragma once

#include <vector>

#include <cohort/cohort.hpp>

namespace co = cohort;

inline constexpr int threads = 128;

// The block's values in order, each plus the sum of the values that its half of the block loaded.
template <int Threads>
__global__ void sort_and_sum(const int* values, int* out) {
  const auto block = co::this_block<Threads>();
  const int x = values[block.rank()];
  out[block.rank()] = co::sort(block, x) + co::sum(co::partition<Threads / 2>(block), x);
}

std::vector<int> segment_sums_elsewhere(const co::buffer<int>& values, const co::buffer<int>& offsets);
std::vector<int> scan_elsewhere(const co::buffer<int>& values);
std::vector<int> sort_and_sum_elsewhere(const co::buffer<int>& values);

#if defined(__CUDACC_RDC__)
__device__ int block_sum_elsewhere(int x);
#endif
