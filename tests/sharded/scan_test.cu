#include "shards.hpp"

namespace support {
namespace {

TEST_ON_RANKS(Scan, KeepsTheOrderInPlace) {
  for_each_split(ranks, 12000, [&](const split& shards, random& source) {
    auto maps = random_values<affine>(source, shards.rows());
    co::buffer own{shards.own(maps)};
    std::inclusive_scan(maps.begin(), maps.end(), maps.begin(), compose{});
    call(co::sharded::inclusive_scan, ranks, own, own, then{});
    EXPECT_TRUE(has_bits(own, shards.own(maps)));
  });
}

TEST_ON_RANKS(Scan, GivesOffsetsInAWiderType) {
  for_each_split(ranks, 3000, [&](const split& shards, random& source) {
    const auto lengths = random_values<unsigned>(source, shards.rows());
    std::vector<long long> expected(lengths.size());
    std::exclusive_scan(lengths.begin(), lengths.end(), expected.begin(), 0LL, std::plus<long long>{});
    auto out = stale<long long>(shards.own_rows());
    call(co::sharded::exclusive_scan, ranks, co::buffer{shards.own(lengths)}, out, co::plus);
    EXPECT_TRUE(has_bits(out, shards.own(expected)));
  });
}

// Under nvcc the host cannot see the lambda's type, and plans partials that are wider than the kernels' own.
TEST_ON_RANKS(Scan, TakesAComputedInput) {
  for_each_split(ranks, 3000, [&](const split& shards, random& source) {
    auto values = random_values<float>(source, shards.rows());
    const co::buffer own{shards.own(values)};
    const auto squares = co::transformed(own, [] __device__(float x) { return x * x; });
    auto out = stale<float>(own.size());
    call(co::sharded::inclusive_scan, ranks, squares, out, co::plus, co::reverse);
    float sum = 0;
    for (std::size_t i = values.size(); i-- > 0;) values[i] = sum += values[i] * values[i];
    EXPECT_TRUE(has_bits(out, shards.own(values)));
  });
}

TEST_ON_RANKS(Scan, GoesInReverseOverColumnsFromInit) {
  for_each_split(ranks, 400, [&](const split& shards, random& source) {
    const std::size_t columns = between(source, 0, 2) == 0 ? 70 : between(source, 1, 5);
    const auto maps = random_values<affine>(source, shards.rows() * columns);
    std::vector<affine> expected(maps.size(), first_map);
    for (std::size_t i = maps.size(); i > columns; --i)
      expected[i - 1 - columns] = compose{}(expected[i - 1], maps[i - 1]);
    auto out = stale<affine>(shards.own_rows() * columns);
    call(co::sharded::exclusive_scan, ranks, co::buffer{shards.own(maps, columns)}, out, then{}, co::reverse,
         co::columns{columns}, co::init{first_map});
    EXPECT_TRUE(has_bits(out, shards.own(expected, columns)));
  });
}

}  // namespace
}  // namespace support
