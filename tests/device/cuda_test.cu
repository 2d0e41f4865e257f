// Streams and graphs, which only CUDA has.
#include <cuda_runtime.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <numeric>
#include <thread>
#include <vector>

#include "device/support.hpp"

namespace {

using namespace support;  // NOLINT(google-build-using-namespace)

// A call of each algorithm on one stream. Only the first is given a workspace.
class pipeline {
 public:
  static constexpr int size = 300000, bins = 8;

  pipeline() { EXPECT_EQ(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking), cudaSuccess); }
  pipeline(const pipeline&) = delete;
  pipeline& operator=(const pipeline&) = delete;
  ~pipeline() { cudaStreamDestroy(stream); }

  void fill(int seed) {
    support::random source(seed);
    for (int& x : host_) x = static_cast<int>(source() % bins);
    EXPECT_EQ(cudaMemcpyAsync(values_.data(), host_.data(), size * sizeof(int), cudaMemcpyDefault, stream),
              cudaSuccess);
  }

  template <class... Options>
  void enqueue(Options... options) {
    const co::on queue{stream};
    co::device::segmented_reduce(values_, offsets_, sums_, co::plus, queue,
                                 co::workspace{memory_.data(), memory_.size()}, options...);
    co::device::reduce(values_, total_, co::plus, queue);
    co::device::inclusive_scan(values_, running_, co::plus, queue);
    co::device::histogram(values_, counts_, queue);
    co::device::segmented_sort(values_, offsets_, sorted_, queue);
    co::device::group_by(values_, order_, starts_, queue);
    co::device::partition(values_, values_, parted_, nonzero_, queue);
    co::device::run_length_encode(sorted_, first_key_, first_length_, runs_, queue);
  }

  void check() const {
    EXPECT_EQ(sums_.to_host(), reduce_segments(host_, std::vector{0, 10, size}, co::plus, 0));
    std::vector<int> running(size);
    std::partial_sum(host_.begin(), host_.end(), running.begin());
    EXPECT_TRUE(same(running_.to_host(), running));
    EXPECT_EQ(total_.to_host()[0], running.back());
    EXPECT_EQ(counts_.to_host()[3], std::ranges::count(host_, 3));
    auto sorted = host_;
    std::sort(sorted.begin(), sorted.begin() + 10);
    std::sort(sorted.begin() + 10, sorted.end());
    EXPECT_TRUE(same(sorted_.to_host(), sorted));
    EXPECT_EQ(runs_.to_host()[0], std::ranges::unique(sorted).begin() - sorted.begin());
    auto parted = host_;
    const auto zeros = std::ssize(std::ranges::stable_partition(parted, [](int x) { return x != 0; }));
    EXPECT_TRUE(same(parted_.to_host(), parted));
    EXPECT_EQ(starts_.to_host()[1], zeros);
    EXPECT_EQ(order_.to_host()[0], std::ranges::find(host_, 0) - host_.begin());
  }

  cudaStream_t stream = nullptr;

 private:
  std::vector<int> host_ = std::vector<int>(size);
  co::buffer<int> offsets_{std::vector{0, 10, size}};
  co::buffer<int> values_{size}, sums_{2}, total_{1}, running_{size}, sorted_{size}, counts_{bins};
  co::buffer<int> order_{size}, starts_{bins + 1}, parted_{size}, nonzero_{1}, first_key_{1}, first_length_{1},
      runs_{1};
  co::buffer<char> memory_{65536};
};

TEST(Graphs, ReplayACapturedCallWithNewData) {
  pipeline calls;
  cudaGraph_t graph = nullptr;
  cudaGraphExec_t replay = nullptr;
  ASSERT_EQ(cudaStreamBeginCapture(calls.stream, cudaStreamCaptureModeGlobal), cudaSuccess);
  EXPECT_EQ(refusal([&] { calls.enqueue(co::checked); }),
            "cohort: segmented_reduce: co::checked waits, so it cannot be captured in a graph");
  calls.enqueue();
  ASSERT_EQ(cudaStreamEndCapture(calls.stream, &graph), cudaSuccess);
  ASSERT_EQ(cudaGraphInstantiate(&replay, graph), cudaSuccess);
  for (int seed = 0; seed < 3; ++seed) {
    calls.fill(seed);
    ASSERT_EQ(cudaGraphLaunch(replay, calls.stream), cudaSuccess);
    calls.check();
  }
  cudaGraphExecDestroy(replay);
  cudaGraphDestroy(graph);
}

TEST(Streams, LeaveAnotherThreadsCaptureAlone) {
  pipeline captured, calls;
  calls.fill(1);
  cudaGraph_t graph = nullptr;
  ASSERT_EQ(cudaStreamBeginCapture(captured.stream, cudaStreamCaptureModeGlobal), cudaSuccess);
  captured.enqueue();
  std::jthread{[&] { EXPECT_EQ(refusal([&] { calls.enqueue(co::checked); }), "nothing was thrown"); }}.join();
  ASSERT_EQ(cudaStreamEndCapture(captured.stream, &graph), cudaSuccess);
  calls.check();
  cudaGraphDestroy(graph);
}

TEST(Streams, RunCallsFromSeveralHostThreads) {
  std::vector<std::jthread> threads;
  for (int seed = 0; seed < 4; ++seed) {
    threads.emplace_back([seed] {
      pipeline calls;
      for (int round = 0; round < 3; ++round) {
        calls.fill(10 * seed + round);
        for (int repeat = 0; repeat < 5; ++repeat) calls.enqueue();
        calls.check();
      }
    });
  }
}

TEST(DeviceReset, LeavesLaterCallsWorking) {
  for (int round = 0; round < 2; ++round) {
    ASSERT_EQ(cudaDeviceReset(), cudaSuccess);
    pipeline calls;
    calls.fill(round);
    calls.enqueue();
    calls.check();
  }
}

}  // namespace
