// Merges, searches and merge sorts past 2^32 items, which take too long on the simulator.
#include <cuda_runtime.h>
#include <gtest/gtest.h>

#include <cstddef>
#include <cstdint>
#include <vector>

#include "device/support.hpp"

namespace {

using namespace support;  // NOLINT(google-build-using-namespace)

constexpr long long size = (1LL << 32) + 5;

class HugeMerge : public testing::Test {
 protected:
  void SetUp() override {
    std::size_t free = 0;
    std::size_t total = 0;
    ASSERT_EQ(cudaMemGetInfo(&free, &total), cudaSuccess);
    if (free < 3 * size) GTEST_SKIP() << "the GPU has less than 12 GiB free";
  }
};

// How many i below `count` are wrong.
template <class IsWrong>
long long count_wrong(long long count, IsWrong is_wrong) {
  co::buffer<long long> total(1);
  co::device::reduce(co::tabulated(count, is_wrong), total, co::plus);
  return total.to_host()[0];
}

struct line {
  long long step, first;

  __device__ long long operator()(long long i) const { return first + i * step; }
};

struct is_not_its_position {
  const std::uint8_t* bytes;

  __device__ int operator()(long long i) const { return bytes[i] != static_cast<std::uint8_t>(i); }
};

TEST_F(HugeMerge, Merges) {
  co::buffer<std::uint8_t> out(size);
  co::device::merge(co::tabulated(size / 2 + 1, line{2, 0}), co::tabulated(size / 2, line{2, 1}), out);
  EXPECT_EQ(count_wrong(size, is_not_its_position{out.data()}), 0);

  ASSERT_EQ(cudaMemset(out.data(), 0, size), cudaSuccess);
  co::buffer<std::uint8_t> values(size);
  const auto many = co::tabulated(size - 2, line{1, 0});
  const auto two = co::tabulated(2, line{1, size - 2});
  co::device::merge_by_key(many, many, two, two, out, values);
  EXPECT_EQ(count_wrong(size, is_not_its_position{out.data()}), 0);
  EXPECT_EQ(count_wrong(size, is_not_its_position{values.data()}), 0);
}

// Numbers below `size`, in no order or from the greatest down.
struct needle_at {
  bool is_scattered;

  __device__ long long operator()(long long i) const { return size - 1 - (is_scattered ? i * 2654435761LL % size : i); }
};

struct is_not_its_needle {
  const long long* indices;
  needle_at needle;

  __device__ int operator()(long long i) const { return indices[i] != needle(i); }
};

TEST_F(HugeMerge, SearchesAHugeArray) {
  for (const long long count : {1000, 1 << 22}) {
    for (const needle_at needle : {needle_at{false}, needle_at{true}}) {
      co::buffer<long long> indices(count);
      co::device::lower_bound(co::tabulated(size, line{1, 0}), co::tabulated(count, needle), indices);
      EXPECT_EQ(count_wrong(count, is_not_its_needle{indices.data(), needle}), 0);
    }
  }
}

struct is_not_its_step {
  const std::uint16_t* indices;

  __device__ int operator()(long long i) const { return indices[i] != (size - 1 - i + (1 << 17) - 1) >> 17; }
};

TEST_F(HugeMerge, SearchesForAHugeNumberOfNeedles) {
  co::buffer<std::uint16_t> indices(size);
  co::device::lower_bound(co::tabulated(40000, line{1 << 17, 0}), co::tabulated(size, needle_at{false}), indices);
  EXPECT_EQ(count_wrong(size, is_not_its_step{indices.data()}), 0);
}

// Each byte but 0 comes 2^24 times, and 0 five times more.
struct scattered_byte {
  __device__ std::uint8_t operator()(long long i) const {
    return i < 5 ? 0 : static_cast<std::uint8_t>(static_cast<std::uint32_t>(i) * 2654435761U >> 24);
  }
};

struct byte_less {
  __device__ bool operator()(std::uint8_t a, std::uint8_t b) const { return a < b; }
};

struct is_out_of_place {
  const std::uint8_t* bytes;

  __device__ int operator()(long long i) const { return bytes[i] != (i < 5 ? 0 : (i - 5) >> 24); }
};

TEST_F(HugeMerge, Sorts) {
  co::buffer<std::uint8_t> out(size);
  const auto keys = co::tabulated(size, scattered_byte{});
  co::device::sort(keys, out, byte_less{});
  EXPECT_EQ(count_wrong(size, is_out_of_place{out.data()}), 0);

  ASSERT_EQ(cudaMemset(out.data(), 7, size), cudaSuccess);
  co::device::segmented_sort(keys, co::buffer{std::vector{0LL, 3LL, size, size}}, out, byte_less{});
  EXPECT_EQ(count_wrong(size, is_out_of_place{out.data()}), 0);

  // Short segments that lie past 2^32.
  ASSERT_EQ(cudaMemset(out.data() + size - 4, 1, 1), cudaSuccess);
  ASSERT_EQ(cudaMemset(out.data() + size - 2, 2, 1), cudaSuccess);
  co::device::segmented_sort(out, co::buffer{std::vector{size - 5, size - 3, size}}, out, byte_less{});
  std::vector<std::uint8_t> last(6);
  ASSERT_EQ(cudaMemcpy(last.data(), out.data() + size - 6, 6, cudaMemcpyDefault), cudaSuccess);
  EXPECT_EQ(last, (std::vector<std::uint8_t>{255, 1, 255, 2, 255, 255}));
}

}  // namespace
