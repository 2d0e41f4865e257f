// CUB's radix sort, in the form that keeps its input.
#include <cub/device/device_radix_sort.cuh>

#include "sort/problems.hpp"
#include "support/cub_version.hpp"
#include "support/cuda_check.hpp"

namespace bench::sorts {

template <class Key>
std::vector<call> with_cub(const sort_keys<Key>& p) {
  return {[=](void* workspace, std::size_t& bytes) {
    check(cub::DeviceRadixSort::SortKeys(workspace, bytes, p.keys.in.data(), p.keys.out.data(), p.keys.size()));
  }};
}

template <class Key, class Value>
std::vector<call> with_cub(const sort_pairs<Key, Value>& p) {
  return {[=](void* workspace, std::size_t& bytes) {
    check(cub::DeviceRadixSort::SortPairs(workspace, bytes, p.keys.in.data(), p.keys.out.data(), p.values.in.data(),
                                          p.values.out.data(), p.keys.size()));
  }};
}

template std::vector<call> with_cub(const sort_keys<u32>&);
template std::vector<call> with_cub(const sort_keys<u64>&);
template std::vector<call> with_cub(const sort_keys<u16>&);
template std::vector<call> with_cub(const sort_keys<float>&);
template std::vector<call> with_cub(const sort_keys<double>&);
template std::vector<call> with_cub(const sort_keys<__half>&);
template std::vector<call> with_cub(const sort_pairs<u32, u32>&);
template std::vector<call> with_cub(const sort_pairs<u64, u32>&);
template std::vector<call> with_cub(const sort_pairs<u32, record>&);

std::string peer_name() { return cub_name(); }

}  // namespace bench::sorts
