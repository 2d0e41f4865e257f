// Sizes past 32 bits, which take too long on the simulator.
#include <cuda_runtime.h>
#include <gtest/gtest.h>

#include <cstdint>
#include <vector>

#include "device/support.hpp"

namespace {

using namespace support;  // NOLINT(google-build-using-namespace)

// All ones, but for a 9 in the last place but one.
class Huge : public testing::Test {
 protected:
  static constexpr long long size = (1LL << 32) + 5;

  void SetUp() override {
    std::size_t free = 0;
    std::size_t total = 0;
    ASSERT_EQ(cudaMemGetInfo(&free, &total), cudaSuccess);
    if (free < size + (1LL << 28)) GTEST_SKIP() << "the GPU has less than 4.3 GiB free";
    values = co::buffer<std::uint8_t>(size);
    ASSERT_EQ(cudaMemset(values.data(), 1, size), cudaSuccess);
    ASSERT_EQ(cudaMemset(values.data() + size - 2, 9, 1), cudaSuccess);
  }

  co::buffer<std::uint8_t> values;
  co::buffer<long long> offsets{std::vector{0LL, 1LL, size - 3, size}};
};

TEST_F(Huge, Reductions) {
  co::buffer<long long> out(3);
  const co::view first{out.data(), 1};
  co::device::segmented_reduce(values, offsets, out, co::plus);
  EXPECT_EQ(out.to_host(), (std::vector{1LL, size - 4, 11LL}));
  co::device::segmented_argmax(values, offsets, out);
  EXPECT_EQ(out.to_host(), (std::vector{0LL, 1LL, size - 2}));
  co::device::segmented_reduce(values, co::bounds{co::view{offsets.data(), 3}, co::view{offsets.data() + 1, 3}}, out,
                               co::plus);
  EXPECT_EQ(out.to_host(), (std::vector{1LL, size - 4, 11LL}));
  co::device::reduce(values, first, co::plus);
  EXPECT_EQ(out.to_host()[0], size + 8);
  co::device::argmax(values, first);
  EXPECT_EQ(out.to_host()[0], size - 2);
}

TEST_F(Huge, Histogram) {
  co::buffer<long long> counts(2);
  co::device::histogram(values, counts);
  EXPECT_EQ(counts.to_host(), (std::vector{0LL, size - 1}));
}

TEST_F(Huge, Scan) {
  co::device::segmented_inclusive_scan(values, offsets, values, co::plus);
  std::vector<std::uint8_t> last(5);
  ASSERT_EQ(cudaMemcpy(last.data(), values.data() + size - 5, 5, cudaMemcpyDefault), cudaSuccess);
  EXPECT_EQ(last, (std::vector<std::uint8_t>{0, 1, 1, 10, 11}));
}

}  // namespace
