// The second unit, which repeats calls of the first.
#include <vector>

#include <cohort/cohort.hpp>

#include "units.hpp"

std::vector<int> segment_sums_elsewhere(const co::buffer<int>& values, const co::buffer<int>& offsets) {
  co::buffer<int> sums(offsets.size() - 1);
  co::device::segmented_reduce(values, offsets, sums, co::plus);
  return sums.to_host();
}

std::vector<int> scan_elsewhere(const co::buffer<int>& values) {
  co::buffer<int> scanned(values.size());
  co::device::inclusive_scan(values, scanned, co::plus);
  return scanned.to_host();
}

std::vector<int> sort_and_sum_elsewhere(const co::buffer<int>& values) {
  co::buffer<int> out(threads);
  co::launch({.block = threads}, sort_and_sum<threads>, values.data(), out.data());
  return out.to_host();
}

#if defined(__CUDACC_RDC__)
__device__ int block_sum_elsewhere(int x) { return co::sum(co::this_block<threads>(), x); }
#endif
