#include <climits>

#include "shards.hpp"

namespace support {
namespace {

std::vector<affine> folds_of(const std::vector<affine>& maps, const std::vector<int>& offsets, std::size_t columns) {
  std::vector<affine> folds((offsets.size() - 1) * columns);
  for (std::size_t i = 0; i < folds.size(); ++i)
    folds[i] = fold_of(maps, offsets[i / columns], offsets[i / columns + 1], columns, i % columns);
  return folds;
}

void fold_segments(const communicator& ranks, const std::vector<affine>& own, const std::vector<int>& offsets,
                   co::buffer<affine>& out, then op = {}) {
  call(co::sharded::segmented_reduce, ranks, co::buffer{own}, co::buffer{offsets}, out, op, co::init{first_map});
}

void check_segments(const communicator& ranks, const split& shards, random& source, const std::vector<int>& offsets) {
  SCOPED_TRACE("offsets " + testing::PrintToString(offsets));
  const auto maps = random_values<affine>(source, shards.rows());
  auto out = stale<affine>(offsets.size() - 1);
  fold_segments(ranks, shards.own(maps), offsets, out);
  EXPECT_TRUE(has_bits(out, folds_of(maps, offsets, 1)));
}

TEST_ON_RANKS(SegmentedReduce, KeepsTheOrderAndFoldsInitOnce) {
  for_each_split(ranks, 12000, [&](const split& shards, random& source) {
    check_segments(ranks, shards, source, offsets_over(shards, source));
  });
}

TEST_ON_RANKS(SegmentedReduce, MeetsTheBordersInEveryWay) {
  random source{1};
  const split shards = split_of(ranks, [](int rank) { return rank % 4 == 2 ? 0 : 4; });
  const auto rows = static_cast<int>(shards.rows());
  std::vector<int> borders;
  for (const std::size_t start : shards.starts) borders.insert(borders.end(), 2, static_cast<int>(start));
  for (const std::vector<int>& offsets : {{0, rows}, {1, 2, rows - 1}, {rows, rows}, {2}, borders})
    check_segments(ranks, shards, source, offsets);
  auto none = stale<affine>(0);
  fold_segments(ranks, {}, {}, none);
}

struct multiple_of_seven {
  __host__ __device__ int operator()(long long i) const { return static_cast<int>(7 * i); }
};

TEST_ON_RANKS(SegmentedReduce, TakesOffsetsAsAView) {
  random source{1};
  const split shards = split_of(ranks, [](int rank) { return rank == 1 ? 3 : 30 + rank; });
  const auto maps = random_values<affine>(source, shards.rows());
  for (const std::size_t count : {maps.size() / 7 + 1, std::size_t{1}}) {
    std::vector<int> offsets(count);
    for (std::size_t i = 0; i < count; ++i) offsets[i] = static_cast<int>(7 * i);
    auto out = stale<affine>(count - 1);
    call(co::sharded::segmented_reduce, ranks, co::buffer{shards.own(maps)}, co::tabulated(count, multiple_of_seven{}),
         out, then{}, co::init{first_map});
    EXPECT_TRUE(has_bits(out, folds_of(maps, offsets, 1)));
  }
}

TEST_ON_RANKS(SegmentedReduce, TakesColumns) {
  std::size_t round = 0;
  for_each_split(ranks, 1500, [&](const split& shards, random& source) {
    const std::size_t columns = ++round % 2 == 0 ? 9 : 2;
    const auto maps = random_values<affine>(source, shards.rows() * columns);
    const auto offsets = offsets_over(shards, source);
    auto out = stale<affine>((offsets.size() - 1) * columns);
    call(co::sharded::segmented_reduce, ranks, co::buffer{shards.own(maps, columns)}, co::buffer{offsets}, out, then{},
         co::init{first_map}, co::columns{columns});
    EXPECT_TRUE(has_bits(out, folds_of(maps, offsets, columns)));
  });
}

TEST_ON_RANKS(SegmentedReduce, TakesMeansWithWeightsAndFlags) {
  for_each_split(ranks, 1500, [&](const split& shards, random& source) {
    constexpr std::size_t columns = 6;
    const auto values = random_values<float>(source, shards.rows() * columns);
    const auto weights = drawn<float>(source, shards.rows(), 1, 4);
    const auto flags = drawn<char>(source, shards.rows(), 0, 1);
    const auto offsets = offsets_over(shards, source);
    std::vector<float> expected((offsets.size() - 1) * columns);
    for (std::size_t i = 0; i < expected.size(); ++i) {
      float sum = 0, weight = 0;
      for (int row = offsets[i / columns]; row < offsets[i / columns + 1]; ++row) {
        if (flags[row] != 0) sum += weights[row] * values[row * columns + i % columns], weight += weights[row];
      }
      expected[i] = weight > 0 ? sum / weight : 99;
    }
    auto out = stale<float>(expected.size());
    const co::buffer own_weights{shards.own(weights)};
    const co::buffer own_flags{shards.own(flags)};
    call(co::sharded::segmented_reduce, ranks, co::buffer{shards.own(values, columns)}, co::buffer{offsets}, out,
         co::mean, co::columns{columns}, co::weights{own_weights}, co::where{own_flags}, co::if_empty{99});
    EXPECT_EQ(out.to_host(), expected);
  });
}

// Its results are shared as single bytes.
TEST_ON_RANKS(SegmentedReduce, TakesRecordsOfThreeBytes) {
  for_each_split(ranks, 500, [&](const split& shards, random& source) {
    const auto records = random_values<three_bytes>(source, shards.rows());
    const auto offsets = offsets_over(shards, source);
    std::vector expected(offsets.size() - 1, three_bytes{1000});
    co::buffer out{expected};
    for (std::size_t i = 0; i < expected.size(); ++i) {
      const auto first = records.begin() + offsets[i], last = records.begin() + offsets[i + 1];
      expected[i] = first == last ? three_bytes{2000} : std::accumulate(first + 1, last, *first, compose_records{});
    }
    call(co::sharded::segmented_reduce, ranks, co::buffer{shards.own(records)}, co::buffer{offsets}, out,
         compose_records{}, co::if_empty{three_bytes{2000}});
    EXPECT_TRUE(out.to_host() == expected);
  });
}

// The last rank has nearly all segments. To finish one takes a call of the operator, for the sake of co::init.
TEST_ON_RANKS(SegmentedReduce, DoesOnlyItsOwnSegmentsWork) {
  constexpr int many = 3000, few = 4;
  const split shards = split_of(ranks, [&](int rank) { return rank + 1 == ranks.size() ? many : few; });
  std::vector<int> offsets(shards.rows());
  std::iota(offsets.begin(), offsets.end(), 1);
  co::buffer<unsigned> calls{std::vector<unsigned>{0}};
  auto out = stale<affine>(offsets.size() - 1);
  fold_segments(ranks, std::vector(shards.own_rows(), first_map), offsets, out, then{calls.data()});
  EXPECT_GE(calls.to_host()[0], shards.own_rows() - 1);
  EXPECT_LE(calls.to_host()[0], 8 * shards.own_rows());
}

// The guards of the workspace and the sanitizers judge this too.
TEST_ON_RANKS(SegmentedReduce, StaysInBoundsWithBadOffsets) {
  for_each_split(ranks, 3000, [&](const split& shards, random& source) {
    const auto rows = static_cast<std::int64_t>(shards.rows());
    auto offsets = drawn<int>(source, between(source, 0, 1) == 0 ? 5 : 100, -rows / 4 - 1, 2 * rows);
    if (between(source, 0, 1) == 0) offsets[1] = INT_MAX, offsets[3] = INT_MIN;
    const auto maps = shards.own(random_values<affine>(source, shards.rows()));
    const co::buffer own{maps};
    const co::buffer bad{offsets};
    auto room = stale<affine>(offsets.size() + 1);
    call(co::sharded::segmented_reduce, ranks, own, bad, co::view{room.data() + 1, offsets.size() - 1}, then{},
         co::init{first_map});
    const affine untouched = stale<affine>(1).to_host()[0];
    EXPECT_EQ(room.to_host().front(), untouched);
    EXPECT_EQ(room.to_host().back(), untouched);
    EXPECT_TRUE(has_bits(own, maps));
  });
}

}  // namespace
}  // namespace support
