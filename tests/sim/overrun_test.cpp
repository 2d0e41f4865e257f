// Planted overruns, for a build with AddressSanitizer. Its leak check at exit covers the failed launches.
#include <cstring>
#include <stdexcept>

#include "support.hpp"

namespace {

template <class Kernel>
void expect_overrun(const shape& of, Kernel kernel, const char* kind) {
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  EXPECT_DEATH(run(of, kernel), std::string{"AddressSanitizer: "} + kind);
}

TEST(Overrun, OfDeviceMemoryByOneByteIsFound) {
  auto* bytes = static_cast<char*>(sim::allocate(33));
  const auto kernel = [&] { bytes[threadIdx.x] = 1; };
  run({.block = 33}, kernel);
  expect_overrun({.block = 34}, kernel, "heap-buffer-overflow");
  sim::release(bytes);
}

TEST(Overrun, OfDynamicSharedMemoryByOneByteIsFound) {
  const auto kernel = [] { static_cast<char*>(sim::dynamic_shared())[threadIdx.x] = 1; };
  run({.block = 33, .shared_bytes = 33}, kernel);
  expect_overrun({.block = 34, .shared_bytes = 33}, kernel, "heap-buffer-overflow");
  expect_overrun({}, kernel, "use-after-poison");
}

TEST(Overrun, OfALocalArrayIsFoundAfterASwitch) {
  const auto kernel = [] {
    int local[4]{};
    __syncthreads();
    const int* unbounded = local;  // Or the bounds check of -fsanitize=undefined would come first.
    return unbounded[threadIdx.x];
  };
  run({.block = 4}, kernel);
  expect_overrun({.block = 5}, kernel, "stack-buffer-overflow");
}

TEST(Overrun, AbandonedStacksDrawNoReport) {
  const scoped_variable patience{"COHORT_SIM_TIMEOUT", "0.2"};
  const volatile bool never = false;
  const auto abandon = [](auto last_thread) {
    const auto kernel = [&] {
      char first[8]{}, second[8]{};
      if (threadIdx.x == 63) last_thread();
      __syncthreads();
      return first[0] + second[0];
    };
    EXPECT_NE(launch({.grid = 2, .block = 64}, kernel), "");
    run({.grid = 2, .block = 64}, [] { std::memset(alloca(8192), 0, 8192); });
  };
  abandon([] { __trap(); });
  abandon([] { throw std::runtime_error{"planted"}; });
  abandon([&] {
    while (!never) {
    }
  });
}

TEST(Allocate, GivesNullForAnAbsurdSize) { EXPECT_EQ(sim::allocate(std::size_t{1} << 50), nullptr); }

}  // namespace
