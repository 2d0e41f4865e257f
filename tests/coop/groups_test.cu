// Ranks, sizes and barriers.
#include <gtest/gtest.h>

#include <algorithm>
#include <type_traits>
#include <utility>
#include <vector>

#include "support/groups.hpp"
#include "support/results.hpp"
#include "support/values.hpp"

namespace {

using support::group_kind;

// Values go round each group three times, through memory that only the group's barrier guards.
template <class Group>
__global__ void pass_around(int* out, int* slots) {
  const Group group = group_kind<Group>::make();
  const int thread = support::thread_in_launch();
  int value = thread;
  for (int step = 0; step < 3; ++step) {
    slots[thread] = value;
    group.sync();
    value = slots[thread - group.rank() + (group.rank() + 1) % group.size()];
    group.sync();
  }
  out[3 * thread] = group.rank();
  out[3 * thread + 1] = group.size();
  out[3 * thread + 2] = value;
}

void check_passing(void (*kernel)(int*, int*), const support::launch& shape,
                   const std::vector<support::members>& groups) {
  std::vector<int> right;
  for (const auto [first, size] : groups) {
    for (int rank = 0; rank < size; ++rank) right.insert(right.end(), {rank, size, first + (rank + 3) % size});
  }
  co::buffer<int> slots(shape.threads());
  EXPECT_EQ(support::results(right.size(), shape.config(), kernel, slots.data()), right)
      << shape.name() << " in groups of " << groups[0].size;
}

const auto pass_in = []<class Group>(std::type_identity<Group>) {
  for (const auto& shape : group_kind<Group>::launches())
    check_passing(pass_around<Group>, shape, group_kind<Group>::in(shape));
};

TEST(Groups, WithinWarps) { support::groups_in_warps::for_each(pass_in); }
TEST(Groups, PartsOfBlocks) { support::parts_of_blocks::for_each(pass_in); }
TEST(Groups, Blocks) { support::blocks::for_each(pass_in); }
TEST(Groups, ClustersAndGrids) { support::groups_of_blocks::for_each(pass_in); }

TEST(Groups, MorePartsThanHardwareBarriers) { support::group_list<co::part<64, co::block<1024>>>::for_each(pass_in); }

TEST(Groups, PartsOfParts) {
  support::group_list<co::part<64, co::part<128, co::block<300>>>, co::part<64, co::part<96, co::block<192>>>,
                      co::part<3, co::part<7, co::warp>>, co::part<32, co::part<7, co::warp>>,
                      co::part<128, co::block<100>>, co::part<64, co::block<20>>>::for_each(pass_in);
}

template <int Width>
__device__ void fold_parts(int* out) {
  const auto warp = co::this_warp();
  const auto part = co::partition<Width>(warp);
  const auto [before, total] = co::exclusive_sum(part, warp.rank(), co::with_aggregate);
  const co::items<int, 5> results{part.index(), part.count(), before, total, co::sum(part, warp.rank())};
  co::store(warp, out + (Width - 1) * 32 * 5, results);
}

template <int... Widths>
__global__ void fold_all_parts(int* out, std::integer_sequence<int, Widths...> /*widths*/) {
  (fold_parts<Widths + 1>(out), ...);
}

TEST(Groups, WarpsSplitByEveryWidth) {
  std::vector<int> right;
  for (int width = 1; width <= 32; ++width) {
    const auto parts = support::split({{0, 32}}, width);
    for (const auto [first, size] : parts) {
      for (int rank = 0; rank < size; ++rank) {
        const auto sum_of = [start = first](int count) { return count * (2 * start + count - 1) / 2; };
        right.insert(right.end(),
                     {first / width, static_cast<int>(parts.size()), sum_of(rank), sum_of(size), sum_of(size)});
      }
    }
  }
  co::buffer<int> out(right.size());
  using widths = std::make_integer_sequence<int, 32>;
  co::launch({.block = 32}, static_cast<void (*)(int*, widths)>(fold_all_parts), out.data(), widths{});
  EXPECT_EQ(out.to_host(), right);
}

// Part i makes i calls, and then the block meets again.
template <int Width, int Threads>
__global__ void work_unevenly(int* out) {
  const auto block = co::this_block<Threads>();
  int total = 0;
  for (int again = 0; again < 2; ++again) {
    const auto part = co::partition<Width>(block);
    for (int call = 0; call < part.index(); ++call) total += co::sum(part, 1) + co::inclusive_sum(part, 0);
  }
  // racecheck loses its count where parts have passed different numbers of hardware barriers. One more restores it.
  block.sync();
  out[block.rank()] = total + co::sum(block, 1);
}

void check_uneven_work(void (*kernel)(int*), int width, int threads) {
  std::vector<int> right;
  for (const auto [first, size] : support::split({{0, threads}}, width)) {
    right.resize(first + size, 2 * (first / width) * size + threads);
  }
  EXPECT_EQ(support::results(threads, {.block = threads}, kernel), right) << "parts of " << width;
}

TEST(Groups, PartsWorkIndependently) {
  check_uneven_work(work_unevenly<8, 60>, 8, 60);
  check_uneven_work(work_unevenly<64, 256>, 64, 256);
  check_uneven_work(work_unevenly<96, 330>, 96, 330);
  check_uneven_work(work_unevenly<128, 0>, 128, 500);
}

__global__ void partition_again(int* out) {
  const auto block = co::this_block<288>();
  int total = 0;
  for (int call = 0; call < 5; ++call) total += co::sum(co::partition<96>(block), call);
  out[co::this_grid().rank()] = total;
}

TEST(Groups, ABlockSplitsAgainAndAgain) {
  EXPECT_EQ(support::results(9 * 288, {.grid = 9, .block = 288}, partition_again), std::vector(9 * 288, 960));
}

// One half of the block goes on as a whole while the other splits again, or works in parts of another size.
__global__ void mix_part_sizes(int* out) {
  const auto block = co::this_block<512>();
  const auto half = co::partition<256>(block);
  const auto quarter = co::partition<128>(block);
  const auto eighth = co::partition<64>(block);
  int total = 0;
  for (int call = 0; call < 3; ++call) {
    total += half.index() == 0 ? co::sum(half, 1) : quarter.index() == 2 ? co::sum(quarter, 1) : co::sum(eighth, 1);
  }
  out[block.rank()] = total;
}

TEST(Groups, PartsOfDifferentSizesWorkAtOnce) {
  std::vector right(256, 3 * 256);
  right.resize(384, 3 * 128);
  right.resize(512, 3 * 64);
  EXPECT_EQ(support::results(512, {.block = 512}, mix_part_sizes), right);
}

template <class Group>
__global__ void __launch_bounds__(1024) vote(int* out, int odd_thread, co::scratch<> memory) {
  const Group group = support::group_kind<Group>::make();
  const bool is_odd = support::thread_in_launch() == odd_thread;
  if constexpr (std::is_same_v<Group, co::grid>) {
    out[group.rank()] = int{co::any(group, is_odd, memory)} + 2 * int{co::all(group, !is_odd, memory)};
  } else {
    out[support::thread_in_launch()] = int{co::any(group, is_odd)} + 2 * int{co::all(group, !is_odd)};
  }
}

TEST(AnyAndAll, SpanBlocks) {
  support::groups_of_blocks::for_each([]<class Group>(std::type_identity<Group>) {
    co::buffer<unsigned char> memory(co::required_scratch<co::grid, bool>(co::any, 64).bytes);
    for (const auto& shape : support::group_kind<Group>::launches()) {
      for (const int odd : {-1, shape.threads() - 1}) {
        const auto out = support::results(shape.threads(), shape.config(), vote<Group>, odd,
                                          co::scratch{memory.data(), memory.size()});
        for (const auto [first, size] : support::group_kind<Group>::in(shape)) {
          const int right = odd >= first && odd < first + size ? 1 : 2;
          EXPECT_EQ(std::count(&out[first], &out[first] + size, right), size) << shape.name();
        }
      }
    }
  });
}

}  // namespace
