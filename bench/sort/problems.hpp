// The problems of the suites `sort` and `top_k`. Each library's answer to one is compiled apart from the cases, since
// a sort takes long to compile.
#pragma once

#include <cuda_fp16.h>

#include <cstddef>
#include <cstdint>
#include <functional>
#include <span>
#include <string>
#include <tuple>
#include <vector>

namespace bench::sorts {

using u16 = std::uint16_t;
using u32 = std::uint32_t;
using u64 = std::uint64_t;

struct record {
  u32 words[8];
};

struct less_than {
  __host__ __device__ bool operator()(u32 a, u32 b) const { return a < b; }
};

// Every span is in device memory.
template <class T>
struct in_out {
  std::span<const T> in;
  std::span<T> out;

  [[nodiscard]] int size() const { return static_cast<int>(in.size()); }
};

template <class Key>
struct sort_keys {
  in_out<Key> keys;
};

template <class Key, class Value>
struct sort_pairs {
  in_out<Key> keys;
  in_out<Value> values;
};

template <class Key>
struct segmented_keys {
  in_out<Key> keys;
  std::span<const int> offsets;
};

template <class Key, class Value>
struct segmented_pairs {
  in_out<Key> keys;
  in_out<Value> values;
  std::span<const int> offsets;
};

struct sort_by_comparator {
  in_out<u32> keys;
};

// Each half of the input is in order.
struct merge_halves {
  in_out<u32> keys;
};

// k is the size of the outputs.
struct greatest_keys {
  in_out<float> keys;
  std::span<int> indices;
};

using problems =
    std::tuple<sort_keys<u32>, sort_keys<u64>, sort_keys<u16>, sort_keys<float>, sort_keys<double>, sort_keys<__half>,
               sort_pairs<u32, u32>, sort_pairs<u64, u32>, sort_pairs<u32, record>, segmented_keys<u32>,
               segmented_keys<float>, segmented_pairs<u32, u32>, sort_by_comparator, merge_halves, greatest_keys>;

// With a null workspace, a call only sets the number of bytes that it needs.
using call = std::function<void(void* workspace, std::size_t& bytes)>;

template <class Problem>
call with_cohort(const Problem& problem);

// Each of CUB's ways to the result. There is none if this version lacks the algorithm.
template <class Key>
std::vector<call> with_cub(const sort_keys<Key>& p);
template <class Key, class Value>
std::vector<call> with_cub(const sort_pairs<Key, Value>& p);
template <class Key>
std::vector<call> with_cub(const segmented_keys<Key>& p);
template <class Key, class Value>
std::vector<call> with_cub(const segmented_pairs<Key, Value>& p);
std::vector<call> with_cub(const sort_by_comparator& p);
std::vector<call> with_cub(const merge_halves& p);
std::vector<call> with_cub(const greatest_keys& p);

// The CUB that with_cub was compiled against.
std::string peer_name();

}  // namespace bench::sorts
