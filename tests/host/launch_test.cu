#include <cstddef>
#include <numeric>
#include <vector>

#include <cohort/group/grid.hpp>
#include <cohort/host/buffer.hpp>
#include <cohort/host/launch.hpp>
#include <cohort/target/memory.hpp>

#include "support.hpp"

namespace {

using ints = std::vector<int>;

template <class... Parameters, class... Arguments>
ints results(int count, const co::launch_config& config, void (*kernel)(int*, Parameters...), Arguments... arguments) {
  co::buffer out{ints(count)};
  co::launch(config, kernel, out.data(), arguments...);
  return out.to_host();
}

ints ascending(int count) {
  ints values(count);
  std::iota(values.begin(), values.end(), 0);
  return values;
}

ints descending(int count) {
  const ints values = ascending(count);
  return {values.rbegin(), values.rend()};
}

__global__ void nothing() {}

__global__ void report_shape(int* out) {
  if (co::this_grid().rank() != 0) return;
  for (const unsigned size : {gridDim.x, gridDim.y, gridDim.z, blockDim.x, blockDim.y, blockDim.z}) {
    *out++ = static_cast<int>(size);
  }
}

__global__ void add_rank(int* out) { atomicAdd(out + co::this_grid().rank(), co::this_grid().rank()); }

__global__ void report_arch(int* out) { *out = COHORT_ARCH; }

TEST(launch, takes_every_form_of_shape) {
  EXPECT_EQ(results(6, {}, report_shape), (ints{1, 1, 1, 1, 1, 1}));
  EXPECT_EQ(results(6, {.grid = 3, .block = 1024}, report_shape), (ints{3, 1, 1, 1024, 1, 1}));
  EXPECT_EQ(results(6, {.grid = {2, 3U}, .block = {5L, 7, 4ULL}}, report_shape), (ints{2, 3, 1, 5, 7, 4}));
  EXPECT_EQ(results(6, {.grid = dim3{1, 2, 3}, .block = dim3{2, 1, 64}}, report_shape), (ints{1, 2, 3, 2, 1, 64}));
}

TEST(launch, runs_every_thread_once) {
  EXPECT_EQ(results(12 * 105, {.grid = {2, 3, 2}, .block = {3, 5, 7}}, add_rank), ascending(12 * 105));
}

TEST(launch, takes_sizes_of_any_integer_type) {
  for_each_integer_type([]<class Size>(Size three) {
    EXPECT_EQ(results(6, {.grid = three, .block = {1, three}, .shared_bytes = three}, report_shape),
              (ints{3, 1, 1, 1, 3, 1}));
    if constexpr (std::is_signed_v<Size>) {
      const auto negative = static_cast<Size>(-three);
      EXPECT_ERROR("cohort: launch: grid.x is -3, but must be at least 1", co::launch({.grid = negative}, nothing));
    }
  });
}

void expect_refusal(const co::launch_config& config, const std::string& cause) {
  co::buffer out{ints(6)};
  EXPECT_ERROR("cohort: launch: " + cause, co::launch(config, report_shape, out.data()));
  EXPECT_EQ(out.to_host(), ints(6)) << cause;
}

TEST(launch, names_the_size_that_is_out_of_range) {
  expect_refusal({.grid = 0}, "grid.x is 0, but must be at least 1");
  expect_refusal({.grid = 1U << 31}, "grid.x is 2147483648, but may be at most 2147483647");
  expect_refusal({.grid = {1, 65536}}, "grid.y is 65536, but may be at most 65535");
  expect_refusal({.grid = {1, 1, 65536}}, "grid.z is 65536, but may be at most 65535");
  expect_refusal({.block = {1, 0}}, "block.y is 0, but must be at least 1");
  expect_refusal({.block = 1025}, "block.x is 1025, but may be at most 1024");
  expect_refusal({.block = {1, 1, 65}}, "block.z is 65, but may be at most 64");
  expect_refusal({.block = {41, 25}}, "the number of threads in a block is 1025, but may be at most 1024");
  expect_refusal({.grid = 9, .cluster = 9}, "cluster.x is 9, but may be at most 8");
  expect_refusal({.grid = {3, 3}, .cluster = {3, 3}}, "the number of blocks in a cluster is 9, but may be at most 8");
  expect_refusal({.grid = {4, 3}, .cluster = {2, 2}}, "a cluster of 2 does not divide a grid of 3");
  expect_refusal({.shared_bytes = -1}, "shared_bytes is -1, but must be at least 0");
}

TEST(launch, never_wraps_a_size) {
  expect_refusal({.grid = (1LL << 32) + 1}, "grid.x is 4294967297, but may be at most 2147483647");
  expect_refusal({.block = 1 - (1LL << 32)}, "block.x is -4294967295, but must be at least 1");
  expect_refusal({.block = ~0ULL}, "block.x is 18446744073709551615, but may be at most 1024");
  expect_refusal({.shared_bytes = 1ULL << 32}, "shared_bytes is 4294967296, but may be at most 2147483647");
}

TEST(launch, refuses_a_null_kernel) {
  void (*kernel)() = nullptr;
  EXPECT_ERROR("cohort: launch: the kernel is a null pointer", co::launch({}, kernel));
  EXPECT_ERROR("cohort: resident_blocks: the kernel is a null pointer", co::resident_blocks(kernel, 32));
}

TEST(launch, throws_an_error_that_callers_can_catch) {
  std::string message;
  // [error]
  try {
    co::launch({.block = 2048}, nothing);
  } catch (const co::error& error) {
    message = error.what();  // cohort: launch: block.x is 2048, but may be at most 1024
  }
  // [error]
  EXPECT_EQ(message, "cohort: launch: block.x is 2048, but may be at most 1024");
}

struct pair {
  char small;
  double large;
};

__global__ void echo(int* out, char first, long long wide, pair both, const int* pointer) {
  out[0] = first + static_cast<int>(wide >> 32);
  out[1] = both.small + static_cast<int>(both.large);
  out[2] = pointer == nullptr ? 1 : 0;
}

TEST(launch, converts_arguments_to_the_types_of_the_parameters) {
  EXPECT_EQ(results(3, {}, echo, 'a', -1, pair{2, 40.0}, nullptr), (ints{'a' - 1, 42, 1}));
}

__global__ void change_argument(int* out, int value) {
  value += static_cast<int>(threadIdx.x);
  __syncthreads();
  out[threadIdx.x] = value;
}

TEST(launch, gives_each_thread_its_own_arguments) {
  EXPECT_EQ(results(40, {.block = 40}, change_argument, 0), ascending(40));
}

// [kernel]
__global__ void reverse(int* values, unsigned count) {
  int* tile = co::dynamic_shared<int>();
  for (unsigned i = threadIdx.x; i < count; i += blockDim.x) tile[i] = values[i];
  __syncthreads();
  for (unsigned i = threadIdx.x; i < count; i += blockDim.x) values[i] = tile[count - 1 - i];
}
// [kernel]

TEST(launch, gives_dynamic_shared_memory) {
  // The larger sizes pass 48 KiB, which CUDA grants only on request.
  for (const unsigned count : {1U, 1000U, 13000U, 16384U, 5U}) {
    co::buffer values{ascending(static_cast<int>(count))};
    // [launch]
    co::launch({.grid = 1, .block = 256, .shared_bytes = count * sizeof(int)}, reverse, values.data(), count);
    // [launch]
    EXPECT_EQ(values.to_host(), descending(static_cast<int>(count)));
  }
}

TEST(launch, refuses_too_much_shared_memory_and_then_works_again) {
  const auto message = error_from([] { co::launch({.shared_bytes = 1 << 20}, nothing); });
  EXPECT_NE(message.find("1048576"), std::string::npos) << message;
  EXPECT_EQ(results(2, {.block = 2}, add_rank), ascending(2));
}

// Each thread reads what the thread at the other end of its group wrote.
template <class Group>
__global__ void mirror(int* out, int* notes) {
  const int rank = Group::rank();
  const int first = co::this_grid().rank() - rank;
  notes[first + rank] = rank;
  Group::sync();
  out[first + rank] = notes[first + Group::size() - 1 - rank];
}

TEST(launch, forms_clusters) {
  if (results(1, {}, report_arch)[0] < 90) GTEST_SKIP() << "clusters need sm_90";
  co::buffer<int> notes(8 * 33);
  const ints found = results(8 * 33, {.grid = 8, .block = 33, .cluster = 4}, mirror<co::cluster>, notes.data());
  EXPECT_EQ(ints(found.begin(), found.begin() + 4 * 33), descending(4 * 33));
  EXPECT_EQ(ints(found.begin() + 4 * 33, found.end()), descending(4 * 33));
}

TEST(launch, runs_a_cooperative_grid_as_large_as_can_be_resident) {
  const auto kernel = mirror<co::grid>;
  const int blocks = co::resident_blocks(kernel, 32);
  co::buffer<int> notes((blocks + 1) * 32);
  const auto run = [&](int grid) {
    return results(grid * 32, {.grid = grid, .block = 32, .cooperative = true}, kernel, notes.data());
  };
  const auto message = error_from([&] { run(blocks + 1); });
  EXPECT_NE(message.find("cooperative"), std::string::npos) << message;
  EXPECT_EQ(run(blocks), descending(blocks * 32));
}

TEST(resident_blocks, checks_its_sizes) {
  EXPECT_ERROR("cohort: resident_blocks: block.x is 0, but must be at least 1", co::resident_blocks(nothing, 0));
  EXPECT_ERROR("cohort: resident_blocks: shared_bytes is -1, but must be at least 0",
               co::resident_blocks(nothing, 32, -1));
}

#if defined(COHORT_SIMULATOR)

__global__ void miss_a_barrier() {
  if (threadIdx.x != 5) __syncthreads();
}

TEST(launch, throws_the_report_of_the_simulator_and_then_works_again) {
  const auto message = error_from([] { co::launch({.block = 64}, miss_a_barrier); });
  EXPECT_TRUE(message.starts_with("cohort: launch")) << message;
  EXPECT_NE(message.find("deadlock"), std::string::npos) << message;
  EXPECT_EQ(results(2, {.block = 2}, add_rank), ascending(2));
  co::synchronize();
}

TEST(device_name, says_that_this_is_the_simulator) { EXPECT_EQ(co::device_name(), "CPU simulator"); }

#else

TEST(launch, runs_on_the_given_stream) {
  co::buffer out{ints(2)};
  cudaStream_t stream = nullptr;
  cudaGraph_t graph = nullptr;
  std::size_t nodes = 0;
  ASSERT_EQ(cudaStreamCreate(&stream), cudaSuccess);
  ASSERT_EQ(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal), cudaSuccess);
  co::launch({.block = 2, .shared_bytes = 16, .stream = stream}, add_rank, out.data());
  ASSERT_EQ(cudaStreamEndCapture(stream, &graph), cudaSuccess);
  ASSERT_EQ(cudaGraphGetNodes(graph, nullptr, &nodes), cudaSuccess);
  EXPECT_EQ(nodes, 1U);

  co::launch({.block = 2, .stream = stream}, add_rank, out.data());
  co::synchronize(stream);
  EXPECT_EQ(cudaStreamQuery(stream), cudaSuccess);
  EXPECT_EQ(out.to_host(), ascending(2));
  cudaGraphDestroy(graph);
  cudaStreamDestroy(stream);
}

TEST(device_name, is_the_name_of_the_gpu) {
  cudaDeviceProp properties{};
  ASSERT_EQ(cudaGetDeviceProperties(&properties, 0), cudaSuccess);
  EXPECT_EQ(co::device_name(), properties.name);
}

#endif

}  // namespace
