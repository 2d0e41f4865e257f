// Kernels in which blocks wait for blocks, while other streams take the GPU from them.
#include <cuda_runtime.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <chrono>
#include <cstddef>
#include <cstdlib>
#include <numeric>
#include <thread>
#include <vector>

#include "device/support.hpp"

namespace {

using namespace support;  // NOLINT(google-build-using-namespace)

class stream {
 public:
  explicit stream(int priority = 0) {
    EXPECT_EQ(cudaStreamCreateWithPriority(&handle_, cudaStreamNonBlocking, priority), cudaSuccess);
  }
  stream(const stream&) = delete;
  stream& operator=(const stream&) = delete;
  ~stream() { cudaStreamDestroy(handle_); }

  operator cudaStream_t() const { return handle_; }

 private:
  cudaStream_t handle_ = nullptr;
};

int attribute(cudaDeviceAttr which) {
  int value = 0;
  EXPECT_EQ(cudaDeviceGetAttribute(&value, which, 0), cudaSuccess);
  return value;
}

template <class Condition>
bool soon(int seconds, Condition holds) {
  const auto end = std::chrono::steady_clock::now() + std::chrono::seconds{seconds};
  while (!holds()) {
    if (std::chrono::steady_clock::now() > end) return false;
    std::this_thread::yield();
  }
  return true;
}

bool finishes(int seconds, cudaStream_t queue) {
  return soon(seconds, [&] { return cudaStreamQuery(queue) == cudaSuccess; });
}

// Scans of hundreds of tiles, and reductions whose last block joins the others, with an operator that does not commute.
class calls {
 public:
  static constexpr int size = 1 << 22;

  explicit calls(int seed) {
    support::random source(seed);
    host_ = random_values<affine>(source, size);
    host_offsets_ = random_offsets(source, 0, size);
    values_ = co::buffer{host_};
    offsets_ = co::buffer{host_offsets_};
    totals_ = co::buffer<affine>(host_offsets_.size() - 1);
  }

  void enqueue() {
    const co::on own{queue};
    for (auto* out : {&running_, &in_segments_, &totals_}) {
      EXPECT_EQ(cudaMemsetAsync(out->data(), 0, out->size() * sizeof(affine), queue), cudaSuccess);
    }
    const co::workspace memory{memory_.data(), memory_.size()};
    co::device::inclusive_scan(values_, running_, compose{}, own, memory);
    co::device::segmented_inclusive_scan(values_, offsets_, in_segments_, compose{}, own, memory);
    co::device::segmented_reduce(values_, offsets_, totals_, compose{}, co::init{affine{1, 0}}, own, memory);
  }

  void check() const {
    std::vector<affine> expected(size);
    std::partial_sum(host_.begin(), host_.end(), expected.begin(), compose{});
    EXPECT_TRUE(same(running_.to_host(), expected));
    for (std::size_t s = 0; s + 1 < host_offsets_.size(); ++s) {
      const int begin = host_offsets_[s];
      std::partial_sum(host_.begin() + begin, host_.begin() + host_offsets_[s + 1], expected.begin() + begin,
                       compose{});
    }
    EXPECT_TRUE(same(in_segments_.to_host(), expected));
    EXPECT_TRUE(same(totals_.to_host(), reduce_segments(host_, host_offsets_, compose{}, affine{1, 0})));
  }

  stream queue;

 private:
  std::vector<affine> host_;
  std::vector<int> host_offsets_;
  co::buffer<int> offsets_;
  co::buffer<affine> values_, totals_, running_{size}, in_segments_{size};
  co::buffer<char> memory_{1 << 20};
};

// Each block sets its flag, and stays until the last flag is set or some seconds have passed.
__global__ void occupy(volatile int* flags) {
  flags[blockIdx.x] = 1;
  const long long end = clock64() + 30'000'000'000;
  while (flags[gridDim.x] == 0 && clock64() < end) __nanosleep(10000);
}

// Takes all shared memory of all multiprocessors but one, for as long as it lives.
class occupation {
 public:
  occupation() {
    EXPECT_EQ(cudaMallocHost(&flags_, (blocks_ + 1) * sizeof(int)), cudaSuccess);
    std::fill_n(flags_, blocks_ + 1, 0);
    const int bytes = attribute(cudaDevAttrMaxSharedMemoryPerBlockOptin);
    co::launch({.grid = blocks_, .shared_bytes = bytes, .stream = queue_}, occupy, flags_);
  }
  occupation(const occupation&) = delete;
  occupation& operator=(const occupation&) = delete;
  ~occupation() {
    flags()[blocks_] = 1;
    cudaStreamSynchronize(queue_);
    cudaFreeHost(flags_);
  }

  [[nodiscard]] bool holds() const {
    return std::count(flags(), flags() + blocks_, 1) == blocks_ && cudaStreamQuery(queue_) == cudaErrorNotReady;
  }

 private:
  [[nodiscard]] volatile int* flags() const { return flags_; }

  int blocks_ = attribute(cudaDevAttrMultiProcessorCount) - 1;
  int* flags_ = nullptr;
  stream queue_;
};

// Blocks of uneven lengths, so that room on the multiprocessors comes and goes.
__global__ void churn() {
  const long long end = clock64() + blockIdx.x * 2654435761U % 100000;
  while (clock64() < end) __nanosleep(100);
}

void start_churn(cudaStream_t queue) {
  co::launch({.grid = 4000, .block = 512, .shared_bytes = 30000, .stream = queue}, churn);
}

TEST(BusyGpu, CallsFinishOnTheOneFreeMultiprocessor) {
  if (std::getenv("NV_SANITIZER_INJECTION_TRANSPORT_TYPE") != nullptr) {
    GTEST_SKIP() << "compute-sanitizer makes a launch wait for the kernels of other streams";
  }
  calls work{1};
  // Loading a kernel waits for those that run, so each is loaded first.
  work.enqueue();
  co::launch({.stream = work.queue}, churn);
  co::synchronize(work.queue);
  {
    const occupation others;
    co::launch({.stream = work.queue}, churn);
    if (!soon(3, [&] { return others.holds(); }) || !finishes(3, work.queue)) {
      GTEST_SKIP() << "kernels do not run side by side here";
    }
    work.enqueue();
    EXPECT_TRUE(finishes(8, work.queue)) << "a block waits for one that has no room to start";
    EXPECT_TRUE(others.holds());
  }
  work.check();
}

TEST(BusyGpu, CallsOnSeveralStreamsYieldToMoreUrgentWork) {
  const stream urgent{-1};
  calls all[] = {calls{2}, calls{3}, calls{4}};
  for (int round = 0; round < 3; ++round) {
    for (int repeat = 0; repeat < 10; ++repeat) {
      for (calls& work : all) work.enqueue();
      start_churn(urgent);
    }
    for (const calls& work : all) work.check();
  }
}

__global__ void scan_ranks(unsigned* out, co::scratch<> scratch) {
  const auto grid = co::this_grid();
  unsigned own = 1;
  for (int round = 0; round < 3; ++round) own = co::inclusive_sum(grid, own, scratch);
  out[grid.rank()] = own;
}

TEST(BusyGpu, AGridThatFillsItStillMeets) {
  constexpr int threads = 256;
  const int blocks = co::resident_blocks(scan_ranks, threads);
  std::vector<unsigned> expected(blocks * threads, 1);
  for (int round = 0; round < 3; ++round) std::partial_sum(expected.begin(), expected.end(), expected.begin());

  const stream own;
  const stream urgent{-1};
  co::buffer<char> memory(co::required_scratch<co::grid, unsigned>(co::inclusive_sum, blocks).bytes);
  for (int round = 0; round < 5; ++round) {
    co::buffer out{std::vector<unsigned>(expected.size())};
    start_churn(urgent);
    co::launch({.grid = blocks, .block = threads, .stream = own, .cooperative = true}, scan_ranks, out.data(),
               co::scratch{memory.data(), memory.size()});
    start_churn(urgent);
    ASSERT_TRUE(same(out.to_host(), expected));
  }
}

}  // namespace
