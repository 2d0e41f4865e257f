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

#include "device/sorting.hpp"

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

template <class T>
void clear(co::buffer<T>& out, cudaStream_t queue) {
  EXPECT_EQ(cudaMemsetAsync(out.data(), 0, out.size() * sizeof(T), queue), cudaSuccess);
}

// Scans of hundreds of tiles, and reductions whose last block joins the others, with an operator that does not commute.
class folds {
 public:
  static constexpr int size = 1 << 22;

  explicit folds(int seed) {
    support::random source(seed);
    host_ = random_values<affine>(source, size);
    host_offsets_ = random_offsets(source, 0, size);
    values_ = co::buffer{host_};
    offsets_ = co::buffer{host_offsets_};
    totals_ = co::buffer<affine>(host_offsets_.size() - 1);
  }

  void enqueue() {
    const co::on own{queue};
    for (auto* out : {&running_, &in_segments_, &totals_}) clear(*out, queue);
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

struct is_odd {
  __host__ __device__ bool operator()(int id) const { return id % 2 == 1; }
};

// A selection and a grouping, which go through chains, and a top-k whose last block joins the others' lists.
class selections {
 public:
  static constexpr int size = 1 << 22, groups = 1000, k = 100;

  explicit selections(int seed) : host_(size) {
    support::random source(seed);
    for (int& id : host_) id = static_cast<int>(between(source, 0, groups - 1));
    ids_ = co::buffer{host_};
  }

  void enqueue() {
    const co::on own{queue};
    for (auto* out : {&kept_, &order_, &best_places_}) clear(*out, queue);
    const co::workspace memory{memory_.data(), memory_.size()};
    co::device::select(ids_, is_odd{}, kept_, count_, own, memory);
    co::device::group_by(ids_, order_, offsets_, own, memory);
    co::device::top_k(ids_, k, best_, best_places_, own, memory);
  }

  void check() const {
    std::vector<int> odd(size);
    std::ranges::copy_if(host_, odd.begin(), is_odd{});
    EXPECT_TRUE(same(kept_.to_host(), odd));
    EXPECT_TRUE(same(order_.to_host(), stable_order(host_, one_segment(size))));
    auto falling = stable_order(host_, one_segment(size), true);
    falling.resize(k);
    EXPECT_TRUE(same(best_places_.to_host(), falling));
  }

  stream queue;

 private:
  std::vector<int> host_;
  co::buffer<int> ids_, count_ = co::buffer<int>(1);
  co::buffer<int> kept_ = co::buffer<int>(size), order_ = co::buffer<int>(size), offsets_ = co::buffer<int>(groups + 1);
  co::buffer<int> best_ = co::buffer<int>(k), best_places_ = co::buffer<int>(k);
  co::buffer<char> memory_{64 << 20};
};

// Two passes, whose launch is cooperative.
class sorts {
 public:
  static constexpr int size = 1 << 22;

  explicit sorts(int seed) : host_(size) {
    support::random source(seed);
    for (int& key : host_) key = static_cast<int>(source());
    keys_ = co::buffer{host_};
  }

  void enqueue() {
    clear(order_, queue);
    co::device::argsort(keys_, order_, co::on{queue}, co::workspace{memory_.data(), memory_.size()});
  }

  void check() const { EXPECT_TRUE(same(order_.to_host(), stable_order(host_, one_segment(size)))); }

  stream queue;

 private:
  std::vector<int> host_;
  co::buffer<int> keys_, order_ = co::buffer<int>(size);
  co::buffer<char> memory_{96 << 20};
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

template <class Calls>
void finishes_on_one_multiprocessor() {
  if (std::getenv("NV_SANITIZER_INJECTION_TRANSPORT_TYPE") != nullptr) {
    GTEST_SKIP() << "compute-sanitizer makes a launch wait for the kernels of other streams";
  }
  Calls work{1};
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

TEST(BusyGpu, FoldsFinishOnTheOneFreeMultiprocessor) { finishes_on_one_multiprocessor<folds>(); }
TEST(BusyGpu, SelectionsFinishOnTheOneFreeMultiprocessor) { finishes_on_one_multiprocessor<selections>(); }

template <class Calls>
void yields_to_urgent_work() {
  const stream urgent{-1};
  Calls all[] = {Calls{2}, Calls{3}, Calls{4}};
  for (int round = 0; round < 3; ++round) {
    for (int repeat = 0; repeat < 10; ++repeat) {
      for (Calls& work : all) work.enqueue();
      start_churn(urgent);
    }
    for (const Calls& work : all) {
      co::synchronize(work.queue);
      work.check();
    }
  }
}

TEST(BusyGpu, FoldsOnSeveralStreamsYieldToMoreUrgentWork) { yields_to_urgent_work<folds>(); }
TEST(BusyGpu, SelectionsOnSeveralStreamsYieldToMoreUrgentWork) { yields_to_urgent_work<selections>(); }
TEST(BusyGpu, SortsOnSeveralStreamsYieldToMoreUrgentWork) { yields_to_urgent_work<sorts>(); }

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
