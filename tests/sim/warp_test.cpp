// Shuffles and votes against serial values, and their misuse.
#include <algorithm>
#include <array>

#include "support.hpp"

namespace {

TEST(Shuffle, ReadsTheRightLaneAtEveryWidth) {
  run({.block = {16, 4}}, [] {
    const int rank = static_cast<int>(threadIdx.y * 16 + threadIdx.x);
    for (int width = 1; width <= 32; width *= 2) {
      const int place = rank % width;
      for (int n = 0; n < 32; ++n) {
        const auto distance = static_cast<unsigned>(n);
        REQUIRE(__shfl_sync(all_lanes, rank, n, width) == rank - place + n % width);
        REQUIRE(__shfl_up_sync(all_lanes, rank, distance, width) == (place >= n ? rank - n : rank));
        REQUIRE(__shfl_down_sync(all_lanes, rank, distance, width) == (place + n < width ? rank + n : rank));
        REQUIRE(__shfl_xor_sync(all_lanes, rank, n, width) == ((rank ^ n) / width <= rank / width ? rank ^ n : rank));
      }
    }
  });
}

TEST(Shuffle, MovesAnySizeInPlace) {
  run({.block = 32}, [] {
    const auto payload = [](unsigned lane) {
      std::array<unsigned char, 23> bytes{};
      for (unsigned i = 0; i < bytes.size(); ++i) bytes[i] = static_cast<unsigned char>(lane * 7 + i);
      return bytes;
    };
    auto value = payload(threadIdx.x);
    sim::shuffle(all_lanes, 31 - sim::lane(), &value, &value, sizeof value);
    REQUIRE(value == payload(31 - threadIdx.x));
  });
}

TEST(Shuffle, KeepsOverlappingMasksApart) {
  run({.block = 32}, [] {
    unsigned value = threadIdx.x;
    if (threadIdx.x >= 30) value = __shfl_xor_sync(0xC0000000, value, 1);
    REQUIRE(__shfl_sync(all_lanes, value, 31) == 30);
  });
}

TEST(Shuffle, ReportsMisuse) {
  const auto reads_outside = [] {
    if (threadIdx.x < 16) __shfl_down_sync(0xFFFF, 1, 1);
  };
  expect_report(launch({.block = 32}, reads_outside), {"thread (15, 0, 0)", "reads lane 16", "mask 0x0000ffff"});
  expect_report(launch({.block = 2}, [] { __shfl_sync(1, 1, 0); }), {"thread (1, 0, 0)", "outside its mask"});
  expect_report(launch({.block = 40}, [] { __shfl_sync(all_lanes, 1, 0); }), {"lane 8, which does not exist"});
  expect_report(launch({.block = 32}, [] { __shfl_sync(all_lanes, 1, 0, 12); }), {"width"});
  expect_report(launch({}, [] { sim::shuffle(1, -1, nullptr, nullptr, 0); }), {"reads lane -1"});
}

TEST(Shuffle, ReportsLanesThatExitOrDisagree) {
  const auto one_exits = [] {
    if (threadIdx.x != 9) __shfl_sync(all_lanes, 1, 0);
  };
  expect_report(launch({.block = 32}, one_exits), {"threads 0-8, 10-31: at a shuffle", "thread 9: exited"});
  const auto sizes_differ = [] { return threadIdx.x == 0 ? __shfl_sync(3, 1.0, 0) : __shfl_sync(3, 1, 0); };
  expect_report(launch({.block = 2}, sizes_differ), {"shuffle of 8 bytes", "shuffle of 4 bytes"});
  const auto kinds_differ = [] { return threadIdx.x == 0 ? __any_sync(3, 1) : __shfl_sync(3, 1, 0); };
  expect_report(launch({.block = 2}, kinds_differ), {"thread 0: at a vote", "thread 1: at a shuffle"});
}

TEST(Vote, CountsTheLanesInItsMask) {
  run({.block = 64}, [] {
    const int lane = sim::lane();
    const unsigned half = lane < 16 ? 0x0000FFFF : 0xFFFF0000;
    REQUIRE(__ballot_sync(half, lane % 4) == (0xEEEEEEEE & half));
    REQUIRE(__all_sync(half, lane != 3) == (lane >= 16));
    REQUIRE(__any_sync(half, lane == 3) == (lane < 16));
  });
}

TEST(Vote, MatchesValues) {
  run({.block = 32}, [] {
    const int lane = sim::lane();
    REQUIRE(__match_any_sync(all_lanes, (lane % 4) * (1LL << 40)) == 0x11111111U << lane % 4);
    int all = -1;
    REQUIRE(__match_all_sync(all_lanes, 2.5, &all) == all_lanes && all == 1);
    REQUIRE(__match_all_sync(all_lanes, lane / 31, &all) == 0 && all == 0);
  });
}

TEST(Vote, ReducesAsASerialLoopDoes) {
  const auto value_of = [](unsigned lane) { return (lane + 1) * 0x9E3779B9U | 0x100; };
  const auto serial = [&](auto op) {
    unsigned total = value_of(0);
    for (unsigned lane = 1; lane < 20; ++lane) total = op(total, value_of(lane));
    return total;
  };
  run({.block = 20}, [&] {
    constexpr unsigned mask = 0xFFFFF;
    const unsigned value = value_of(threadIdx.x);
    REQUIRE(__reduce_add_sync(mask, value) == serial([](unsigned x, unsigned y) { return x + y; }));
    REQUIRE(__reduce_min_sync(mask, value) == serial([](unsigned x, unsigned y) { return std::min(x, y); }));
    REQUIRE(__reduce_max_sync(mask, value) == serial([](unsigned x, unsigned y) { return std::max(x, y); }));
    REQUIRE(__reduce_and_sync(mask, value) == serial([](unsigned x, unsigned y) { return x & y; }));
    REQUIRE(__reduce_or_sync(mask, value) == serial([](unsigned x, unsigned y) { return x | y; }));
    REQUIRE(__reduce_xor_sync(mask, value) == serial([](unsigned x, unsigned y) { return x ^ y; }));
    const int signed_value = sim::lane() - 12;
    REQUIRE(__reduce_add_sync(mask, signed_value) == -50);
    REQUIRE(__reduce_min_sync(mask, signed_value) == -12 && __reduce_max_sync(mask, signed_value) == 7);
  });
}

TEST(ActiveMask, HoldsTheLanesOnTheSameBranch) {
  run({.block = 40}, [] {
    const unsigned present = threadIdx.x < 32 ? all_lanes : 0xFF;
    REQUIRE(__activemask() == present);
    if (threadIdx.x % 2 == 0) {
      REQUIRE(__activemask() == (0x55555555 & present));
    } else {
      REQUIRE(__activemask() == (0xAAAAAAAA & present));
    }
  });
}

}  // namespace
