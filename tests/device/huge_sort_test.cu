// Sorts past 2^32 keys, which take too long on the simulator. Results are checked on the device.
#include <cuda_runtime.h>
#include <gtest/gtest.h>

#include <cstdint>
#include <vector>

#include "device/support.hpp"

namespace {

using namespace support;  // NOLINT(google-build-using-namespace)

constexpr long long size = (1LL << 32) + 5;

bool has_free_gibibytes(std::size_t wanted) {
  std::size_t free = 0;
  std::size_t total = 0;
  return cudaMemGetInfo(&free, &total) == cudaSuccess && free >> 30 >= wanted;
}

template <class Test>
long long count_wrong(Test is_wrong) {
  co::buffer<long long> count(1);
  co::device::reduce(co::tabulated(size, is_wrong), count, co::plus);
  return count.to_host()[0];
}

// Every 32-bit number once, and then five zeros.
struct scrambled {
  __host__ __device__ unsigned operator()(long long i) const {
    return i >> 32 == 0 ? static_cast<unsigned>(i) * 0x9e3779b1U : 0;
  }
};

struct is_not_in_place {
  const unsigned* sorted;

  __device__ long long operator()(long long i) const { return sorted[i] != (i < 5 ? 0 : i - 5) ? 1 : 0; }
};

TEST(HugeSort, Keys) {
  if (!has_free_gibibytes(36)) GTEST_SKIP() << "the GPU has less than 36 GiB free";
  co::buffer<unsigned> out(size);
  co::device::sort(co::tabulated(size, scrambled{}), out);
  EXPECT_EQ(count_wrong(is_not_in_place{out.data()}), 0);
  co::device::segmented_sort(out, co::buffer{std::vector{0LL, size}}, out, co::descending);
  co::device::segmented_sort(out, co::buffer{std::vector{0LL, size}}, out);
  EXPECT_EQ(count_wrong(is_not_in_place{out.data()}), 0);
}

// All ones, but for a zero in the last place. One bucket then has more than 2^32 keys.
struct last_is_least {
  __host__ __device__ std::uint8_t operator()(long long i) const { return i == size - 1 ? 0 : 1; }
};

struct is_not_rotated {
  const long long* indices;

  __device__ long long operator()(long long i) const { return indices[i] != (i == 0 ? size - 1 : i - 1) ? 1 : 0; }
};

TEST(HugeSort, Indices) {
  if (!has_free_gibibytes(40)) GTEST_SKIP() << "the GPU has less than 40 GiB free";
  co::buffer<long long> indices(size);
  const auto keys = co::tabulated(size, last_is_least{});
  co::device::argsort(keys, indices);
  EXPECT_EQ(count_wrong(is_not_rotated{indices.data()}), 0);
  EXPECT_EQ(refusal([&] { co::device::argsort(keys, co::view{reinterpret_cast<unsigned*>(indices.data()), size}); }),
            "cohort: argsort: an index may be as large as 4294967300, but the items of out hold at most 4294967294");
}

}  // namespace
