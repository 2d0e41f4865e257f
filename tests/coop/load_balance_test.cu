#include <gtest/gtest.h>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <type_traits>
#include <utility>
#include <vector>

#include "device/support.hpp"
#include "support/results.hpp"

namespace {

using namespace support;  // NOLINT(google-build-using-namespace)

// [expand]
// Gives each edge of a graph the value of its node. Every thread has four edges, whatever the degrees.
__global__ void to_edges(float* out, const float* of_node, const int* offsets, int nodes) {
  const auto block = co::this_block<64>();
  const int start = static_cast<int>(blockIdx.x) * 256;
  const auto node = co::segment_ids<4>(block, offsets, nodes, start);
  const auto values = co::transform(node, [&](int id) { return id < 0 ? 0 : of_node[id]; });
  co::store(block, out + start, values, co::valid{offsets[nodes] - start});
}
// [expand]

TEST(LoadBalance, ExpandsValuesOverTheirSegments) {
  const co::buffer values{std::vector{5.0F, 6.0F, 7.0F}};
  const co::buffer offsets{std::vector{0, 1, 1, 300}};
  std::vector expected(300, 7.0F);
  expected[0] = 5;
  EXPECT_EQ(results(300, {.grid = 2, .block = 64}, to_edges, values.data(), offsets.data(), 3), expected);
}

template <class Offsets>
constexpr int offset_at(const Offsets& /*offsets*/, int /*i*/) {
  return -1;
}

TEST(LoadBalance, LeavesTheCallersOwnFunctionsAlone) {
  EXPECT_EQ(offset_at(co::tabulated(4, std::identity{}).begin(), 1LL), -1);
}

// Mixed lengths that may start past 0, and in some rounds very many empty segments.
template <class Offset>
std::vector<Offset> draw_offsets(support::random& source, std::int64_t base) {
  const std::int64_t first = base + between(source, 0, 1) * random_size(source, 9);
  auto offsets = random_offsets<Offset>(source, first, first + random_size(source, 11));
  if (source() % 2 == 0) {
    const auto place = offsets.begin() + between(source, 0, std::ssize(offsets) - 1);
    offsets.insert(place, 20000, Offset{*place});
  }
  return offsets;
}

struct finding {
  long long id;
  bool head, tail;

  friend bool operator==(const finding&, const finding&) = default;
};

// Each group takes one tile. The calls share the caller's scratch if there is any.
template <int Threads, int N, bool OwnScratch, class Offset, class Count>
__global__ void find_all(finding* out, const Offset* offsets, Count segments, long long base) {
  const auto group = co::partition<Threads>(co::this_block<128>());
  const int first = (static_cast<int>(blockIdx.x) * group.count() + group.index()) * Threads * N;
  const auto find = [&](auto... options) {
    const auto heads = co::segment_heads<N>(group, offsets, segments, base + first, options...);
    const auto tails = co::segment_heads<N>(group, offsets, segments, base + first, co::reverse, options...);
    const auto ids = co::segment_ids<N>(group, offsets, segments, base + first, options...);
    for (int i = 0; i < N; ++i) out[first + group.rank() * N + i] = {ids[i], heads[i], tails[i]};
  };
  if constexpr (OwnScratch) {
    constexpr auto room = co::required_scratch<decltype(group), co::items<long long, N>>(co::segment_ids<N>);
    alignas(room.align) __shared__ unsigned char memory[128 / Threads][room.bytes];
    find(co::scratch{memory[group.index()]});
  } else {
    find();
  }
}

template <int Threads, int N, bool OwnScratch, class Offset, class Count>
void finds_like_a_loop(std::int64_t base) {
  for (int seed = 0; seed < seeds(12); ++seed) {
    support::random source(seed);
    const auto offsets = draw_offsets<Offset>(source, base);
    const auto blocks = (static_cast<std::int64_t>(offsets.back()) - base) / (128 * N) + 1;
    std::vector<finding> expected;
    for (std::int64_t item = base; item < base + blocks * 128 * N; ++item) {
      const auto next = std::ranges::upper_bound(offsets, static_cast<Offset>(item));
      expected.push_back({next == offsets.end() ? -1 : next - offsets.begin() - 1,
                          std::ranges::binary_search(offsets, static_cast<Offset>(item)),
                          std::ranges::binary_search(offsets, static_cast<Offset>(item + 1))});
    }
    const co::buffer memory{offsets};
    ASSERT_TRUE(
        same(results(expected.size(), {.grid = blocks, .block = 128}, find_all<Threads, N, OwnScratch, Offset, Count>,
                     memory.data(), static_cast<Count>(offsets.size() - 1), static_cast<long long>(base)),
             expected))
        << "seed " << seed;
  }
}

TEST(LoadBalance, GivesEachItemItsSegmentAndItsFlags) {
  finds_like_a_loop<128, 4, false, int, int>(0);
  finds_like_a_loop<64, 3, true, std::uint64_t, std::size_t>(std::int64_t{1} << 33);
  finds_like_a_loop<32, 40, false, unsigned short, int>(0);
  finds_like_a_loop<8, 1, true, int, long long>(0);
  finds_like_a_loop<1, 5, false, int, int>(0);
}

// [segmented_scan]
__global__ void scan_segments(int* values, const int* offsets, int segments, co::chain<int> chain) {
  const auto block = co::this_block<64>();
  const auto link = co::next_tile(block, chain);
  const int start = link.tile * 256;
  const co::valid count{offsets[segments] - start};
  const auto x = co::load<4>(block, values + start, count);
  const co::restart_at heads{co::segment_heads<4>(block, offsets, segments, start)};
  co::store(block, values + start, co::inclusive_sum(block, x, count, heads, co::prefix{link}), count);
}
// [segmented_scan]

TEST(LoadBalance, GivesTheFlagsOfASegmentedScan) {
  support::random source(1);
  const auto offsets = random_offsets(source, 0, 10000);
  auto expected = random_values<int>(source, 10000);
  co::buffer values{expected};
  const co::buffer memory{offsets};
  co::chain_buffer<int> chain(40);
  co::launch({.grid = 40, .block = 64}, scan_segments, values.data(), memory.data(),
             static_cast<int>(offsets.size() - 1), chain.cleared());
  for (int i = 1; i < 10000; ++i) {
    if (!std::ranges::binary_search(offsets, i)) expected[i] = co::plus(expected[i - 1], expected[i]);
  }
  EXPECT_TRUE(same(values.to_host(), expected));
}

template <int Threads>
__global__ void cut_everywhere(co::cut* out, const int* offsets, int segments, int steps) {
  const auto group = co::partition<Threads>(co::this_block<64>());
  for (int step = group.index(); step <= steps; step += group.count()) {
    const co::cut found = co::merge_path(group, offsets, segments, offsets[0] + step);
    if (group.rank() == step % Threads) out[step] = found;
  }
}

TEST(LoadBalance, CutsTheMergePathAtEveryStep) {
  for (int seed = 0; seed < seeds(6); ++seed) {
    support::random source(seed);
    const auto offsets = random_offsets(source, seed, seed + random_size(source, 8));
    const int segments = static_cast<int>(offsets.size()) - 1;
    const int steps = offsets.back() - offsets[0] + segments;
    const co::buffer memory{offsets};
    for (const auto kernel : {cut_everywhere<1>, cut_everywhere<64>}) {
      const auto cuts = results(steps + 1, {.block = 64}, kernel, memory.data(), segments, steps);
      int segment = 0, item = offsets[0];
      for (int step = 0; step <= steps; ++step) {
        const int after = segment < segments && item == offsets[segment + 1] ? segment + 1 : segment;
        ASSERT_EQ(cuts[step].segment, after) << "step " << step;
        ASSERT_EQ(cuts[step].item, item) << "step " << step;
        ASSERT_EQ(cuts[step].taken, item - offsets[after]) << "step " << step;
        ++(after > segment ? segment : item);
      }
    }
  }
}

template <int Threads>
__global__ void search_roots(long long* out, long long low, long long high) {
  const auto block = co::this_block<Threads>();
  const long long square = 1LL << 2 * blockIdx.x;
  const long long root = co::partition_point(block, low, high, [&](long long i) { return i * i < square; });
  if (block.rank() == Threads - 1) out[blockIdx.x] = root;
}

TEST(PartitionPoint, FindsTheFirstFalseOrTheEnd) {
  for (const auto& [low, high] : {std::pair{0LL, 1LL << 31}, {5LL, 1000LL}, {7LL, 7LL}}) {
    std::vector<long long> expected(31);
    for (int power = 0; power < 31; ++power) expected[power] = std::clamp(1LL << power, low, high);
    EXPECT_EQ(results(31, {.grid = 31, .block = 3}, search_roots<3>, low, high), expected);
    EXPECT_EQ(results(31, {.grid = 31, .block = 64}, search_roots<64>, low, high), expected);
  }
}

template <int Threads, class Index>
__global__ void search_for(Index* out, Index wanted) {
  const auto block = co::this_block<Threads>();
  constexpr Index most = std::is_signed_v<Index> ? INT64_MAX : UINT64_MAX;
  out[block.rank()] = co::partition_point(block, ~most, most, [&](Index i) { return i < wanted; });
}

TEST(PartitionPoint, SearchesAllIntegersOfItsType) {
  const auto finds = []<class Index>(Index wanted) {
    EXPECT_EQ(results(1, {.block = 1}, search_for<1, Index>, wanted), std::vector(1, wanted));
    EXPECT_EQ(results(32, {.block = 32}, search_for<32, Index>, wanted), std::vector(32, wanted));
  };
  for (const std::uint64_t wanted : {std::uint64_t{5}, UINT64_MAX - 1, UINT64_MAX}) finds(wanted);
  for (const std::int64_t wanted : {INT64_MIN, std::int64_t{5}, INT64_MAX - 1, INT64_MAX}) finds(wanted);
}

}  // namespace
