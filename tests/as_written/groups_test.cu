// <cooperative_groups.h> and the headers beside it.
#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>
#include <cooperative_groups/scan.h>

// CUDA's own version of this header draws the warning.
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wshadow"
#include <cooperative_groups/memcpy_async.h>
#pragma GCC diagnostic pop

#include <algorithm>
#include <numeric>

#include "checked.hpp"

namespace cg = cooperative_groups;

namespace {

__device__ bool same(dim3 a, dim3 b) { return a.x == b.x && a.y == b.y && a.z == b.z; }

__device__ unsigned rank_in_block() { return threadIdx.x + blockDim.x * (threadIdx.y + blockDim.y * threadIdx.z); }

// Each thread reads what the next of its group wrote. The group's first thread has the rank `first` in the block.
__device__ void check_barrier(tally* seen, const cg::thread_group& group, unsigned first) {
  __shared__ int notes[256];
  const auto next = static_cast<unsigned>(first + (cg::thread_rank(group) + 1) % group.size());
  notes[rank_in_block()] = value_of(rank_in_block());
  cg::sync(group);
  CHECK(notes[next] == value_of(next));
  group.sync();
  notes[rank_in_block()] = 0;
  group.sync();
}

// `member(r)` is the rank in the block of the group's thread r.
template <class Group, class Member>
__device__ void check_folds(tally* seen, const Group& group, unsigned size, Member member) {
  const unsigned rank = group.thread_rank();
  const int value = value_of(rank_in_block());
  int sum = 0, before = 0, least = value, greatest = value, greatest_so_far = value, all = ~0, any = 0, odd = 0;
  for (unsigned r = 0; r < size; ++r) {
    const int each = value_of(member(r));
    if (r < rank) before += each;
    if (r < rank && each > greatest_so_far) greatest_so_far = each;
    if (each < least) least = each;
    if (each > greatest) greatest = each;
    sum += each;
    all &= each;
    any |= each;
    odd ^= each;
  }
  CHECK(group.size() == size && cg::group_size(group) == size && member(rank) == rank_in_block());
  CHECK(cg::reduce(group, value, cg::plus<int>{}) == sum);
  CHECK(cg::reduce(group, 0.5 * value, cg::plus<double>{}) == 0.5 * sum);
  CHECK(cg::reduce(group, value, cg::less<int>{}) == least);
  CHECK(cg::reduce(group, value, cg::greater<int>{}) == greatest);
  CHECK(cg::reduce(group, value, cg::bit_and<int>{}) == all);
  CHECK(cg::reduce(group, value, cg::bit_or<int>{}) == any);
  CHECK(cg::reduce(group, value, cg::bit_xor<int>{}) == odd);
  CHECK(cg::inclusive_scan(group, value) == before + value);
  CHECK(cg::exclusive_scan(group, value) == before);
  CHECK(cg::inclusive_scan(group, value, [](int a, int b) { return a < b ? b : a; }) == greatest_so_far);
  CHECK(group.shfl(value, size - 1) == value_of(member(size - 1)));
  CHECK(group.any(rank == size - 1) != 0);
  CHECK(group.any(0) == 0);
  CHECK(group.all(1) != 0);
  CHECK(group.all(rank != size - 1) == 0);

  __shared__ int calls[256], totals[256];
  if (rank == 0) calls[member(0)] = 0;
  group.sync();
  cg::invoke_one(group, [](int* count) { atomicAdd(count, 1); }, &calls[member(0)]);
  cg::reduce_store_async(group, &totals[member(0)], value, cg::plus<int>{});
  group.sync();
  CHECK(calls[member(0)] == 1 && totals[member(0)] == sum);
  CHECK(cg::invoke_one_broadcast(group, [&] { return sum + 1; }) == sum + 1);
  group.sync();
}

template <class Group, class Member>
__device__ void check_lanes(tally* seen, const Group& group, unsigned size, Member member) {
  const unsigned rank = group.thread_rank(), ranks = ~0U >> (32 - size);
  const int value = value_of(rank_in_block());
  int agree = 0;
  CHECK(group.shfl(value, (rank + 1) % size) == value_of(member((rank + 1) % size)));
  CHECK(group.shfl_up(value, 2) == value_of(member(rank >= 2 ? rank - 2 : rank)));
  CHECK(group.shfl_down(value, 3) == value_of(member(rank + 3 < size ? rank + 3 : rank)));
  CHECK(group.ballot(rank % 2 == 1) == (0xAAAAAAAA & ranks));
  CHECK(group.match_any(rank % 4) == (0x11111111U << rank % 4 & ranks));
  CHECK(group.match_all(7, agree) == ranks && agree != 0);
  CHECK(group.match_all(rank, agree) == (size == 1 ? 1U : 0U));
  check_folds(seen, group, size, member);
}

__global__ void use_block(tally* seen) {
  const cg::thread_block block = cg::this_thread_block();
  CHECK(block.size() == 60 && block.thread_rank() == rank_in_block());
  CHECK(same(block.group_index(), blockIdx) && same(block.thread_index(), threadIdx));
  CHECK(same(block.dim_threads(), {5, 4, 3}) && same(block.group_dim(), {5, 4, 3}));
  CHECK(cg::this_thread().size() == 1 && cg::this_thread().thread_rank() == 0);
  check_barrier(seen, block, 0);

  __shared__ int handed_over;
  if (block.thread_rank() < 32) {
    if (block.thread_rank() == 0) handed_over = 7;
    block.sync();
  } else {
    block.barrier_wait(block.barrier_arrive());
    CHECK(handed_over == 7);
  }

  for (unsigned size = 1; size <= 32; size *= 2) {
    const cg::thread_group tile = cg::tiled_partition(block, size);
    const unsigned first = block.thread_rank() / size * size;
    CHECK(tile.thread_rank() == block.thread_rank() - first && tile.size() == (first + size <= 60 ? size : 60 - first));
    check_barrier(seen, tile, first);
    block.sync();
  }
}

TEST(Groups, ABlockAndItsTilesOfRunTimeSize) { expect_passes({.grid = {2, 2}, .block = {5, 4, 3}}, use_block); }

template <unsigned Size>
__global__ void use_tile(tally* seen) {
  __shared__ cg::block_tile_memory<256> memory;
  const auto block = cg::this_thread_block(memory);
  const auto tile = cg::tiled_partition<Size>(block);
  const unsigned first = block.thread_rank() / Size * Size;
  const auto member = [=](unsigned rank) { return first + rank; };
  CHECK(tile.meta_group_rank() == first / Size && tile.meta_group_size() == 256 / Size);
  if constexpr (Size > 32) {
    check_folds(seen, tile, Size, member);
  } else {
    const cg::thread_block_tile<Size> without_parent = tile;
    check_lanes(seen, without_parent, Size, member);
    check_barrier(seen, without_parent, first);
    CHECK(without_parent.meta_group_rank() == first / Size);
    CHECK(tile.shfl_xor(make_int2(value_of(rank_in_block()), 1), Size - 1).x == value_of(rank_in_block() ^ (Size - 1)));
  }
  const auto part = cg::tiled_partition<4>(tile);
  CHECK(part.meta_group_rank() == tile.thread_rank() / 4 && part.meta_group_size() == Size / 4);
  CHECK(part.shfl(block.thread_rank(), 0) == block.thread_rank() / 4 * 4);
}

TEST(Groups, TilesWithinAWarp) {
  expect_passes({.block = {16, 16}}, use_tile<8>);
  expect_passes({.block = 256}, use_tile<32>);
}

TEST(Groups, TilesWiderThanAWarp) { expect_passes({.grid = 3, .block = 256}, use_tile<128>); }

__global__ void round_floats(tally* seen) {
  const auto tile = cg::tiled_partition<4>(cg::this_thread_block());
  const auto x = [](unsigned rank) { return 1.0F / static_cast<float>(value_of(rank)); };
  const unsigned own = threadIdx.x, first = own / 4 * 4;
  CHECK(cg::reduce(tile, x(own), cg::plus<float>{}) == (x(own) + x(own ^ 2)) + (x(own ^ 1) + x(own ^ 3)));
  const float running = cg::inclusive_scan(tile, x(own));
  if (own % 4 == 3) CHECK(running == (x(first) + x(first + 1)) + (x(first + 2) + x(first + 3)));
}

TEST(Groups, FloatsRoundAlike) { expect_passes({.block = 128}, round_floats); }

__global__ void use_partitions(tally* seen) {
  const auto warp = cg::tiled_partition<32>(cg::this_thread_block());
  const unsigned lane = warp.thread_rank(), first = threadIdx.x - lane, label = lane % 3;

  const cg::coalesced_group third = cg::labeled_partition(warp, 100 - label);
  CHECK(third.meta_group_rank() == label && third.meta_group_size() == 3);
  check_lanes(seen, third, label < 2 ? 11 : 10, [=](unsigned rank) { return first + 3 * rank + label; });

  const cg::coalesced_group four = cg::tiled_partition(third, 4);
  CHECK(four.thread_rank() == lane / 3 % 4 && four.meta_group_rank() == lane / 12 && four.meta_group_size() == 3);
  CHECK(four.shfl(lane, 0) == lane / 12 * 12 + label);

  const cg::coalesced_group side = cg::binary_partition(warp, lane < 5);
  CHECK(side.size() == (lane < 5 ? 5U : 27U) && side.thread_rank() == (lane < 5 ? lane : lane - 5));
  CHECK(side.meta_group_rank() == (lane < 5 ? 1U : 0U) && side.meta_group_size() == 2);
  CHECK(cg::binary_partition(side, true).meta_group_size() == 1);
}

TEST(Groups, LabeledAndBinaryPartitions) { expect_passes({.block = 64}, use_partitions); }

// [coalesced]
__global__ void keep_multiples(int* kept, int* count) {
  if (threadIdx.x % 3 != 0) return;
  const cg::coalesced_group active = cg::coalesced_threads();
  const int first = cg::invoke_one_broadcast(active, [&] { return atomicAdd(count, static_cast<int>(active.size())); });
  kept[first + static_cast<int>(active.thread_rank())] = static_cast<int>(threadIdx.x);
}
// [coalesced]

TEST(Groups, CoalescedThreadsShareAnAtomic) {
  cohort::buffer<int> kept(34);
  cohort::buffer count{std::vector{0}};
  cohort::launch({.block = 100}, keep_multiples, kept.data(), count.data());
  auto found = kept.to_host();
  std::ranges::sort(found);
  EXPECT_EQ(count.to_host()[0], 34);
  for (int i = 0; i < 34; ++i) EXPECT_EQ(found[i], 3 * i);
}

__global__ void use_grid(tally* seen, int* notes) {
  const cg::grid_group grid = cg::this_grid();
  const unsigned block = blockIdx.x + 3 * blockIdx.y, rank = block * 40 + rank_in_block();
  // A GPU may call the grid valid in any launch.
  CHECK(grid.is_valid() || notes == nullptr);
  CHECK(grid.size() == 240 && grid.thread_rank() == rank && grid.num_blocks() == 6 && grid.block_rank() == block);
  CHECK(same(grid.dim_blocks(), {3, 2}) && same(grid.block_index(), blockIdx) && same(grid.dim_threads(), {24, 10}));
  CHECK(same(grid.thread_index(), {blockIdx.x * 8 + threadIdx.x, blockIdx.y * 5 + threadIdx.y, 0}));
  if (notes == nullptr) return;
  notes[rank] = value_of(rank);
  grid.sync();
  CHECK(notes[239 - rank] == value_of(239 - rank));
  grid.barrier_wait(grid.barrier_arrive());
  notes[rank] = 0;
}

TEST(Groups, AGrid) {
  cohort::buffer<int> notes(240);
  expect_passes({.grid = {3, 2}, .block = {8, 5}, .cooperative = true}, use_grid, notes.data());
  expect_passes({.grid = {3, 2}, .block = {8, 5}}, use_grid, nullptr);
}

__global__ void use_cluster([[maybe_unused]] tally* seen) {
#if !defined(__CUDA_ARCH__) || __CUDA_ARCH__ >= 900
  const cg::cluster_group cluster = cg::this_cluster();
  const cg::grid_group grid = cg::this_grid();
  const unsigned x = blockIdx.x % 2, y = blockIdx.y % 2, block = x + 2 * y, next = (block + 1) % 4;
  CHECK(cluster.num_blocks() == 4 && cluster.block_rank() == block && same(cluster.block_index(), {x, y, 0}));
  CHECK(cluster.size() == 160 && cluster.thread_rank() == block * 40 + threadIdx.x);
  CHECK(same(cluster.dim_blocks(), {2, 2}) && same(cluster.dim_threads(), {80, 2}));
  CHECK(grid.num_clusters() == 3 && grid.cluster_rank() == blockIdx.x / 2 && same(grid.dim_clusters(), {3}));

  __shared__ int notes[40];
  notes[threadIdx.x] = value_of(cluster.thread_rank());
  cluster.sync();
  const int* theirs = cluster.map_shared_rank(notes, static_cast<int>(next));
  CHECK(theirs[threadIdx.x] == value_of(next * 40 + threadIdx.x) && cluster.query_shared_rank(theirs) == next);
  cluster.barrier_wait(cluster.barrier_arrive());
#endif
}

TEST(Groups, ACluster) {
  if (!has_clusters) GTEST_SKIP() << "clusters need sm_90";
  expect_passes({.grid = {6, 2}, .block = 40, .cluster = {2, 2}}, use_cluster);
}

__global__ void copy_together(tally* seen, const int* in, unsigned count) {
  __shared__ int staged[2][200];
  const auto block = cg::this_thread_block();
  for (unsigned i = threadIdx.x; i < 200; i += blockDim.x) staged[0][i] = staged[1][i] = -1;
  block.sync();
  cg::memcpy_async(block, staged[0], in, count * sizeof(int));
  cg::memcpy_async(block, staged[1], 100, in, count);
  cg::wait_prior<1>(block);
  for (unsigned i = threadIdx.x; i < 200; i += blockDim.x) CHECK(staged[0][i] == (i < count ? in[i] : -1));
  cg::wait(block);
  for (unsigned i = threadIdx.x; i < 200; i += blockDim.x) CHECK(staged[1][i] == (i < count && i < 100 ? in[i] : -1));
}

TEST(Groups, CopyTogether) {
  std::vector<int> values(200);
  std::iota(values.begin(), values.end(), 1000);
  const cohort::buffer in{values};
  for (const unsigned count : {0U, 3U, 131U, 200U}) expect_passes({.block = 48}, copy_together, in.data(), count);
}

}  // namespace
