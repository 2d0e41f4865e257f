// Waits that end draw no report, and waits that cannot end draw one.
#include <csignal>
#include <ctime>
#include <vector>

#include "support.hpp"

namespace {

constexpr const char* timeout = "COHORT_SIM_TIMEOUT";

void await(unsigned* flag, unsigned value) {
  while (atomicAdd(flag, 0) != value) __nanosleep(20);
  __threadfence();
}

void publish(unsigned* flag, unsigned value) {
  __threadfence();
  atomicExch(flag, value);
}

double cpu_seconds() {
  timespec time{};
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
  return static_cast<double>(time.tv_sec) + 1e-9 * static_cast<double>(time.tv_nsec);
}

TEST(HandOff, FollowsTickets) {
  unsigned tickets = 0, turn = 0, total = 0;
  run({.grid = 100, .block = 33}, [&] {
    __shared__ unsigned ticket;
    if (threadIdx.x == 0) {
      ticket = atomicAdd(&tickets, 1);
      await(&turn, ticket);
    }
    __syncthreads();
    if (threadIdx.x == 32) total += ticket;
    __syncthreads();
    if (threadIdx.x == 1) publish(&turn, ticket + 1);
  });
  EXPECT_EQ(total, 4950U);
}

TEST(HandOff, StartsTheBlocksThatOthersWaitFor) {
  constexpr unsigned blocks = 40;
  unsigned turn = 0;
  std::vector<unsigned> order(blocks);
  run({.grid = blocks, .block = 4}, [&] {
    const unsigned place = blocks - 1 - blockIdx.x;
    await(&turn, place);
    __syncthreads();
    if (threadIdx.x != 0) return;
    order[place] = place == 0 ? 1 : order[place - 1] + 1;
    publish(&turn, place + 1);
  });
  EXPECT_EQ(order.back(), blocks);
}

TEST(HandOff, StartsThemForAWaitOnManyFlagsToo) {
  constexpr unsigned blocks = 24;
  std::vector<unsigned> flags(blocks);
  run({.grid = blocks, .cluster = 2}, [&] {
    publish(&flags[blockIdx.x], 1);
    for (unsigned seen = 0; seen != blocks;) {
      seen = 0;
      for (unsigned& flag : flags) seen += atomicOr(&flag, 0);
    }
  });
}

TEST(HandOff, StartsThemForAWaitThatCountsItsAttempts) {
  const scoped_variable patience{timeout, "0.5"};
  unsigned arrived = 0, attempts = 0;
  run({.grid = 20}, [&] {
    atomicAdd(&arrived, 1);
    while (atomicAdd(&arrived, 0) != 20) atomicAdd(&attempts, 1);
  });
}

TEST(HandOff, WorksBetweenWarpsAndLanes) {
  unsigned flag = 0, lock = 0, total = 0;
  run({.block = 64}, [&] {
    if (threadIdx.x == 63) publish(&flag, 1);
    while (__any_sync(all_lanes, atomicAdd(&flag, 0) == 0) != 0) {
    }
    while (atomicCAS(&lock, 0, 1) != 0) {
    }
    const unsigned before = total;
    __threadfence();
    total = before + 1;
    publish(&lock, 0);
  });
  EXPECT_EQ(total, 64U);
}

TEST(Spin, APoliteOneIsReported) {
  const scoped_variable patience{timeout, "0.2"};
  unsigned never = 0;
  const auto one_thread = [&] {
    if (blockIdx.x == 2 && threadIdx.x == 37) await(&never, 1);
    __syncthreads();
  };
  expect_report(launch({.grid = 4, .block = 64}, one_thread),
                {"block (2, 0, 0), thread (37, 0, 0): endless spin", "thread 37: polling", "at __syncthreads"});
  const auto through_barriers = [&] {
    while (__syncthreads_or(threadIdx.x == 0 && atomicAdd(&never, 0) == 0) != 0) {
    }
  };
  expect_report(launch({.grid = 2, .block = 8}, through_barriers), {"endless spin"});
}

TEST(Spin, OneThatHoldsUpAGridIsReported) {
  const scoped_variable patience{timeout, "0.2"};
  const auto kernel = [] {
    while (blockIdx.x == 3) __threadfence();
    grid_sync();
  };
  expect_report(launch({.grid = 5, .block = 2, .cooperative = true}, kernel), {"block (3, 0, 0)", "endless spin"});
}

TEST(Spin, OneThatNeverYieldsEndsTheLaunchButNotTheProcess) {
  const scoped_variable patience{timeout, "0.2"};
  const volatile bool never = false;
  const auto kernel = [&] {
    while (threadIdx.x == 5 && !never) {
    }
    __syncthreads();
  };
  for (const unsigned blocks : {1U, 4U}) {
    expect_report(launch({.grid = blocks, .block = 8}, kernel), {"thread (5, 0, 0)", "never yields"});
  }
  run({.grid = 4, .block = 8}, [] { __syncthreads(); });
}

TEST(Spin, OneThatNeverYieldsDoesNotHideAnotherFailure) {
  const volatile bool never = false;
  unsigned spinning = 0;
  const auto kernel = [&] {
    if (blockIdx.x == 1) {
      await(&spinning, 1);
      sim::fail("planted");
    }
    publish(&spinning, 1);
    while (!never) {
    }
  };
  expect_report(launch({.grid = 2}, kernel), {"block (1, 0, 0)", "planted"});
}

TEST(Spin, OneThatCannotBeInterruptedEndsTheProcess) {
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  const scoped_variable patience{timeout, "0.05"};
  const volatile bool never = false;
  const auto kernel = [&] {
    sigset_t all;
    sigfillset(&all);
    pthread_sigmask(SIG_BLOCK, &all, nullptr);
    while (!never) {
    }
  };
  EXPECT_DEATH(run({}, kernel), "never yields");
}

TEST(Spin, AnEndlessLoopOfBarriersIsReported) {
  const scoped_variable patience{timeout, "0.05"};
  const auto kernel = [] {
    for (;;) __syncthreads();
  };
  expect_report(launch({.block = 4}, kernel), {"endless loop"});
}

TEST(Spin, HonestWorkMayOutlastTheTimeout) {
  const scoped_variable patience{timeout, "0.2"};
  unsigned done = 0;
  run({.grid = 2, .block = 4}, [&] {
    if (blockIdx.x == 0) return await(&done, 1);
    const double start = cpu_seconds();
    while (__syncthreads_or(cpu_seconds() - start < 0.6) != 0) {
    }
    publish(&done, 1);
  });
}

}  // namespace
