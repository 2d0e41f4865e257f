// Random-looking data that the device makes in place, and that the host can recompute to check a result.
#pragma once

#include <cstddef>
#include <cstdint>

#include <cohort/cohort.hpp>

namespace bench {

__host__ __device__ inline std::uint32_t hash(std::uint64_t number) {
  const std::uint64_t mixed = (number + 1) * 0x9e3779b97f4a7c15ULL;
  return static_cast<std::uint32_t>((mixed ^ (mixed >> 29)) * 0xd6e8feb86659fd93ULL >> 32);
}

template <class T, class Make>
__global__ void fill_hashed(T* values, std::size_t count, Make make) {
  const std::size_t step = std::size_t{gridDim.x} * blockDim.x;
  for (std::size_t i = std::size_t{blockIdx.x} * blockDim.x + threadIdx.x; i < count; i += step)
    values[i] = make(hash(i));
}

// Item i is make(hash(i)).
template <class T, class Make>
cohort::buffer<T> hashed(std::size_t count, Make make) {
  cohort::buffer<T> values(count);
  cohort::launch({.grid = 1024, .block = 256}, fill_hashed<T, Make>, values.data(), count, make);
  return values;
}

}  // namespace bench
