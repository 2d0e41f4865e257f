// With co::reproducible, a sharded sum has the bits of the plain call on the whole sequence.
#include <cmath>

#include "shards.hpp"

namespace support {
namespace {

// Any other sum of these depends on its grouping.
std::vector<float> rough_floats(random& source, std::size_t count) {
  const int spread = between(source, 0, 1) == 0 ? 3 : 60;
  std::vector<float> values = drawn<float>(source, count, -(1 << 24), 1 << 24);
  for (float& value : values) value = std::ldexp(value, static_cast<int>(between(source, -spread, spread)));
  return values;
}

TEST_ON_RANKS(Reproducible, SumAndMean) {
  for_each_split(ranks, 3000, [&](const split& shards, random& source) {
    const auto values = rough_floats(source, shards.rows());
    const co::buffer whole{values}, own{shards.own(values)};
    auto plain = stale<float>(1), out = stale<float>(1);
    co::device::reduce(whole, plain, co::plus, co::reproducible, co::init{0.1F});
    call(co::sharded::reduce, ranks, own, out, co::plus, co::reproducible, co::init{0.1F});
    EXPECT_TRUE(has_bits(out, plain.to_host()));

    co::device::reduce(whole, plain, co::mean, co::reproducible);
    call(co::sharded::reduce, ranks, own, out, co::mean, co::reproducible);
    EXPECT_TRUE(has_bits(out, plain.to_host()));
  });
}

struct one {
  __device__ float operator()(long long /*row*/) const { return 1; }
};

TEST_ON_RANKS(SeveralRanks, RefuseAReproducibleSumOfTooManyRows) {
  if (ranks.size() == 1) GTEST_SKIP() << "there is one rank";
  constexpr long long rows = (1LL << 39) + 1;
  auto out = stale<float>(1);
  EXPECT_EQ(
      refusal([&] {
        call(co::sharded::reduce, ranks, co::tabulated(rows, one{}), out, co::plus, co::reproducible, co::checked);
      }),
      "cohort: sharded::reduce: the number of rows in a reproducible sum is " + std::to_string(rows * ranks.size()) +
          ", but may be at most 1099511627776");
}

TEST_ON_RANKS(Reproducible, SegmentedAndScatteredSums) {
  for_each_split(ranks, 2000, [&](const split& shards, random& source) {
    const auto values = rough_floats(source, shards.rows());
    const co::buffer whole{values}, own{shards.own(values)};
    const co::buffer offsets{offsets_over(shards, source)};
    auto plain = stale<float>(offsets.size() - 1), out = stale<float>(plain.size());
    co::device::segmented_reduce(whole, offsets, plain, co::plus, co::reproducible);
    call(co::sharded::segmented_reduce, ranks, own, offsets, out, co::plus, co::reproducible);
    EXPECT_TRUE(has_bits(out, plain.to_host()));

    const auto ids = drawn<int>(source, shards.rows(), 0, 3);
    plain = stale<float>(3), out = stale<float>(3);
    co::device::scatter_reduce(whole, co::buffer{ids}, plain, co::plus, co::reproducible);
    call(co::sharded::scatter_reduce, ranks, own, co::buffer{shards.own(ids)}, out, co::plus, co::reproducible);
    EXPECT_TRUE(has_bits(out, plain.to_host()));
  });
}

}  // namespace
}  // namespace support
