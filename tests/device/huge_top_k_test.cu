// Top-k past 32 bits, which takes too long on the simulator.
#include <gtest/gtest.h>

#include <cstdint>
#include <vector>

#include "device/support.hpp"

namespace {

using namespace support;  // NOLINT(google-build-using-namespace)

constexpr long long size = (1LL << 32) + 5;

// All ones, but for a 9 in the last place but one, and a 5 in the first of every 2^20.
struct few_peaks {
  __device__ std::uint8_t operator()(long long i) const { return i == size - 2 ? 9 : i % (1 << 20) == 0 ? 5 : 1; }
};

std::vector<long long> top_of(long long begin, long long end, int k) {
  std::vector<long long> top;
  if (begin <= size - 2 && size - 2 < end) top.push_back(size - 2);
  for (long long i = (begin + (1 << 20) - 1) >> 20 << 20; i < end; i += 1 << 20) top.push_back(i);
  for (long long i = begin; i < end && std::ssize(top) < k; ++i) {
    if (i != size - 2 && i % (1 << 20) != 0) top.push_back(i);
  }
  top.resize(k, -1);
  return top;
}

TEST(HugeTopK, Plain) {
  for (const int k : {3, 4096, 50000}) {
    co::buffer<std::uint8_t> out(k);
    co::buffer<long long> indices(k);
    co::device::top_k(co::tabulated(size, few_peaks{}), k, out, indices);
    EXPECT_TRUE(same(indices.to_host(), top_of(0, size, k))) << k;
    EXPECT_EQ(out.to_host()[0], 9);
  }
}

TEST(HugeTopK, Segments) {
  const std::vector offsets{0LL, 1LL, size - 1, size};
  for (const int k : {3, 50000}) {
    co::buffer<std::uint8_t> out(3 * k);
    co::buffer<long long> indices(3 * k);
    co::device::segmented_top_k(co::tabulated(size, few_peaks{}), co::buffer{offsets}, k, out, indices);
    std::vector<long long> expected;
    for (int s = 0; s < 3; ++s) {
      for (const long long index : top_of(offsets[s], offsets[s + 1], k)) expected.push_back(index);
    }
    EXPECT_TRUE(same(indices.to_host(), expected)) << k;
  }
}

}  // namespace
