// Barriers of blocks, clusters and grids, and the shared memory that they order.
#include <dlfcn.h>

#include <cstdint>
#include <vector>

#include "support.hpp"

namespace {

TEST(BlockBarrier, OrdersSharedMemory) {
  for (const unsigned threads : {1U, 33U, 256U}) {
    run({.grid = 5, .block = threads}, [&] {
      __shared__ unsigned ring[256];
      unsigned value = threadIdx.x;
      for (int step = 0; step < 3; ++step) {
        ring[threadIdx.x] = value + blockIdx.x;
        __syncthreads();
        value = ring[(threadIdx.x + 1) % threads];
        __syncthreads();
      }
      REQUIRE(value == (threadIdx.x + 3) % threads + 3 * blockIdx.x);
    });
  }
}

TEST(BlockBarrier, CountsPredicates) {
  run({.block = 70}, [] {
    REQUIRE(__syncthreads_count(threadIdx.x % 3 == 0) == 24);
    REQUIRE(__syncthreads_and(7) && !__syncthreads_and(threadIdx.x != 69));
    REQUIRE(__syncthreads_or(threadIdx.x == 69) && !__syncthreads_or(0));
  });
}

TEST(BlockBarrier, ReportsThreadsThatExited) {
  const auto kernel = [] {
    if (blockIdx.x != 2 || threadIdx.x < 40) __syncthreads();
  };
  expect_report(launch({.grid = 4, .block = 64}, kernel),
                {"launch ", "block (2, 0, 0), thread (0, 0, 0): deadlock", "threads 0-39: at __syncthreads",
                 "barrier_test.cpp:", "threads 40-63: exited"});
}

TEST(BlockBarrier, ReportsDifferentCallSites) {
  const auto kernel = [] {
    if (threadIdx.x < 32) __syncthreads();
    if (threadIdx.x >= 32) __syncthreads();
  };
  expect_report(launch({.block = 64}, kernel), {"threads 0-31: at __syncthreads", "threads 32-63: at __syncthreads"});
}

TEST(BlockBarrier, ReportsADeadlockWithAWarpBarrier) {
  const auto kernel = [] {
    if (threadIdx.x == 5) __syncwarp();
    __syncthreads();
  };
  expect_report(launch({.block = 64}, kernel), {"thread 5: at __syncwarp with mask 0xffffffff", "threads 0-4, 6-63"});
}

TEST(WarpBarrier, OrdersSharedMemoryInPartsAndPartialWarps) {
  run({.block = 48}, [] {
    __shared__ unsigned values[48];
    values[threadIdx.x] = threadIdx.x;
    __syncwarp(0xFFU << (threadIdx.x % 32 / 8 * 8));
    const unsigned other = values[threadIdx.x ^ 7];
    __syncwarp();
    values[threadIdx.x] = 0;
    REQUIRE(other == (threadIdx.x ^ 7));
  });
}

TEST(NamedBarrier, LetsPartsWorkIndependently) {
  run({.grid = 2, .block = 112}, [] {
    __shared__ unsigned values[112];
    const int part = static_cast<int>(threadIdx.x / 64);
    const unsigned partner = part == 0 ? 63 - threadIdx.x : 175 - threadIdx.x;
    for (unsigned round = 0; round < (part == 0 ? 2U : 5U); ++round) {
      values[threadIdx.x] = threadIdx.x + round;
      sim::named_barrier(1 + part, 64);
      REQUIRE(values[partner] == partner + round);
      sim::named_barrier(1 + part, 64);
    }
  });
}

TEST(NamedBarrier, ReportsMisuse) {
  expect_report(launch({.block = 64}, [] { sim::named_barrier(16, 64); }), {"from 1 to 15, not 16"});
  expect_report(launch({.block = 64}, [] { sim::named_barrier(1, 48); }), {"multiple of 32", "not 48"});
  expect_report(launch({.block = 96}, [] { sim::named_barrier(1, threadIdx.x % 2 == 0 ? 64 : 96); }), {"while others"});
  expect_report(launch({.block = 96}, [] { sim::named_barrier(3, 64); }), {"deadlock", ": at named barrier 3"});
}

TEST(SharedMemory, TakesEachSpelling) {
  run({.grid = 3}, [] {
    alignas(64) __shared__ unsigned char first[3];
    __shared__ __align__(128) unsigned char second[3];
    static __shared__ double third;
    REQUIRE(reinterpret_cast<std::uintptr_t>(first) % 64 == 0);
    REQUIRE(reinterpret_cast<std::uintptr_t>(second) % 128 == 0);
    third = blockIdx.x;
    __threadfence();
    REQUIRE(third == blockIdx.x);
  });
}

TEST(SharedMemory, DynamicIsAlignedAndPoisonedForEachBlock) {
  run({.grid = 8, .block = 32, .shared_bytes = 32}, [] {
    auto* bytes = static_cast<unsigned char*>(sim::dynamic_shared());
    REQUIRE(reinterpret_cast<std::uintptr_t>(bytes) % 128 == 0);
    REQUIRE(bytes[threadIdx.x] == sim::poison);
    bytes[threadIdx.x] = 0;
  });
}

TEST(Cluster, RanksItsBlocksAndMapsTheirSharedMemory) {
  run({.grid = {4, 6}, .block = 40, .cluster = {2, 3}, .shared_bytes = 40}, [] {
    __shared__ unsigned variable[40];
    auto* dynamic = static_cast<unsigned char*>(sim::dynamic_shared());
    REQUIRE(sim::cluster_blocks() == 6);
    REQUIRE(sim::cluster_rank() == static_cast<int>(blockIdx.x % 2 + blockIdx.y % 3 * 2));
    variable[threadIdx.x] = blockIdx.y * 100 + threadIdx.x;
    dynamic[threadIdx.x] = static_cast<unsigned char>(sim::cluster_rank());
    cluster_sync();
    for (int rank = 0; rank < 6; ++rank) {
      const unsigned y = blockIdx.y / 3 * 3 + static_cast<unsigned>(rank) / 2;
      REQUIRE(*static_cast<const unsigned*>(sim::map_shared(&variable[39], rank)) == y * 100 + 39);
      REQUIRE(*static_cast<const unsigned char*>(sim::map_shared(&dynamic[39], rank)) == rank);
    }
    cluster_sync();
  });
}

TEST(Cluster, IsOneBlockByDefault) {
  run({.grid = 3, .block = 40}, [] {
    __shared__ int value;
    if (threadIdx.x == 39) value = 7;
    cluster_sync();
    REQUIRE(sim::cluster_blocks() == 1 && sim::cluster_rank() == 0);
    REQUIRE(*static_cast<const int*>(sim::map_shared(&value, 0)) == 7);
  });
}

TEST(Cluster, MapsSharedMemoryInALoadedLibrary) {
  void* library = dlopen(LOADED_KERNEL, RTLD_NOW);
  ASSERT_NE(library, nullptr) << dlerror();
  const auto kernel = reinterpret_cast<void (*)(unsigned*)>(dlsym(library, "read_next_block"));
  std::vector<unsigned> out(8);
  run({.grid = 8, .block = 2, .cluster = 4}, [&] { kernel(out.data()); });
  EXPECT_EQ(out, (std::vector<unsigned>{1, 2, 3, 0, 5, 6, 7, 4}));
}

TEST(Cluster, ReportsBadMappings) {
  const auto map = [](const void* address, int rank) {
    cluster_sync();
    sim::map_shared(address != nullptr ? address : sim::dynamic_shared(), rank);
    cluster_sync();
  };
  const shape pair{.grid = 2, .cluster = 2, .shared_bytes = 4};
  expect_report(launch(pair, [&] { map(nullptr, 2); }), {"rank 2 in a cluster of 2"});
  expect_report(launch(pair, [&] { map(&pair, 0); }), {"block (1, 0, 0)", "not in this block's shared memory"});
  const auto outlive = [] {
    while (blockIdx.x == 0) {
      sim::map_shared(sim::dynamic_shared(), 1);
      sim::yield();
    }
  };
  expect_report(launch(pair, outlive), {"block (0, 0, 0)", "rank 1, which has exited"});
}

TEST(Cluster, ReportsABlockThatNeverArrives) {
  const auto kernel = [] {
    if (blockIdx.x != 5) cluster_sync();
  };
  expect_report(launch({.grid = 8, .block = 32, .cluster = 2}, kernel),
                {"block (4, 0, 0), threads 0-31: at the cluster barrier", "block (5, 0, 0): exited"});
}

TEST(Grid, OrdersGlobalMemory) {
  constexpr unsigned blocks = 6, threads = 40, total = blocks * threads;
  std::vector<unsigned> ring(total);
  run({.grid = blocks, .block = threads, .cluster = 2, .cooperative = true}, [&] {
    const unsigned rank = blockIdx.x * threads + threadIdx.x;
    unsigned value = rank;
    for (int step = 0; step < 4; ++step) {
      ring[rank] = value;
      grid_sync();
      value = ring[(rank + 50) % total];
      sim::grid_arrive();
      cluster_sync();
      __syncthreads();
      sim::grid_wait();
    }
    REQUIRE(value == (rank + 200) % total);
  });
}

TEST(Grid, ReportsMisuse) {
  const shape pair{.grid = 2, .block = 4, .cooperative = true};
  expect_report(launch({.grid = 2}, [] { grid_sync(); }), {"needs a cooperative launch"});
  expect_report(launch(pair, [] { sim::grid_wait(); }), {"without having arrived"});
  const auto twice = [] {
    sim::grid_arrive();
    sim::grid_arrive();
  };
  expect_report(launch(pair, twice), {"twice without waiting"});
}

TEST(Grid, ReportsDeadlocksWithOtherLevels) {
  const auto with_cluster = [] { blockIdx.x == 3 ? cluster_sync() : grid_sync(); };
  expect_report(launch({.grid = 4, .block = 4, .cluster = 2, .cooperative = true}, with_cluster),
                {"deadlock", "at the grid barrier", "block (3, 0, 0), threads 0-3: at the cluster barrier"});
  const auto with_block = [] { blockIdx.x == 1 && threadIdx.x == 2 ? __syncthreads() : grid_sync(); };
  expect_report(launch({.grid = 3, .block = 4, .cooperative = true}, with_block),
                {"deadlock", "block (1, 0, 0), thread 2: at __syncthreads"});
}

}  // namespace
