// Selection, runs and grouping of 2^32 + 5 items. Inputs are computed, and results are checked on the GPU.
#include <cuda_runtime.h>
#include <gtest/gtest.h>

#include <cstdint>
#include <vector>

#include "device/huge.hpp"

namespace {

using namespace support;  // NOLINT(google-build-using-namespace)

constexpr long long size = (1LL << 32) + 5;

class HugeSelect : public huge_test {
 protected:
  co::buffer<long long> count = co::buffer<long long>(1);
};

// (i + shift) % modulus
struct residue {
  long long modulus, shift = 0;

  __device__ long long operator()(long long i) const { return (i + shift) % modulus; }
};

struct quotient {
  long long divisor;

  __device__ long long operator()(long long i) const { return i / divisor; }
};

struct at_least {
  long long least;

  __device__ bool operator()(long long i) const { return i >= least; }
};

TEST_F(HugeSelect, SelectAndPartition) {
  co::buffer<std::uint8_t> out(size - 2);
  co::device::select(co::tabulated(size, residue{251}), co::tabulated(size, at_least{2}), out, count);
  EXPECT_EQ(count.to_host()[0], size - 2);
  EXPECT_EQ(wrong_items(out, residue{251, 2}), 0);

  co::buffer<long long> first(5);
  co::device::partition(co::tabulated(size, residue{size}), at_least{size - 3}, first, count);
  EXPECT_EQ(first.to_host(), (std::vector{size - 3, size - 2, size - 1, 0LL, 1LL}));
}

TEST_F(HugeSelect, ManyRuns) {
  co::buffer<std::uint8_t> out(size);
  co::device::unique(co::tabulated(size, residue{251}), out, count);
  EXPECT_EQ(count.to_host()[0], size);
  EXPECT_EQ(wrong_items(out, residue{251}), 0);
}

TEST_F(HugeSelect, LongRuns) {
  const auto keys = co::tabulated(size, at_least{size - 2});
  co::buffer<int> firsts(2);
  co::buffer<long long> out(2);
  co::device::run_length_encode(keys, firsts, out, count);
  EXPECT_EQ(out.to_host(), (std::vector{size - 2, 2LL}));
  co::device::reduce_by_key(keys, co::tabulated(size, residue{size}), firsts, out, count, co::maximum);
  EXPECT_EQ(out.to_host(), (std::vector{size - 3, size - 1}));

  co::buffer<std::uint8_t> running(size);
  co::device::segmented_exclusive_scan(co::tabulated(size, at_least{0}), co::runs{co::tabulated(size, quotient{251})},
                                       running, co::plus);
  EXPECT_EQ(wrong_items(running, residue{251}), 0);
}

// The positions of the even items, and then those of the odd ones.
struct evens_then_odds {
  __device__ long long operator()(long long i) const { return 2 * i < size ? 2 * i : 2 * i - size; }
};

TEST_F(HugeSelect, GroupBy) {
  if (!has_room(34)) GTEST_SKIP() << "the GPU has less than 34 GiB free";
  co::buffer<long long> order(size), offsets(3);
  co::device::group_by(co::tabulated(size, residue{2}), order, offsets);
  EXPECT_EQ(offsets.to_host(), (std::vector{0LL, size / 2 + 1, size}));
  EXPECT_EQ(wrong_items(order, evens_then_odds{}), 0);
}

}  // namespace
