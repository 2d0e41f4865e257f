// scatter_reduce and weighted histograms.
#include <cuda_bf16.h>
#include <gtest/gtest.h>

#include <cstring>
#include <vector>

#include "device/gathering.hpp"

namespace {

using namespace support;  // NOLINT(google-build-using-namespace)

TEST(ScatterReduce, FoldsEachGroupInOrder) {
  const affine none{5, 6};
  reduces<form::ids, plainly, affine, affine>(compose{}, serial_fold(compose{}, none), co::if_empty{none});
}

TEST(ScatterReduce, TakesEveryOption) {
  reduces<form::ids, by_indices | by_weights | by_flags | in_columns, float, float>(co::mean, serial_mean);
}

// The numbers of groups lie on both sides of what fits on chip.
TEST(ScatterReduce, SumsIntoAnyNumberOfGroups) {
  for (const int groups : {1, 2, 5, 64, 1000, 2049, 12'288, 20'000}) {
    support::random source(groups);
    std::vector<int> ids(watches_for_races ? 5'000 : 50'000);
    for (int& id : ids) id = static_cast<int>(between(source, -1, groups));
    auto values = random_values<float>(source, ids.size());
    std::vector<float> expected(groups);
    for (std::size_t i = 0; i < ids.size(); ++i) {
      if (ids[i] >= 0 && ids[i] < groups) expected[ids[i]] += values[i];
    }
    const auto sums = [&] {
      co::buffer<float> out(groups);
      co::device::scatter_reduce(co::buffer{values}, co::buffer{ids}, out, co::plus);
      return out.to_host();
    };
    EXPECT_TRUE(same(sums(), expected)) << groups << " groups";
    for (float& value : values) value /= 7;
    EXPECT_TRUE(same(sums(), sums())) << groups << " groups";
  }
}

struct bfloat_one {
  __host__ __device__ __nv_bfloat16 operator()(long long /*i*/) const { return 1.0F; }
};

TEST(ScatterReduce, AddsNarrowFloatsInFloat) {
  const co::buffer ids{std::vector(100'000, 0)};
  for (const int groups : {1, 20'000}) {
    co::buffer<__nv_bfloat16> out(groups);
    co::device::scatter_reduce(co::tabulated(ids.size(), bfloat_one{}), ids, out, co::plus);
    EXPECT_EQ(static_cast<float>(out.to_host()[0]), 99'840);
  }
}

TEST(ScatterReduce, NamesWhatIsWrong) {
  const co::buffer<float> values{{1, 2}};
  const co::buffer<int> ids{{0, 0, 0}};
  co::buffer<float> out(1);
  EXPECT_TRUE(says(refusal([&] { co::device::scatter_reduce(values, ids, out, co::plus); }),
                   "ids has 3 items, but there are 2 rows"));
}

TEST(WeightedHistogram, AddsNarrowWeightsInTheOutputsType) {
  co::buffer<int> sums(2);
  co::device::histogram(co::buffer<int>{{1, 1, 2, -1}}, sums, co::weights{co::buffer<signed char>{{100, 100, 1, 1}}});
  EXPECT_TRUE(same(sums.to_host(), {0, 200}));
}

TEST(WeightedHistogram, KeepsSmallWeightsBesideLarge) {
  const co::buffer<float> edges{{0, 1, 2}}, weights{{1e20F, 1, 5, 5}};
  co::buffer<float> sums(2);
  const auto count = [&](const std::vector<float>& samples) {
    co::device::histogram(co::buffer{samples}, sums, co::edges{edges}, co::weights{weights});
  };
  count({0, 2, 2.5F, std::nanf("")});
  EXPECT_TRUE(same(sums.to_host(), {1e20F, 1}));
  EXPECT_TRUE(says(refusal([&] { count({0}); }), "weights has 4 items, but there are 1 samples"));
}

}  // namespace
