// For tests of results that are too large to check on the host.
#pragma once

#include <cuda_runtime.h>
#include <gtest/gtest.h>

#include <cstddef>

#include "device/support.hpp"

namespace support {

class huge_test : public testing::Test {
 protected:
  static bool has_room(long long gibibytes) {
    std::size_t free = 0;
    std::size_t total = 0;
    return cudaMemGetInfo(&free, &total) == cudaSuccess && free >= static_cast<std::size_t>(gibibytes << 30);
  }

  void SetUp() override {
    if (!has_room(6)) GTEST_SKIP() << "the GPU has less than 6 GiB free";
  }
};

template <class T, class Expected>
struct differs {
  const T* found;
  Expected expected;

  __device__ long long operator()(long long i) const { return found[i] != static_cast<T>(expected(i)) ? 1 : 0; }
};

template <class T, class Expected>
long long wrong_items(const co::buffer<T>& found, Expected expected) {
  co::buffer<long long> wrong(1);
  co::device::reduce(co::tabulated(found.size(), differs<T, Expected>{found.data(), expected}), wrong, co::plus);
  return wrong.to_host()[0];
}

}  // namespace support
