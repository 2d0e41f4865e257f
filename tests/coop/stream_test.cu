#include <gtest/gtest.h>

#include <algorithm>
#include <cstddef>
#include <functional>
#include <iterator>
#include <numeric>
#include <type_traits>
#include <vector>

#include "device/support.hpp"
#include "stress/placed.hpp"
#include "support/results.hpp"

namespace {

using namespace support;  // NOLINT(google-build-using-namespace)

// [sum]
// The blocks take turns at the tiles, and each leaves one sum.
__global__ void sum_tiles(float* sums, const float* values, int size) {
  constexpr int threads = 128, n = 12, tile = threads * n;
  alignas(16) __shared__ float memory[tile];
  const auto block = co::this_block<threads>();
  const int first = static_cast<int>(blockIdx.x) * tile;
  auto tiles = co::stream<n>(block, values + first, size - first, co::scratch{memory}, co::stride{gridDim.x * tile});
  float sum = 0;
  while (tiles) {
    const auto [x, start, count] = tiles.take();
    sum += co::sum(block, x, co::valid{count});
  }
  if (block.rank() == 0) sums[blockIdx.x] = sum;
}
// [sum]

TEST(Stream, LetsBlocksTakeTurns) {
  for (const int size : {0, 1, 1536, 20001}) {
    const co::buffer values{std::vector(size + 5 * 1536, 1.0F)};
    const auto sums = results(5, {.grid = 5, .block = 128}, sum_tiles, values.data(), size);
    EXPECT_EQ(std::reduce(sums.begin(), sums.end()), static_cast<float>(size));
  }
}

// Each part of the block copies the whole input.
template <int Threads, int N, class T, class Input, class Size, class... Options>
__global__ void copy_by_stream(T* out, Input input, Size size, Options... options) {
  const auto part = co::partition<Threads>(co::this_block<2 * Threads>());
  constexpr auto room = co::required_scratch<decltype(part), co::items<T, N>>(co::stream<N>);
  unsigned char* memory = co::dynamic_shared<unsigned char>() + part.index() * room.bytes;
  for (auto tiles = co::stream<N>(part, input, size, co::scratch{memory, room.bytes}, options...); tiles;) {
    const auto tile = tiles.take();
    co::store(part, out + part.index() * size + tile.start, tile.values, co::valid{tile.count});
  }
}

// `wrap` makes the kernel's input of a view of the values, and `map` is what that does to each.
template <int Threads, int N, class From, class To, class Size, class Wrap, class Map, class... Options>
void copies(Wrap wrap, Map map, Options... options) {
  for (int seed = 0; seed < seeds(12); ++seed) {
    support::random source(seed);
    const auto values = random_values<From>(source, random_size(source, 13));
    stress::placed input{source, values};
    std::vector<To> expected;
    for (int copy = 0; copy < 2; ++copy) std::ranges::transform(values, std::back_inserter(expected), map);
    const auto first = wrap(input.view()).begin();
    ASSERT_TRUE(same(results(expected.size(), {.block = 2 * Threads, .shared_bytes = 2 * Threads * N * sizeof(To)},
                             copy_by_stream<Threads, N, To, std::remove_const_t<decltype(first)>, Size, Options...>,
                             first, static_cast<Size>(values.size()), options...),
                     expected))
        << "seed " << seed;
  }
}

struct negated {
  __host__ __device__ unsigned operator()(unsigned x) const { return ~x; }
};

struct element_of {
  const unsigned* values;
  __device__ unsigned operator()(long long i) const { return values[i]; }
};

TEST(Stream, BringsEveryItemInOrder) {
  const std::identity same_one;
  copies<32, 1, int, int, int>(same_one, same_one);
  copies<64, 12, float, float, std::size_t>(same_one, same_one, co::evict_first);
  copies<96, 5, three_bytes, three_bytes, int>(same_one, same_one);
  copies<32, 2, twenty_four_bytes, twenty_four_bytes, long long>(same_one, same_one);
  copies<64, 16, signed char, int, int>(same_one, same_one, co::accumulate<int>);
}

TEST(Stream, BringsNarrowItemsFromAnyAddress) {
  const std::identity same_one;
  copies<32, 17, unsigned char, unsigned char, int>(same_one, same_one);
  copies<64, 48, unsigned char, unsigned char, int>(same_one, same_one);
  copies<64, 24, short, short, int>(same_one, same_one);
}

TEST(Stream, TakesMappedAndComputedInput) {
  copies<64, 4, unsigned, unsigned, int>([](auto view) { return co::transformed(view, negated{}); }, negated{});
  copies<64, 3, unsigned, unsigned, int>([](auto view) { return co::tabulated(view.size(), element_of{view.begin()}); },
                                         std::identity{});
}

// Notes the items that it is asked for.
struct noting {
  int* seen;
  __device__ int operator()(long long i) const { return seen[i] = static_cast<int>(i); }
};

template <class Input>
__global__ void peek_at_some(int* out, Input input) {
  alignas(16) __shared__ long long memory[32 * 8];
  const auto warp = co::this_warp();
  auto tile = co::stream<8>(warp, input, 256, co::scratch{memory});
  tile.narrow(13, 200);
  tile.wait();
  for (const int first : {4, 0}) {
    const auto part = tile.template peek<4>(first);
    for (int i = 0; i < 4; ++i) out[warp.rank() * 8 + first + i] = part[i];
  }
}

TEST(Stream, KeepsMapsToTheNarrowedItems) {
  std::vector<int> numbers(256), expected(256, -1);
  std::iota(numbers.begin(), numbers.end(), 0);
  std::iota(&expected[13], &expected[200], 13);
  const co::buffer memory{numbers};
  const auto check = [&](auto make) {
    co::buffer seen{std::vector(256, -1)};
    const auto first = make(noting{seen.data()}).begin();
    auto found = results(256, {.block = 32}, peek_at_some<std::remove_const_t<decltype(first)>>, first);
    EXPECT_TRUE(std::equal(&found[13], &found[200], &expected[13]));
    EXPECT_EQ(seen.to_host(), expected);
  };
  check([&](noting map) { return co::transformed(memory, map); });
  check([&](noting map) { return co::tabulated(256, map); });
}

template <class Input>
__global__ void read_backwards(int* out, Input input, int size) {
  alignas(16) __shared__ long long memory[64 * 4];
  const auto block = co::this_block<64>();
  auto tile = co::stream<4>(block, input, size, co::scratch{memory});
  tile.wait();
  block.sync();
  for (int i = block.rank(); i < size; i += block.size()) out[i] = tile.at(size - 1 - i);
}

TEST(Stream, GivesAnyItemOfAWaitingTile) {
  for (const int size : {1, 3, 127, 128, 131, 255, 256}) {
    std::vector<int> numbers(size);
    std::iota(numbers.begin(), numbers.end(), 0);
    const co::buffer memory{numbers};
    co::buffer<int> seen(size);
    const auto computed = co::tabulated(size, noting{seen.data()}).begin();
    std::ranges::reverse(numbers);
    EXPECT_EQ(results(size, {.block = 64}, read_backwards<const int*>, memory.data(), size), numbers);
    EXPECT_EQ(results(size, {.block = 64}, read_backwards<std::remove_const_t<decltype(computed)>>, computed, size),
              numbers);
  }
}

}  // namespace
