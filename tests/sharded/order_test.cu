// The sorts and top-k.
#include <cmath>

#include "recorder.hpp"
#include "shards.hpp"

namespace support {
namespace {

template <class T, class Less>
std::vector<int> stable_order(const std::vector<T>& keys, Less less) {
  std::vector<int> order(keys.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, [&](int a, int b) { return less(keys[a], keys[b]); });
  return order;
}

template <class T>
std::vector<T> in_order(const std::vector<T>& items, const std::vector<int>& order, std::size_t columns = 1) {
  std::vector<T> moved;
  for (const int row : order) moved.insert(moved.end(), &items[row * columns], &items[row * columns] + columns);
  return moved;
}

bool nan_last(float a, float b) { return !std::isnan(a) && (std::isnan(b) || a < b); }
bool nan_first(float a, float b) { return nan_last(b, a); }

TEST_ON_RANKS(Sort, IsStableInBothDirections) {
  bool descends = false;
  for_each_split(ranks, 3000, [&](const split& shards, random& source) {
    const auto keys = tied_floats(source, shards.rows());
    co::buffer own{shards.own(keys)};
    auto out = stale<float>(own.size());
    descends = !descends;
    descends ? call(co::sharded::sort, ranks, own, out, co::descending) : call(co::sharded::sort, ranks, own, own);
    const auto expected = in_order(keys, stable_order(keys, descends ? nan_first : nan_last));
    EXPECT_TRUE(has_bits(descends ? out : own, shards.own(expected)));
  });
}

// Sorts the keys in place, with their positions. Only the items that change ranks may travel, and only once.
void check_pairs(const communicator& ranks, const split& shards, const std::vector<unsigned>& keys, int begin,
                 int end) {
  const auto field = [&](unsigned key) { return (key & ((1ULL << end) - 1)) >> begin; };
  const auto order = stable_order(keys, [&](unsigned a, unsigned b) { return field(a) < field(b); });
  const auto positions = stable_order(keys, [](unsigned, unsigned) { return false; });
  co::buffer own_keys{shards.own(keys)};
  co::buffer own_positions{shards.own(positions)};
  const recorder counted{ranks};
  call(co::sharded::sort_by_key, counted, own_keys, own_positions, own_keys, own_positions, co::key_bits{begin, end});
  EXPECT_TRUE(has_bits(own_keys, shards.own(in_order(keys, order))));
  EXPECT_TRUE(has_bits(own_positions, shards.own(order)));

  const std::size_t kept = std::ranges::count_if(
      shards.own(order), [&](std::size_t from) { return from - shards.starts[shards.rank] < shards.own_rows(); });
  EXPECT_EQ(counted.seen.sent_bytes, (shards.own_rows() - kept) * (sizeof(unsigned) + sizeof(int)));
}

TEST_ON_RANKS(SortByKey, MovesEachItemAtMostOnce) {
  int round = 0;
  for_each_split(ranks, 16000, [&](const split& shards, random& source) {
    const bool takes_all_bits = ++round % 2 == 0;
    check_pairs(ranks, shards, random_values<unsigned>(source, shards.rows()), takes_all_bits ? 0 : 5,
                takes_all_bits ? 32 : 8);
  });
}

TEST_ON_RANKS(SortByKey, StaysBalancedWithEqualOrFallingKeys) {
  const split shards = split_of(ranks, [](int rank) { return 700 - 500 * (rank % 2); });
  std::vector<unsigned> keys(shards.rows(), 7);
  check_pairs(ranks, shards, keys, 0, 32);
  std::iota(keys.rbegin(), keys.rend(), 0U);
  check_pairs(ranks, shards, keys, 0, 32);
}

struct by_remainder {
  unsigned divisor;

  __host__ __device__ bool operator()(affine x, affine y) const { return x.b % divisor < y.b % divisor; }
};

TEST_ON_RANKS(SortByKey, TakesAComparatorAndRows) {
  for_each_split(ranks, 1000, [&](const split& shards, random& source) {
    constexpr std::size_t columns = 3;
    const auto keys = random_values<affine>(source, shards.rows());
    const auto values = random_values<short>(source, shards.rows() * columns);
    const auto order = stable_order(keys, by_remainder{11});
    auto keys_out = stale<affine>(shards.own_rows());
    auto values_out = stale<short>(shards.own_rows() * columns);
    call(co::sharded::sort_by_key, ranks, co::buffer{shards.own(keys)}, co::buffer{shards.own(values, columns)},
         keys_out, values_out, by_remainder{11}, co::columns{columns});
    EXPECT_TRUE(has_bits(keys_out, shards.own(in_order(keys, order))));
    EXPECT_TRUE(has_bits(values_out, shards.own(in_order(values, order, columns), columns)));
  });
}

TEST_ON_RANKS(SeveralRanks, RefuseComparatorsThatDiffer) {
  if (ranks.size() == 1) GTEST_SKIP() << "there is one rank";
  random source(ranks.rank());
  const co::buffer keys{random_values<affine>(source, 200)};
  const co::buffer<short> values{std::vector<short>(200)};
  EXPECT_EQ(refusal([&] {
              call(co::sharded::sort_by_key, ranks, keys, values, stale<affine>(200), stale<short>(200),
                   by_remainder{ranks.rank() == 0 ? 1000U : 77U}, co::columns{1});
            }),
            "cohort: sharded::sort_by_key: the comparator is no strict weak order, or differs between the ranks");
}

TEST_ON_RANKS(TopK, TakesTheFirstTiesAndNans) {
  const std::size_t ks[]{3, 40, 0, 100, 1, ranks.size() <= 3 ? 2500U : 17U};
  std::size_t round = 0;
  for_each_split(ranks, 3000, [&](const split& shards, random& source) {
    const std::size_t k = ks[round++];
    const auto keys = tied_floats(source, shards.rows());
    auto order = stable_order(keys, nan_first);
    auto expected = in_order(keys, order);
    order.resize(k, -1), expected.resize(k, 0.25F);
    auto out = stale<float>(k);
    auto indices = stale<int>(k);
    call(co::sharded::top_k, ranks, co::buffer{shards.own(keys)}, k, out, indices, co::fill{0.25F});
    EXPECT_TRUE(has_bits(out, expected));
    EXPECT_TRUE(has_bits(indices, order));
  });
}

}  // namespace
}  // namespace support
