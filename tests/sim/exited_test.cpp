// COHORT_SIM_EXITED, and the reports of cooperative groups. tests/as_written/ has what a GPU can confirm.
#include <cooperative_groups.h>

#include "support.hpp"

namespace cg = cooperative_groups;

namespace {

constexpr const char* hint = "COHORT_SIM_EXITED=excuse";

void half_at_a_barrier() {
  if (threadIdx.x < 16) __syncthreads();
}

TEST(Exited, ReportsNameTheSwitchOnlyWhereItHelps) {
  expect_report(launch({.block = 32}, [] { half_at_a_barrier(); }), {"deadlock", hint});
  expect_report(launch({.block = 8}, [] { __any_sync(all_lanes, 1); }), {"does not exist", hint});
  const auto two_levels = [] { threadIdx.x == 0 ? __syncwarp() : __syncthreads(); };
  EXPECT_EQ(launch({.block = 2}, two_levels).find(hint), std::string::npos);
}

TEST(Exited, ABadSettingFailsTheLaunch) {
  const scoped_variable exited{"COHORT_SIM_EXITED", "1"};
  expect_report(launch({}, [] {}), {"COHORT_SIM_EXITED must be report, excuse or poison, not \"1\""});
}

TEST(Exited, ReadingAnExcusedLaneIsReported) {
  const scoped_variable exited{"COHORT_SIM_EXITED", "excuse"};
  const auto reads_down = [] {
    if (threadIdx.x < 20) __shfl_down_sync(all_lanes, 1, 1);
  };
  expect_report(launch({.block = 32}, reads_down),
                {"thread (19, 0, 0)", "reads lane 20, which has exited", "COHORT_SIM_EXITED=poison"});
  expect_report(launch({.block = 20}, reads_down), {"reads lane 20, which does not exist"});
}

TEST(Exited, PoisonIsReadInPlaceOfAnExcusedLane) {
  const scoped_variable exited{"COHORT_SIM_EXITED", "poison"};
  run({.block = 32}, [] {
    if (threadIdx.x >= 20) return;
    REQUIRE(__shfl_down_sync(all_lanes, threadIdx.x, 4) == (threadIdx.x < 16 ? threadIdx.x + 4 : 0xCDCDCDCD));
  });
}

TEST(Exited, OtherDeadlocksAreStillReported) {
  const scoped_variable exited{"COHORT_SIM_EXITED", "excuse"};
  const auto two_levels = [] {
    if (threadIdx.x < 2) threadIdx.x == 0 ? __syncwarp() : __syncthreads();
  };
  const std::string report = launch({.block = 32}, two_levels);
  expect_report(report, {"deadlock", "thread 0: at __syncwarp", "threads 2-31: exited"});
  EXPECT_EQ(report.find(hint), std::string::npos);

  const shape pair{.grid = 2, .block = 4, .cooperative = true};
  expect_report(launch(pair, [] { threadIdx.x == 0 ? void() : grid_sync(); }), {"deadlock", "at the grid barrier"});
  expect_report(launch(pair, [] { blockIdx.x == 0 ? void() : grid_sync(); }), {"deadlock", "block (0, 0, 0): exited"});
}

TEST(Exited, AThreadThatArrivesAndExitsCountsOnce) {
  const scoped_variable exited{"COHORT_SIM_EXITED", "excuse"};
  for (const char* seed : {"", "1", "2", "3"}) {
    const scoped_variable order{"COHORT_SIM_SEED", seed};
    unsigned arrivals[3]{};
    run({.grid = 3, .block = 40, .cluster = 3}, [&] {
      for (unsigned round = 0; round < 3; ++round) {
        atomicAdd(&arrivals[round], 1);
        sim::cluster_arrive();
        if (round == blockIdx.x || (round == 0 && threadIdx.x % 2 == 0)) return;
        sim::cluster_wait();
        REQUIRE(atomicAdd(&arrivals[round], 0) == (round == 0 ? 120 : 40));
      }
    });
  }
}

TEST(CooperativeGroups, ReportMisuse) {
  const auto partial_tile = [] { cg::tiled_partition<64>(cg::this_thread_block()).sync(); };
  expect_report(launch({.block = 96}, partial_tile), {"threads 64-95: at the barrier of a tile of 64 threads"});
  const auto ranks_differ = [] { cg::tiled_partition<64>(cg::this_thread_block()).shfl(1, threadIdx.x); };
  expect_report(launch({.block = 64}, ranks_differ), {"must all read the same rank"});
  expect_report(launch({}, [] { cg::tiled_partition(cg::this_thread_block(), 3); }), {"1, 2, 4, 8, 16 or 32"});
  expect_report(launch({}, [] { cg::tiled_partition(cg::this_grid(), 2); }), {"cannot be split"});
  expect_report(launch({.block = 4}, [] { cg::coalesced_threads().shfl(1, 4); }),
                {"a rank that the coalesced group lacks"});
  expect_report(launch({}, [] { cg::this_grid().sync(); }), {"needs a cooperative launch"});
  const auto one_stays = [] { threadIdx.x == 0 ? cg::sync(cg::this_thread_block()) : void(); };
  expect_report(launch({.block = 2}, one_stays), {"deadlock", "exited_test.cpp:"});
}

}  // namespace
