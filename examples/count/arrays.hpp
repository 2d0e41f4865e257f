// Small helpers for arrays in device memory.
#pragma once

#include <vector>

#include <cohort/cohort.hpp>

namespace counting {

namespace co = cohort;

template <class T>
long long size_of(const co::buffer<T>& items) {
  return static_cast<long long>(items.size());
}

template <class T, class Make>
__global__ void make_items(T* items, long long size, Make make) {
  const long long i = static_cast<long long>(blockIdx.x) * blockDim.x + threadIdx.x;
  if (i < size) items[i] = make(i);
}

// The array of make(0), make(1) and so on.
template <class T, class Make>
co::buffer<T> array_of(long long size, Make make) {
  co::buffer<T> items(size);
  if (size == 0) return items;
  co::launch({.grid = (size + 255) / 256, .block = 256}, make_items<T, Make>, items.data(), size, make);
  co::synchronize();
  return items;
}

// A few items, copied to the host.
template <class T>
std::vector<T> fetch(const T* first, long long size) {
  return array_of<T>(size, [first] __device__(long long i) -> T { return first[i]; }).to_host();
}

}  // namespace counting
