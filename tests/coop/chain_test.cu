#include <gtest/gtest.h>

#include <algorithm>
#include <cstddef>
#include <numeric>
#include <random>
#include <utility>
#include <vector>

#include "device/support.hpp"
#include "support/reports.hpp"

namespace {

using namespace support;  // NOLINT(google-build-using-namespace)

// [scan]
// Scans a whole array in one launch of any number of blocks.
template <int Threads, int N, class T, class Op>
__global__ void scan_array(T* values, int size, Op op, co::chain<T> chain) {
  const auto block = co::this_block<Threads>();
  for (auto link = co::next_tile(block, chain); link.tile < chain.tiles; link = co::next_tile(block, chain)) {
    T* tile = values + std::size_t{Threads} * N * link.tile;
    const co::valid count{values + size - tile};
    co::store(block, tile, co::inclusive_scan(block, co::load<N>(block, tile, count), op, count, co::prefix{link}),
              count);
  }
}
// [scan]

template <int Threads, int N, class T, class Op>
std::vector<T> scanned(const std::vector<T>& host, Op op, int blocks) {
  co::buffer values{host};
  const int size = static_cast<int>(host.size());
  // [launch]
  co::chain_buffer<T> memory((size + Threads * N - 1) / (Threads * N));
  co::launch({.grid = blocks, .block = Threads}, scan_array<Threads, N, T, Op>, values.data(), size, op,
             memory.cleared());
  // [launch]
  return values.to_host();
}

template <int Threads, int N, class T, class Op>
void scans_like_a_loop(Op op) {
  for (int seed = 0; seed < seeds(8); ++seed) {
    support::random source(seed);
    auto values = random_values<T>(source, seed == 0 ? 1100 * Threads * N : random_size(source, 14));
    const auto found = scanned<Threads, N>(values, op, static_cast<int>(between(source, 1, 40)));
    std::partial_sum(values.begin(), values.end(), values.begin(), op);
    ASSERT_TRUE(same(found, values)) << "seed " << seed;
  }
}

TEST(Chain, CarriesAScanWithNoIdentity) {
  scans_like_a_loop<32, 1, affine>(compose{});
  scans_like_a_loop<50, 3, three_bytes>(compose_records{});
}

TEST(Chain, GivesTheSameBitsForAnyNumberOfBlocks) {
  support::random source(1);
  std::vector<float> values(20000);
  for (float& value : values) value = std::normal_distribution<float>{}(source);
  const auto first = scanned<64, 2>(values, co::plus, 1);
  for (const int blocks : {3, 157}) EXPECT_TRUE(same(scanned<64, 2>(values, co::plus, blocks), first));
}

// Each warp takes a tile, from the last to the first.
__global__ void scan_back_with_restarts(affine* values, const bool* heads, affine start, co::chain<affine> chain) {
  const auto warp = co::this_warp();
  const auto link = co::next_tile(warp, chain);
  const int first = (chain.tiles - 1 - link.tile) * 64;
  co::store(warp, values + first,
            co::exclusive_scan(warp, co::load<2>(warp, values + first), compose{}, co::init{start}, co::reverse,
                               co::restart_at{co::load<2>(warp, heads + first)}, co::prefix{link}));
}

TEST(Chain, CarriesRestartsAndAnInitialValue) {
  constexpr int tiles = 140;
  for (const int rarity : {3, 200, 5000, 1 << 30}) {
    support::random source(rarity);
    auto expected = random_values<affine>(source, 64 * tiles);
    std::vector<bool> heads(expected.size());
    for (auto&& head : heads) head = source() % rarity == 0;
    const auto start = random_value<affine>(source);
    co::buffer values{expected};
    co::chain_buffer<affine> memory(tiles);
    const co::buffer flags{heads};
    co::launch({.grid = tiles / 2, .block = 64}, scan_back_with_restarts, values.data(), flags.data(), start,
               memory.cleared());
    affine running = start;
    for (auto i = expected.size(); i-- > 0;) {
      if (heads[i]) running = start;
      running = compose{}(running, std::exchange(expected[i], running));
    }
    ASSERT_TRUE(same(values.to_host(), expected)) << "a head in " << rarity;
  }
}

// Tile t has t % 3 ones. Even tiles use a scan, of which some are empty, and odd ones only post their totals.
__global__ void count_before(long long* out, co::chain<long long> chain) {
  const auto block = co::this_block();
  const auto link = co::next_tile(block, chain);
  const int count = link.tile % 3;
  const long long before = link.tile % 2 == 1
                               ? co::chained_prefix(block, link, count, co::plus, co::init{100})
                               : co::exclusive_sum(block, 1LL, co::valid{count}, co::init{100}, co::prefix{link});
  if (block.rank() == 0) out[link.tile] = link.tile % 6 == 0 ? -1 : before;
}

TEST(Chain, PassesOverEmptyTilesAndServesAgain) {
  constexpr int tiles = 100;
  std::vector<long long> expected;
  for (int tile = 0, before = 100; tile < tiles; before += tile++ % 3) expected.push_back(tile % 6 == 0 ? -1 : before);
  co::chain_buffer<long long> memory(tiles);
  for (const int threads : {32, 70}) {
    EXPECT_EQ(results(tiles, {.grid = tiles, .block = threads}, count_before, memory.cleared()), expected);
  }
}

__global__ void scan_nothing(int* out, co::chain<affine> chain) {
  const auto warp = co::this_warp();
  const auto link = co::next_tile(warp, chain);
  *out = static_cast<int>(co::inclusive_scan(warp, affine{}, compose{}, co::valid{0}, co::prefix{link}).a);
}

TEST(Chain, ReportsAnEmptyTileThatWouldBreakIt) {
  expect_stop("the operator has no identity", [] {
    co::chain_buffer<affine> memory(2);
    results(1, {.grid = 2, .block = 32}, scan_nothing, memory.cleared());
  });
  EXPECT_EQ(refusal([] { co::chain_buffer<int>{-1}; }),
            "cohort: chain_buffer: the number of tiles is -1, but must be at least 0");
}

}  // namespace
