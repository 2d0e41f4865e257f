// Automatic scratch, the caller's scratch, and the misuse that is found at run time.
#include <gtest/gtest.h>

#include <cstddef>
#include <type_traits>
#include <vector>

#include "support/groups.hpp"
#include "support/reports.hpp"
#include "support/results.hpp"
#include "support/values.hpp"

namespace {

using support::group_kind;
using four_floats = co::items<float, 4>;

constexpr auto block_sum = co::required_scratch<co::block<256>, four_floats>(co::sum);
static_assert(block_sum.bytes >= sizeof(float) && block_sum.align >= alignof(float));
static_assert(co::required_scratch<co::warp, four_floats>(co::inclusive_sum).bytes == 1);
static_assert(co::required_scratch<co::block<256>, four_floats>(co::load<4>).bytes == 1);
static_assert(co::required_scratch<co::block<256>, four_floats>(co::sum, co::accumulate<double>).bytes >
              block_sum.bytes);
static_assert(co::required_scratch<co::block<256>, four_floats>(co::sum, co::valid{1}, co::init{0}).bytes ==
              block_sum.bytes);
static_assert(co::required_scratch<co::grid, float>(co::sum, 100).bytes >
              co::required_scratch<co::grid, float>(co::sum, 10).bytes);

// A top-k takes the tile and about 1 KiB. Its tournament never takes a call past 48 KiB.
static_assert(co::required_scratch<co::block<1024>, co::items<char, 21>>(co::top_k).bytes <= 1024 * 23);
static_assert(co::required_scratch<co::block<862>, co::items<double, 7>>(co::top_k).bytes <= 48 * 1024);

// With a comparator, several keys take a merge sort, whose grains are padded.
struct point {
  double x, y;
};
static_assert(co::required_scratch<co::block<256>, co::items<point, 16>>(co::top_k, co::by{&point::x, &point::y})
                  .bytes >= 256 * 17 * sizeof(double));

// Different collectives and types follow each other with no barrier. Gives the number of wrong results.
template <class Group, class... Scratch>
__device__ int mix_calls(Group group, Scratch... scratch) {
  const int rank = group.rank();
  const int size = group.size();
  int wrong = 0;
  for (int k = 1; k < 4; ++k) {
    wrong += co::sum(group, k, scratch...) != k * size;
    wrong += co::inclusive_sum(group, k, scratch...) != k * (rank + 1);
    wrong += co::sum_to_root(group, 0.5 * k, scratch...).value_or(0) != (rank == 0 ? 0.5 * k * size : 0);
    wrong += co::exclusive_sum(group, 0.5 * k, co::reverse, scratch...) != 0.5 * k * (size - 1 - rank);
    wrong +=
        co::reduce(group, static_cast<float>(k + rank), co::maximum, scratch...) != static_cast<float>(k + size - 1);
    if constexpr (!std::is_same_v<Group, co::grid> && !std::is_same_v<Group, co::cluster>) {
      const co::items<int, 2> pair{2 * rank + k, 2 * rank + 1 + k};
      wrong += co::exchange<co::striped>(group, pair, scratch...)[1] != size + rank + k;
      wrong += co::histogram<4>(group, k, scratch...)[0] != (rank == k ? static_cast<unsigned>(size) : 0);
      wrong += co::histogram<4>(group, k, co::algorithm::sort, co::small_scratch, scratch...)[0] !=
               (rank == k ? static_cast<unsigned>(size) : 0);
    }
  }
  return wrong;
}

template <class Group>
__host__ __device__ constexpr co::scratch_size need_of_mix() {
  co::scratch_size most;
  const auto cover = [&](co::scratch_size need) {
    most = {need.bytes > most.bytes ? need.bytes : most.bytes, need.align > most.align ? need.align : most.align};
  };
  cover(co::required_scratch<Group, int>(co::sum));
  cover(co::required_scratch<Group, double>(co::sum_to_root));
  cover(co::required_scratch<Group, double>(co::exclusive_sum, co::reverse));
  if constexpr (!std::is_same_v<Group, co::cluster>) {
    cover(co::required_scratch<Group, co::items<int, 2>>(co::exchange<co::striped>));
    cover(co::required_scratch<Group, int>(co::histogram<4>, co::algorithm::sort, co::small_scratch));
  }
  most.bytes = (most.bytes + most.align - 1) / most.align * most.align;
  return most;
}

template <class Group>
__global__ void __launch_bounds__(1024) with_automatic_scratch(int* wrong) {
  wrong[support::thread_in_launch()] = mix_calls(group_kind<Group>::make());
}

template <class Group, int Width>
__global__ void __launch_bounds__(1024) with_dynamic_scratch(int* wrong) {
  constexpr auto need = need_of_mix<Group>();
  unsigned char* own = co::dynamic_shared<unsigned char>() + co::this_block().rank() / Width * need.bytes;
  wrong[support::thread_in_launch()] = mix_calls(group_kind<Group>::make(), co::scratch{own, need.bytes});
}

__global__ void __launch_bounds__(1024) with_global_scratch(int* wrong, co::scratch<> scratch) {
  wrong[support::thread_in_launch()] = mix_calls(co::this_grid(), scratch);
}

template <class Group, int Width = 1024>
void mixes() {
  for (const auto& shape : group_kind<Group>::launches()) {
    const std::vector none(shape.threads(), 0);
    auto config = shape.config();
    EXPECT_EQ(support::results(none.size(), config, with_automatic_scratch<Group>), none) << shape.name();
    config.shared_bytes = need_of_mix<Group>().bytes * ((support::launch::volume(shape.block) + Width - 1) / Width);
    EXPECT_EQ(support::results(none.size(), config, with_dynamic_scratch<Group, Width>), none) << shape.name();
  }
}

TEST(Scratch, InWarps) { mixes<co::warp, 32>(); }
TEST(Scratch, InSiblingParts) { mixes<co::part<64, co::block<200>>, 64>(); }
TEST(Scratch, InBlocks) { mixes<co::block<300>>(); }
TEST(Scratch, InClusters) { mixes<co::cluster>(); }

TEST(Scratch, InGridsWhateverItHolds) {
  for (const auto& shape : group_kind<co::grid>::launches()) {
    support::random source{1};
    const auto need = co::required_scratch<co::grid, double>(co::sum, shape.blocks());
    co::buffer<char> memory{support::random_values<char>(source, need.bytes)};
    const std::vector none(shape.threads(), 0);
    EXPECT_EQ(
        support::results(none.size(), shape.config(), with_global_scratch, co::scratch{memory.data(), memory.size()}),
        none);
  }
}

// [scratch]
__global__ void sum_in_own_memory(float* out) {
  const auto block = co::this_block<256>();
  constexpr auto need = co::required_scratch<co::block<256>, co::items<float, 4>>(co::sum);
  alignas(need.align) __shared__ unsigned char bytes[need.bytes];
  const co::items<float, 4> x{1, 2, 3, 4};
  out[block.rank()] = co::sum(block, x, co::scratch{bytes});
}
// [scratch]

TEST(Scratch, QualifiersDoNotChangeTheSize) {
  using tile = co::items<int, 4>;
  EXPECT_EQ((co::required_scratch<const co::block<64>, const tile>(co::exchange<co::striped>).bytes),
            (co::required_scratch<co::block<64>, tile>(co::exchange<co::striped>).bytes));
  EXPECT_EQ((co::required_scratch<const co::grid, const short&>(co::sum, 100).bytes),
            (co::required_scratch<co::grid, short>(co::sum, 100).bytes));
}

TEST(Scratch, FromAnArray) {
  EXPECT_EQ(support::results(256, {.block = 256}, sum_in_own_memory), std::vector(256, 2560.0F));
}

using support::expect_report;

__global__ void declare_64(int* out) { *out = co::this_block<64>().size(); }
__global__ void take_warp(int* out) {
  if (threadIdx.x == 39) *out = co::this_warp().size();
}

__global__ void sum_in(int* out, int skip, int lack) {
  constexpr auto need = co::required_scratch<co::block<64>, int>(co::sum);
  alignas(need.align) __shared__ unsigned char bytes[need.bytes + 1];
  const auto total = co::sum_to_root(co::this_block<64>(), 1, co::scratch{bytes + skip, need.bytes - lack});
  if (total) *out = *total;
}

__global__ void sum_grid(int* out, co::scratch<> scratch) {
  if (const auto total = co::sum_to_root(co::this_grid(), 1, scratch)) *out = *total;
}

__global__ void count_with_one_counter(int* out) {
  *out = co::histogram<100, int>(co::this_block(), 0, co::bins_per_thread<1>)[0];
}

TEST(Misuse, BlockOfAnotherSize) {
  expect_report("another size than this_block<N>() declares", {.block = 96}, declare_64);
}
TEST(Misuse, PartialWarp) { expect_report("this_warp() is called in a partial warp", {.block = 40}, take_warp); }
TEST(Misuse, SmallScratch) { expect_report("co::scratch is smaller", {.block = 64}, sum_in, 0, 1); }
TEST(Misuse, MisalignedScratch) { expect_report("co::scratch is less aligned", {.block = 64}, sum_in, 1, 0); }
TEST(Misuse, TooFewCounters) {
  expect_report("co::bins_per_thread is too small", {.block = 64}, count_with_one_counter);
}

TEST(Misuse, ScratchForASmallerGrid) {
  co::buffer<char> memory(co::required_scratch<co::grid, int>(co::sum, 2).bytes);
  expect_report("co::scratch is smaller", {.grid = 3, .cooperative = true}, sum_grid,
                co::scratch{memory.data(), memory.size()});
}

TEST(Misuse, GridThatIsNotCooperative) {
  co::buffer<char> memory(co::required_scratch<co::grid, int>(co::sum, 2).bytes);
  expect_report("cooperative", {.grid = 2}, sum_grid, co::scratch{memory.data(), memory.size()});
}

}  // namespace
