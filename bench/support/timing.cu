// Timing with CUDA events, and the two bandwidths that make the floor.
#include <algorithm>
#include <chrono>
#include <cstddef>
#include <vector>

#include <cohort/cohort.hpp>

#include "cuda_check.hpp"
#include "hash.hpp"
#include "session.hpp"

namespace co = cohort;

namespace bench {
namespace {

constexpr std::size_t gibibyte = std::size_t{1} << 30;
constexpr std::size_t eviction_bytes = gibibyte / 4;
constexpr int read_threads = 512;
constexpr int reads_per_thread = 4;

// The data never sums to the magic number, but the compiler cannot know that, so it keeps the reads.
__global__ void __launch_bounds__(read_threads) read_all(const uint4* data, uint4* sink) {
  const std::size_t first = std::size_t{blockIdx.x} * read_threads * reads_per_thread + threadIdx.x;
  unsigned total = 0;
  for (int i = 0; i < reads_per_thread; ++i) {
    const uint4 value = data[first + i * read_threads];
    total |= value.x | value.y | value.z | value.w;
  }
  if (total == 0x12345678) sink->x = total;
}

uint4* spare_memory() {
  static auto memory =
      hashed<unsigned>(2 * gibibyte / sizeof(unsigned), [] __device__(unsigned bits) { return bits | 1; });
  return reinterpret_cast<uint4*>(memory.data());
}

void read(std::size_t first_byte, std::size_t bytes) {
  co::launch({.grid = bytes / (sizeof(uint4) * read_threads * reads_per_thread), .block = read_threads}, read_all,
             spare_memory() + first_byte / sizeof(uint4), spare_memory());
}

double time_once(const std::function<void()>& launch) {
  cudaEvent_t start = nullptr;
  cudaEvent_t stop = nullptr;
  check(cudaEventCreate(&start));
  check(cudaEventCreate(&stop));
  read(2 * gibibyte - eviction_bytes, eviction_bytes);
  check(cudaEventRecord(start));
  launch();
  check(cudaEventRecord(stop));
  check(cudaEventSynchronize(stop));
  check(cudaGetLastError());
  float milliseconds = 0;
  check(cudaEventElapsedTime(&milliseconds, start, stop));
  check(cudaEventDestroy(start));
  check(cudaEventDestroy(stop));
  return 1000.0 * milliseconds;
}

}  // namespace

double time_us(const std::function<void()>& launch) {
  // The first run loads the kernels. The rest let the GPU settle after an earlier case's memory has been freed.
  const auto settled = std::chrono::steady_clock::now() + std::chrono::milliseconds{50};
  do {
    time_once(launch);
  } while (std::chrono::steady_clock::now() < settled);
  std::vector<double> times{time_once(launch)};
  const std::size_t runs = times[0] > 40'000 ? 2 : 15;
  while (times.size() < runs) times.push_back(time_once(launch));
  std::ranges::sort(times);
  return (times[(runs - 1) / 2] + times[runs / 2]) / 2;
}

double read_floor_us(double bytes) {
  static const double us_per_byte = time_us([] { read(0, gibibyte); }) / gibibyte;
  return bytes * us_per_byte;
}

double copy_floor_us(double bytes) {
  static const double us_per_byte = time_us([] {
                                      check(cudaMemcpyAsync(spare_memory() + gibibyte / sizeof(uint4), spare_memory(),
                                                            gibibyte, cudaMemcpyDeviceToDevice));
                                    }) /
                                    (2 * gibibyte);
  return bytes * us_per_byte;
}

}  // namespace bench
