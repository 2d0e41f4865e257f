// CUB's merge sort and merge.
#include <cub/device/device_merge.cuh>
#include <cub/device/device_merge_sort.cuh>

#include "sort/problems.hpp"
#include "support/cuda_check.hpp"

namespace bench::sorts {

std::vector<call> with_cub(const sort_by_comparator& p) {
  return {[=](void* workspace, std::size_t& bytes) {
    check(cub::DeviceMergeSort::StableSortKeysCopy(workspace, bytes, p.keys.in.data(), p.keys.out.data(), p.keys.size(),
                                                   less_than{}));
  }};
}

std::vector<call> with_cub(const merge_halves& p) {
  return {[=](void* workspace, std::size_t& bytes) {
    const int half = p.keys.size() / 2;
    check(cub::DeviceMerge::MergeKeys(workspace, bytes, p.keys.in.data(), half, p.keys.in.data() + half,
                                      p.keys.size() - half, p.keys.out.data()));
  }};
}

}  // namespace bench::sorts
