// CUB's two segmented sorts.
#include <cub/device/device_segmented_radix_sort.cuh>
#include <cub/device/device_segmented_sort.cuh>

#include "sort/problems.hpp"
#include "support/cuda_check.hpp"

namespace bench::sorts {
namespace {

int segments_of(const auto& p) { return static_cast<int>(p.offsets.size()) - 1; }

// The radix sort gives each segment a block in each pass, so on shorter segments it takes seconds.
std::vector<call> worth_timing(const auto& p, const call& by_size, const call& by_radix) {
  constexpr int least_mean_length = 64;
  if (p.keys.size() / segments_of(p) < least_mean_length) return {by_size};
  return {by_size, by_radix};
}

}  // namespace

template <class Key>
std::vector<call> with_cub(const segmented_keys<Key>& p) {
  const int* offsets = p.offsets.data();
  return worth_timing(
      p,
      [=](void* workspace, std::size_t& bytes) {
        check(cub::DeviceSegmentedSort::StableSortKeys(workspace, bytes, p.keys.in.data(), p.keys.out.data(),
                                                       p.keys.size(), segments_of(p), offsets, offsets + 1));
      },
      [=](void* workspace, std::size_t& bytes) {
        check(cub::DeviceSegmentedRadixSort::SortKeys(workspace, bytes, p.keys.in.data(), p.keys.out.data(),
                                                      p.keys.size(), segments_of(p), offsets, offsets + 1));
      });
}

template <class Key, class Value>
std::vector<call> with_cub(const segmented_pairs<Key, Value>& p) {
  const int* offsets = p.offsets.data();
  return worth_timing(
      p,
      [=](void* workspace, std::size_t& bytes) {
        check(cub::DeviceSegmentedSort::StableSortPairs(workspace, bytes, p.keys.in.data(), p.keys.out.data(),
                                                        p.values.in.data(), p.values.out.data(), p.keys.size(),
                                                        segments_of(p), offsets, offsets + 1));
      },
      [=](void* workspace, std::size_t& bytes) {
        check(cub::DeviceSegmentedRadixSort::SortPairs(workspace, bytes, p.keys.in.data(), p.keys.out.data(),
                                                       p.values.in.data(), p.values.out.data(), p.keys.size(),
                                                       segments_of(p), offsets, offsets + 1));
      });
}

template std::vector<call> with_cub(const segmented_keys<u32>&);
template std::vector<call> with_cub(const segmented_keys<float>&);
template std::vector<call> with_cub(const segmented_pairs<u32, u32>&);

}  // namespace bench::sorts
