// Thrust's vectors and iterators, and libcu++'s operators, as arguments.
#include <gtest/gtest.h>
#include <thrust/device_vector.h>
#include <thrust/iterator/counting_iterator.h>
#include <thrust/iterator/discard_iterator.h>
#include <thrust/iterator/reverse_iterator.h>
#include <thrust/iterator/transform_output_iterator.h>

#include <algorithm>
#include <cuda/std/functional>
#include <vector>

#include "device/support.hpp"

namespace {

std::vector<int> to_host(const thrust::device_vector<int>& values) { return {values.begin(), values.end()}; }

TEST(Thrust, VectorsAreArrays) {
  const thrust::device_vector<int> values{5, 1, 2, 7};
  const thrust::device_vector<int> offsets{0, 1, 1, 4};
  thrust::device_vector<int> sums(3);
  co::device::segmented_reduce(values, offsets, sums, cuda::std::plus<>{}, co::init{0});
  EXPECT_EQ(to_host(sums), (std::vector{5, 0, 10}));
}

TEST(Thrust, IteratorsMakeViews) {
  thrust::device_vector<int> offsets{0, 1, 4};
  thrust::device_vector<int> out(4);
  const co::view numbers{thrust::make_counting_iterator(1), 4};
  const co::view backwards{thrust::make_reverse_iterator(out.end()), 4};
  co::device::segmented_inclusive_scan(numbers, co::view{offsets.begin(), 3}, backwards, co::plus, co::checked);
  EXPECT_EQ(to_host(out), (std::vector{9, 5, 2, 1}));
  co::device::segmented_reduce(numbers, co::view{offsets.begin(), 3}, co::view{out.begin() + 1, 2}, co::plus);
  EXPECT_EQ(to_host(out), (std::vector{9, 1, 9, 1}));
  co::device::histogram(co::view{offsets.begin(), 3}, backwards);
  EXPECT_EQ(to_host(out), (std::vector{0, 0, 1, 1}));
}

struct in_percent {
  __device__ int operator()(float share) const { return static_cast<int>(100 * share); }
};

TEST(Thrust, AnOutputThatTransformsGetsTheAccumulator) {
  const thrust::device_vector<float> shares{0.5F, 0.25F};
  thrust::device_vector<int> out(2);
  const auto percent = thrust::make_transform_output_iterator(out.begin(), in_percent{});
  co::device::reduce(shares, co::view{percent, 1}, co::plus);
  EXPECT_EQ(to_host(out)[0], 75);
  co::device::inclusive_scan(shares, co::view{percent, 2}, co::plus, co::columns{1});
  EXPECT_EQ(to_host(out), (std::vector{50, 75}));
}

TEST(Thrust, ResultsOfRunsCanBeDiscarded) {
  const thrust::device_vector<int> keys{7, 7, 2};
  thrust::device_vector<int> out(2);
  const co::view nowhere{thrust::make_discard_iterator(), 3}, no_count{thrust::make_discard_iterator(), 1};
  co::device::run_length_encode(keys, out, nowhere, no_count);
  EXPECT_EQ(to_host(out), (std::vector{7, 2}));
  co::device::run_length_encode(keys, nowhere, out, no_count);
  EXPECT_EQ(to_host(out), (std::vector{2, 1}));
}

// The library cannot see that these iterators lie over the output.
TEST(Thrust, SortsInPlaceThroughIterators) {
  constexpr int size = 100000;
  std::vector<int> keys(size);
  for (int i = 0; i < size; ++i) keys[i] = i * 7 % 50;
  thrust::device_vector<int> all(keys.begin(), keys.end());
  co::device::sort(co::view{all.begin(), size}, all);
  std::ranges::sort(keys);
  EXPECT_TRUE(support::same(to_host(all), keys));
  co::device::sort(all, co::view{thrust::make_reverse_iterator(all.end()), size});
  std::ranges::reverse(keys);
  EXPECT_TRUE(support::same(to_host(all), keys));
}

}  // namespace
