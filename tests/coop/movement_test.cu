// load, store and exchange.
#include <gtest/gtest.h>

#include <algorithm>
#include <array>
#include <cstdint>
#include <limits>
#include <map>
#include <numeric>
#include <type_traits>
#include <utility>
#include <vector>

#include "support/groups.hpp"
#include "support/layouts.hpp"
#include "support/results.hpp"
#include "support/values.hpp"

namespace {

using support::group_kind;

// Each group loads its own tile, shows what each thread holds, and stores it again. A negative count means no
// co::valid.
template <class Group, class T, int N, class Layout>
__global__ void __launch_bounds__(1024) move_tiles(const T* in, T* held, T* out, int count, T filler) {
  const Group group = group_kind<Group>::make();
  const int thread = support::thread_in_launch();
  const int tile = (thread - group.rank()) * N;
  const auto x = count < 0 ? co::load<N, Layout>(group, in + tile)
                           : co::load<N, Layout>(group, in + tile, co::valid{count}, co::fill{filler});
  for (int i = 0; i < N; ++i) held[thread * N + i] = x[i];
  if (count < 0) {
    co::store(group, out + tile, x);
  } else {
    co::store(group, out + tile, x, co::valid{count});
  }
}

// The arrays end with the last valid item, so that the sanitizers see any access past it.
template <class T>
void check_moves(void (*kernel)(const T*, T*, T*, int, T), int n, support::layout layout, const support::launch& shape,
                 const std::vector<support::members>& groups) {
  support::random source{static_cast<unsigned>(shape.threads() * n)};
  const int tile = groups[0].size * n;
  const auto any_count = [&] { return static_cast<int>(support::between(source, 0, tile)); };
  std::vector<std::pair<int, int>> cases{{0, -1}, {0, tile - 1}, {0, any_count()}, {1, -1}, {3, 0}, {4, tile + 1}};
  // Every place within 16 bytes, with ends in the first piece, beside a warp's end, and anywhere.
  for (int skip = 1; skip < (shape.threads() > 256 ? 3 : 16 / static_cast<int>(alignof(T))); ++skip) {
    cases.insert(cases.end(), {{skip, any_count()}, {skip, skip % 5}, {skip, 32 * n + 2 - skip % 5}, {skip, -1}});
  }
  for (const auto& [skip, count] : cases) {
    const auto valid_in = [limit = count, n](int size) { return limit < 0 ? size * n : std::min(limit, size * n); };
    const auto values =
        support::random_values<T>(source, skip + groups.back().first * n + valid_in(groups.back().size));
    const T filler = support::random_value<T>(source);
    std::vector<T> right_held(shape.threads() * n, filler);
    std::vector<T> right_out(values.size(), filler);
    const co::buffer<T> in{values};
    co::buffer<T> held(right_held.size());
    co::buffer<T> out{right_out};
    co::launch(shape.config(), kernel, in.data() + skip, held.data(), out.data() + skip, count, filler);

    for (const auto [first, size] : groups) {
      for (int i = 0; i < valid_in(size); ++i) {
        const int at = skip + first * n + i;
        right_held[first * n + support::holder_of(layout, n, size, i)] = right_out[at] = values[at];
      }
    }
    ASSERT_TRUE(held.to_host() == right_held && out.to_host() == right_out)
        << shape.name() << ", " << n << " items of " << sizeof(T) << " bytes, offset " << skip << ", valid " << count;
  }
}

template <class Group, class T, int N, class Layout = co::blocked>
void moves() {
  for (const auto& shape : group_kind<Group>::launches()) {
    check_moves<T>(move_tiles<Group, T, N, Layout>, N, support::layout_named<Layout>, shape,
                   group_kind<Group>::in(shape));
  }
}

TEST(LoadAndStore, InEachKindOfGroup) {
  support::group_list<co::thread, co::warp, co::part<5, co::warp>, co::part<32, co::block<100>>,
                      co::part<64, co::block<200>>, co::block<>, co::cluster,
                      co::grid>::for_each([]<class Group>(std::type_identity<Group>) {
    moves<Group, int, 16>();
    moves<Group, int, 3, co::striped>();
  });
}

TEST(LoadAndStore, WarpStriped) {
  moves<co::block<>, int, 3, co::warp_striped>();
  moves<co::part<5, co::warp>, int, 2, co::warp_striped>();
  moves<co::block<64>, support::affine, 3, co::warp_striped>();
  moves<co::cluster, support::affine, 2, co::warp_striped>();
}

TEST(LoadAndStore, RunsOfEachWidth) {
  using group = co::block<100>;
  moves<group, std::uint8_t, 2>();
  moves<group, std::uint8_t, 7>();
  moves<group, std::uint8_t, 12>();
  moves<group, std::uint8_t, 32>();
  moves<group, std::uint8_t, 6>();
  moves<group, std::uint16_t, 16>();
  moves<co::part<8, co::block<44>>, std::uint8_t, 16>();
  moves<group, long long, 4>();
  moves<group, int, 15>();
  moves<co::warp, std::uint16_t, 47>();
  moves<group, int, 1>();
  moves<group, int, 6>();
  moves<group, int, 12>();
  moves<group, int, 32>();
  moves<group, support::three_bytes, 16>();
  moves<group, support::twenty_four_bytes, 4>();
  moves<group, support::over_aligned, 2>();
  moves<group, support::affine, 3, co::striped>();
}

// Threads read whole pieces, and so their neighbours' bytes, but no sanitizer may see a race in this.
__global__ void increment_in_place(std::uint16_t* out) {
  const auto block = co::this_block<96>();
  alignas(16) __shared__ std::uint16_t shared[96 * 16 + 3];
  for (std::uint16_t* tile : {out + 3, shared + 3}) {
    for (int i = 0; i < 16; ++i) tile[block.rank() * 16 + i] = static_cast<std::uint16_t>(block.rank());
    co::store(block, tile, co::transform(co::load<16>(block, tile), [](int v) { return v + 1; }));
  }
  for (int i = 3 + block.rank() * 16; i < 19 + block.rank() * 16; ++i) out[i] += shared[i];
}

TEST(LoadAndStore, NeedNoBarrierBetweenAThreadsAccessesToItsItems) {
  const auto out = support::results(96 * 16 + 3, {.block = 96}, increment_in_place);
  for (int i = 0; i < 96 * 16; ++i) ASSERT_EQ(out[3 + i], 2 * (i / 16 + 1));
}

struct squares {
  __device__ int operator[](int i) const { return i * i; }
};

// [tile]
__global__ void double_values(int* out, const int* in, int count) {
  const auto block = co::this_block<128>();
  const int start = static_cast<int>(blockIdx.x) * 128 * 4;
  const co::valid left{count - start};
  const auto x = co::load<4>(block, in + start, left, co::fill{0});
  co::store(block, out + start, co::transform(x, [](int v) { return 2 * v; }), left);
}
// [tile]

TEST(LoadAndStore, TilesOfOneArray) {
  std::vector<int> values(1234);
  std::iota(values.begin(), values.end(), 0);
  const auto out =
      support::results(1234, {.grid = 3, .block = 128}, double_values, co::buffer<int>{values}.data(), 1234);
  for (int i = 0; i < 1234; ++i) EXPECT_EQ(out[i], 2 * i);
}

struct backwards {
  long long* last;

  __device__ long long& operator[](int i) const { return last[-i]; }
};

__global__ void move_through_iterators(long long* out) {
  const auto block = co::this_block<10>();
  const auto x = co::load<3, co::striped>(block, squares{}, co::valid{25}, co::fill{-1});
  co::store(block, backwards{out + 29}, x);
  co::store(block, out + 30, x);
  const int plain[] = {block.rank(), -block.rank()};
  co::store(block, static_cast<volatile long long*>(out + 60), plain);
}

TEST(LoadAndStore, IteratorsConversionsAndArrays) {
  std::vector<long long> right(80);
  for (int i = 0; i < 30; ++i) right[29 - i] = right[30 + i] = i < 25 ? i * i : -1;
  for (int i = 0; i < 20; ++i) right[60 + i] = i % 2 == 0 ? i / 2 : -(i / 2);
  EXPECT_EQ(support::results(80, {.block = 10}, move_through_iterators), right);
}

template <class Count>
__global__ void count_valid(int* out, Count count) {
  *out = co::sum(co::this_thread(), co::items<int, 4>{1, 1, 1, 1}, co::valid{count});
}

TEST(Valid, TakesAnyIntegerAndIsClamped) {
  const auto counted = []<class Count>(Count count) { return support::results(1, {}, count_valid<Count>, count)[0]; };
  EXPECT_EQ(counted((std::int64_t{1} << 32) + 1), 4);
  EXPECT_EQ(counted(-(std::int64_t{1} << 32) + 1), 0);
  EXPECT_EQ(counted(std::numeric_limits<std::uint64_t>::max()), 4);
  EXPECT_EQ(counted(std::numeric_limits<unsigned>::max()), 4);
  EXPECT_EQ(counted(std::int8_t{-1}), 0);
  EXPECT_EQ(counted(std::int8_t{3}), 3);
}

template <class Group, class T, int N>
__global__ void __launch_bounds__(1024) exchange_tiles(T* out, const T* in, int total) {
  const Group group = group_kind<Group>::make();
  const int tile = (support::thread_in_launch() - group.rank()) * N;
  const auto stripes = co::exchange<co::striped>(group, co::load<N>(group, in + tile));
  co::store(group, out + tile, stripes);
  co::store(group, out + total + tile, co::exchange<co::blocked>(group, co::exchange<co::striped>(group, stripes)));
}

// The same by way of warp-striped items, from and to both other layouts, with no barrier between the calls.
template <class Group, class T, int N>
__global__ void __launch_bounds__(1024) exchange_within_warps(T* out, const T* in, int total) {
  const Group group = group_kind<Group>::make();
  const int tile = (support::thread_in_launch() - group.rank()) * N;
  const auto in_warps = co::exchange<co::warp_striped>(group, co::load<N>(group, in + tile));
  const auto again = co::exchange<co::warp_striped>(group, co::exchange<co::striped>(group, in_warps));
  co::store(group, out + total + tile, co::exchange<co::blocked>(group, again));
  co::store(group, out + tile, in_warps);
}

template <class Group, class T, int N, bool WithinWarps = false>
void exchanges() {
  auto* kernel = exchange_tiles<Group, T, N>;
  if constexpr (WithinWarps) kernel = exchange_within_warps<Group, T, N>;
  for (const auto& shape : group_kind<Group>::launches()) {
    support::random source{N};
    const int total = shape.threads() * N;
    const auto values = support::random_values<T>(source, total);
    const auto out = support::results(2 * total, shape.config(), kernel, co::buffer<T>{values}.data(), total);
    ASSERT_TRUE(std::equal(values.begin(), values.end(), out.begin()) &&
                std::equal(values.begin(), values.end(), out.begin() + total))
        << shape.name() << ", " << N << " items of " << sizeof(T) << " bytes";
  }
}

TEST(Exchange, KeepsTheSequence) {
  exchanges<co::thread, int, 3>();
  exchanges<co::warp, int, 8>();
  exchanges<co::part<5, co::warp>, int, 8>();
  exchanges<co::part<64, co::block<200>>, int, 16>();
  exchanges<co::block<>, std::uint8_t, 32>();
  exchanges<co::block<100>, int, 64>();
  exchanges<co::block<100>, int, 7>();
  exchanges<co::block<100>, int, 24>();
  exchanges<co::block<100>, std::uint16_t, 15>();
  exchanges<co::block<512>, std::uint16_t, 47>();
  exchanges<co::block<100>, support::three_bytes, 5>();
  exchanges<co::block<100>, support::twenty_four_bytes, 4>();
  exchanges<co::block<100>, support::over_aligned, 2>();
}

template <class Group, class T, int N>
void exchanges_within_warps() {
  exchanges<Group, T, N, true>();
}

TEST(Exchange, KeepsTheSequenceOfWarpStripedItems) {
  exchanges_within_warps<co::block<>, std::uint8_t, 7>();
  exchanges_within_warps<co::part<64, co::block<200>>, int, 8>();
  exchanges_within_warps<co::part<8, co::block<44>>, support::twenty_four_bytes, 2>();
}

// Numbers each Unit of a warp's tile from 1, and shows the memory through which an exchange would pass it.
template <class Unit, int Units, int N>
__global__ void show_exchange(Unit* out) {
  using tile = co::items<co::items<Unit, Units>, N>;
  using crossing = co::detail::crossing_tile<co::warp, co::items<Unit, Units>, N, true>;
  constexpr int size = crossing::bytes / sizeof(Unit);
  alignas(128) __shared__ Unit memory[size];
  const auto warp = co::this_warp();
  for (int i = warp.rank(); i < size; i += 32) memory[i] = 0;
  warp.sync();
  tile x;
  for (int i = 0; i < N * Units; ++i) x[i / Units][i % Units] = static_cast<Unit>(warp.rank() * N * Units + i + 1);
  crossing{reinterpret_cast<unsigned char*>(memory)}.write(x);
  warp.sync();
  for (int i = warp.rank(); i < size; i += 32) out[i] = memory[i];
}

// Accesses of `width` bytes go in turns of 128 bytes, within which each bank may serve one word.
bool has_conflict(const std::array<std::size_t, 32>& addresses, std::size_t width) {
  width = std::max(width, std::size_t{4});
  std::map<std::pair<std::size_t, std::size_t>, std::size_t> served;
  for (std::size_t lane = 0; lane < 32; ++lane) {
    const std::size_t piece = addresses[lane] / width;
    if (served.try_emplace({lane * width / 128, piece * width % 128}, piece).first->second != piece) return true;
  }
  return false;
}

template <class Unit, int Units, int N>
void avoids_conflicts(std::size_t stripe_width, std::size_t row_width) {
  const auto memory = support::results(32 * (N * Units + 8), {.block = 32}, show_exchange<Unit, Units, N>);
  const auto address_of = [&](int item) {
    return sizeof(Unit) * (std::ranges::find(memory, static_cast<Unit>(item * Units + 1)) - memory.begin());
  };
  for (int i = 0; i < N; ++i) {
    std::array<std::size_t, 32> stripe{}, rows{};
    for (int lane = 0; lane < 32; ++lane) {
      stripe[lane] = address_of(i * 32 + lane);
      rows[lane] = address_of(lane * N + i);
    }
    EXPECT_FALSE(has_conflict(stripe, stripe_width)) << "stripe " << i << " of " << N;
    EXPECT_FALSE(has_conflict(rows, row_width)) << "item " << i << " of rows of " << N;
  }
}

static_assert(co::required_scratch<co::block<128>, co::items<char, 5>>(co::exchange<co::striped>).bytes == 640);
static_assert(co::required_scratch<co::block<128>, co::items<char, 5>>(co::scatter).bytes == 640);

TEST(Exchange, HasNoBankConflicts) {
  avoids_conflicts<int, 1, 6>(4, 8);
  avoids_conflicts<int, 1, 8>(4, 16);
  avoids_conflicts<int, 1, 24>(4, 16);
  avoids_conflicts<int, 1, 48>(4, 16);
  avoids_conflicts<int, 2, 12>(8, 16);
  avoids_conflicts<int, 3, 8>(4, 16);
  avoids_conflicts<int, 8, 2>(16, 16);
  avoids_conflicts<std::uint8_t, 1, 7>(1, 8);
  avoids_conflicts<std::uint16_t, 1, 3>(2, 8);
  avoids_conflicts<std::uint16_t, 1, 15>(2, 4);
}

// [exchange]
template <class Iterator>
__global__ void scan_tile(int* out, Iterator in) {
  const auto block = co::this_block<64>();
  const auto x = co::exchange<co::blocked>(block, co::load<4, co::striped>(block, in));
  co::store(block, out, co::inclusive_sum(block, x));
}
// [exchange]

TEST(Exchange, PreparesStripesForAScan) {
  const auto out = support::results(256, {.block = 64}, scan_tile<squares>, squares{});
  for (int i = 0; i < 256; ++i) EXPECT_EQ(out[i], i * (i + 1) * (2 * i + 1) / 6);
}

}  // namespace
