// The runtime API, and the codes that it gives for misuse.
#include <cooperative_groups.h>
#include <cuda_runtime.h>
#include <gtest/gtest.h>

#include <numeric>
#include <vector>

#include <cohort/device/reduce.hpp>

#include "checked.hpp"

#define OK(...) EXPECT_EQ((__VA_ARGS__), cudaSuccess)

// The call gives the code, which also becomes the last error.
#define REFUSED(code, ...) EXPECT_EQ(with_last_error(__VA_ARGS__), std::pair(code, code))

namespace {

std::pair<cudaError_t, cudaError_t> with_last_error(cudaError_t given) { return {given, cudaGetLastError()}; }

std::vector<int> ascending(std::size_t count) {
  std::vector<int> values(count);
  std::iota(values.begin(), values.end(), 0);
  return values;
}

std::vector<int> fetch(const int* from, std::size_t count) {
  std::vector<int> values(count);
  OK(cudaMemcpy(values.data(), from, count * sizeof(int), cudaMemcpyDeviceToHost));
  return values;
}

// [test]
__global__ void scale(int* values, int factor) { values[blockIdx.x * blockDim.x + threadIdx.x] *= factor; }

TEST(Runtime, RunsAKernel) {
  int values[] = {1, 2, 3, 4}, factor = 10, *on_device = nullptr;
  ASSERT_EQ(cudaMalloc(&on_device, sizeof values), cudaSuccess);
  ASSERT_EQ(cudaMemcpy(on_device, values, sizeof values, cudaMemcpyHostToDevice), cudaSuccess);
  void* arguments[] = {&on_device, &factor};
  ASSERT_EQ(cudaLaunchKernel((void*)scale, 2, 2, arguments), cudaSuccess);
  ASSERT_EQ(cudaMemcpy(values, on_device, sizeof values, cudaMemcpyDeviceToHost), cudaSuccess);
  EXPECT_EQ(values[3], 40);
  EXPECT_EQ(cudaFree(on_device), cudaSuccess);
}
// [test]

cudaError_t start_scale(int* values, int count, int factor, cudaStream_t stream = nullptr) {
  const cudaLaunchConfig_t config{1, static_cast<unsigned>(count), 0, stream, nullptr, 0};
  return cudaLaunchKernelEx(&config, scale, values, factor);
}

cudaMemoryType type_of(const void* pointer) {
  cudaPointerAttributes attributes{};
  OK(cudaPointerGetAttributes(&attributes, pointer));
  return attributes.type;
}

TEST(Runtime, KeepsTheLastError) {
  EXPECT_EQ(cudaSetDevice(1000), cudaErrorInvalidDevice);
  OK(cudaDeviceSynchronize());
  EXPECT_EQ(cudaPeekAtLastError(), cudaErrorInvalidDevice);
  EXPECT_EQ(cudaGetLastError(), cudaErrorInvalidDevice);
  OK(cudaGetLastError());
  EXPECT_STREQ(cudaGetErrorName(cudaErrorMisalignedAddress), "cudaErrorMisalignedAddress");
  EXPECT_STREQ(cudaGetErrorString(cudaErrorMemoryAllocation), "out of memory");
  EXPECT_EQ((std::vector<int>{cudaErrorInvalidValue, cudaErrorInvalidResourceHandle, cudaErrorLaunchFailure}),
            (std::vector{1, 400, 719}));
}

TEST(Runtime, AllocatesAndFrees) {
  int *device = nullptr, *pinned = nullptr, local = 0;
  OK(cudaMalloc(&device, 64));
  OK(cudaMallocHost(&pinned, 64));
  EXPECT_EQ(reinterpret_cast<std::uintptr_t>(device) % 256, 0U);
  EXPECT_EQ(type_of(device + 15), cudaMemoryTypeDevice);
  EXPECT_EQ(type_of(pinned), cudaMemoryTypeHost);
  EXPECT_EQ(type_of(&local), cudaMemoryTypeUnregistered);
  REFUSED(cudaErrorInvalidValue, cudaFree(device + 1));
  REFUSED(cudaErrorInvalidValue, cudaFree(&local));
  REFUSED(cudaErrorInvalidValue, cudaFree(pinned));
  REFUSED(cudaErrorInvalidValue, cudaFreeHost(device));
  OK(cudaFree(device));
  REFUSED(cudaErrorInvalidValue, cudaFree(device));
  OK(cudaFreeHost(pinned));
  OK(cudaFree(nullptr));

  OK(cudaMalloc(&device, 0));
  EXPECT_EQ(device, nullptr);
  std::size_t free_bytes = 0, total_bytes = 0;
  OK(cudaMemGetInfo(&free_bytes, &total_bytes));
  EXPECT_LE(free_bytes, total_bytes);
  REFUSED(cudaErrorMemoryAllocation, cudaMalloc(&device, 2 * total_bytes));
  REFUSED(cudaErrorInvalidValue, cudaMalloc(static_cast<void**>(nullptr), 4));
}

TEST(Runtime, KernelsReachManagedPinnedAndRegisteredMemory) {
  int *managed = nullptr, *pinned = nullptr, *mapped = nullptr;
  std::vector<int> registered(4096, 4);
  OK(cudaMallocManaged(&managed, 4));
  OK(cudaHostAlloc(&pinned, 4, cudaHostAllocMapped));
  OK(cudaHostRegister(registered.data(), 4096, cudaHostRegisterMapped));
  REFUSED(cudaErrorHostMemoryAlreadyRegistered, cudaHostRegister(registered.data(), 4096, 0));
  OK(cudaHostGetDevicePointer(&mapped, registered.data(), 0));
  ASSERT_FALSE(HasFailure());
  *managed = 2;
  *pinned = 3;
  EXPECT_EQ(type_of(managed), cudaMemoryTypeManaged);
  const cudaMemLocation here{cudaMemLocationTypeDevice, 0};
  OK(cudaMemAdvise(managed, 4, cudaMemAdviseSetPreferredLocation, here));
  OK(cudaMemPrefetchAsync(managed, 4, here, 0));
  OK(cudaStreamAttachMemAsync(nullptr, managed, 0, cudaMemAttachGlobal));
  for (int* each : {managed, pinned, mapped}) OK(start_scale(each, 1, 10));
  OK(cudaDeviceSynchronize());
  EXPECT_EQ((std::vector{*managed, *pinned, registered[0]}), (std::vector{20, 30, 40}));
  OK(cudaHostUnregister(registered.data()));
  REFUSED(cudaErrorHostMemoryNotRegistered, cudaHostUnregister(registered.data()));
  OK(cudaFreeHost(pinned));
  OK(cudaFree(managed));
}

TEST(Runtime, CopiesAndFillsWithinBounds) {
  cohort::buffer<int> first(1024), second(1024);
  int *a = first.data(), *b = second.data();
  std::vector<int> host = ascending(2048);
  OK(cudaMemcpy(a, host.data(), 4096, cudaMemcpyDefault));
  OK(cudaMemset(b, 0x1FF, 4096));
  OK(cudaMemcpy(b + 1, a + 1022, 8, cudaMemcpyDeviceToDevice));
  EXPECT_EQ(fetch(b, 4), (std::vector{-1, 1022, 1023, -1}));
  OK(cudaMemcpy(nullptr, nullptr, 0, cudaMemcpyHostToDevice));

  REFUSED(cudaErrorInvalidValue, cudaMemcpy(a, host.data(), 4100, cudaMemcpyHostToDevice));
  REFUSED(cudaErrorInvalidValue, cudaMemcpy(host.data(), a + 1, 4096, cudaMemcpyDeviceToHost));
  REFUSED(cudaErrorInvalidValue, cudaMemset(b, 0, 4097));
  REFUSED(cudaErrorInvalidValue, cudaMemset(host.data(), 0, 4));
  REFUSED(cudaErrorInvalidValue, cudaMemcpy(a, nullptr, 4, cudaMemcpyHostToDevice));
  REFUSED(cudaErrorInvalidValue, cudaMemcpy(host.data(), a, 4, cudaMemcpyHostToDevice));
  REFUSED(cudaErrorInvalidValue, cudaMemcpy(a, host.data(), 4, cudaMemcpyDeviceToHost));
  REFUSED(cudaErrorInvalidValue, cudaMemcpy(a, host.data(), 4, cudaMemcpyDeviceToDevice));
  REFUSED(cudaErrorInvalidMemcpyDirection, cudaMemcpy(a, b, 4, static_cast<cudaMemcpyKind>(7)));
  OK(cudaMemcpy(b, a, 4, cudaMemcpyHostToDevice));
  EXPECT_EQ(fetch(a, 1024), ascending(1024));
}

TEST(Runtime, CopiesAndFillsRows) {
  int* rows = nullptr;
  std::size_t pitch = 0;
  std::vector<int> host = ascending(6);
  OK(cudaMallocPitch(&rows, &pitch, 12, 2));
  EXPECT_EQ(pitch % 256, 0U);
  OK(cudaMemcpy2D(rows, pitch, host.data(), 12, 12, 2, cudaMemcpyHostToDevice));
  OK(cudaMemset2D(rows + 1, pitch, 0xFF, 4, 2));
  OK(cudaMemcpy2D(host.data(), 12, rows, pitch, 12, 2, cudaMemcpyDeviceToHost));
  EXPECT_EQ(host, (std::vector{0, -1, 2, 3, -1, 5}));
  REFUSED(cudaErrorInvalidPitchValue, cudaMemcpy2D(host.data(), 8, rows, pitch, 12, 2, cudaMemcpyDeviceToHost));
  OK(cudaFree(rows));
}

__constant__ int factors[4];
__device__ int products[4];

__global__ void multiply() { products[threadIdx.x] = factors[threadIdx.x] * 2; }

TEST(Runtime, CopiesSymbols) {
  std::vector<int> host = ascending(8);
  OK(cudaMemcpyToSymbol(factors, host.data(), 16));
  OK(cudaMemcpyToSymbol(factors, &host[7], 4, 12));
  OK(cudaLaunchKernel(multiply, 1, 4, nullptr));
  OK(cudaMemcpyFromSymbol(host.data(), products, 8, 8));
  EXPECT_EQ((std::vector{host[0], host[1]}), (std::vector{4, 14}));

  void* address = nullptr;
  std::size_t bytes = 0;
  OK(cudaGetSymbolSize(&bytes, products));
  OK(cudaGetSymbolAddress(&address, products));
  OK(start_scale(static_cast<int*>(address), 4, 10));
  EXPECT_EQ(fetch(static_cast<int*>(address), bytes / 4), (std::vector{0, 20, 40, 140}));

  REFUSED(cudaErrorInvalidValue, cudaMemcpyToSymbol(factors, host.data(), 16, 4));
  REFUSED(cudaErrorInvalidSymbol, cudaMemcpyToSymbol(bytes, host.data(), 4));
  REFUSED(cudaErrorInvalidSymbol, cudaMemcpyToSymbol(&factors, host.data(), 4));
  REFUSED(cudaErrorInvalidMemcpyDirection, cudaMemcpyToSymbol(factors, host.data(), 4, 0, cudaMemcpyDeviceToHost));
}

TEST(Runtime, OrdersStreamsByEventsAndServesCohort) {
  cudaStream_t first = nullptr, second = nullptr;
  cudaEvent_t start = nullptr, end = nullptr, ready = nullptr;
  int least = 0, greatest = 0, priority = 1, total = 0, *values = nullptr;
  unsigned flags = 0;
  float milliseconds = -1;
  OK(cudaDeviceGetStreamPriorityRange(&least, &greatest));
  OK(cudaStreamCreate(&first));
  OK(cudaStreamCreateWithPriority(&second, cudaStreamNonBlocking, greatest - 1));
  OK(cudaStreamGetFlags(second, &flags));
  OK(cudaStreamGetPriority(second, &priority));
  EXPECT_TRUE(flags == cudaStreamNonBlocking && priority == greatest && greatest < least);
  OK(cudaEventCreate(&start));
  OK(cudaEventCreate(&end));
  OK(cudaEventCreateWithFlags(&ready, cudaEventDisableTiming));
  REFUSED(cudaErrorInvalidResourceHandle, cudaEventElapsedTime(&milliseconds, start, end));

  OK(cudaEventRecord(start, first));
  OK(cudaMallocAsync(&values, 404, first));
  OK(cudaMemcpyAsync(values, ascending(100).data(), 400, cudaMemcpyHostToDevice, first));
  OK(start_scale(values, 100, 2, first));
  OK(cudaEventRecord(ready, first));
  OK(cudaStreamWaitEvent(second, ready));
  cohort::launch({.block = 100, .stream = second}, scale, values, 5);
  cohort::device::reduce(cohort::view{values, 100}, cohort::view{values + 100, 1}, cohort::plus, cohort::on{second});
  OK(cudaMemcpyAsync(&total, values + 100, 4, cudaMemcpyDeviceToHost, second));
  OK(cudaLaunchHostFunc(second, [](void* sum) { ++*static_cast<int*>(sum); }, &total));
  OK(cudaStreamAddCallback(
      second, [](cudaStream_t, cudaError_t, void* sum) { *static_cast<int*>(sum) *= 2; }, &total, 0));
  OK(cudaFreeAsync(values, second));
  OK(cudaEventRecord(end, second));
  OK(cudaEventSynchronize(end));
  EXPECT_EQ(total, 2 * 49501);

  OK(cudaEventQuery(ready));
  OK(cudaStreamSynchronize(second));
  OK(cudaStreamQuery(second));
  OK(cudaStreamSynchronize(cudaStreamPerThread));
  OK(cudaEventElapsedTime(&milliseconds, start, end));
  EXPECT_GT(milliseconds, 0);
  REFUSED(cudaErrorInvalidResourceHandle, cudaEventElapsedTime(&milliseconds, start, ready));
  REFUSED(cudaErrorInvalidResourceHandle, cudaEventRecord(nullptr));
  REFUSED(cudaErrorInvalidResourceHandle, cudaStreamDestroy(nullptr));
  REFUSED(cudaErrorInvalidValue, cudaStreamCreateWithFlags(&first, 64));
  for (cudaEvent_t event : {start, end, ready}) OK(cudaEventDestroy(event));
  for (cudaStream_t stream : {first, second}) OK(cudaStreamDestroy(stream));
#if defined(COHORT_SIMULATOR)  // On a GPU these are undefined.
  REFUSED(cudaErrorInvalidResourceHandle, cudaStreamSynchronize(first));
  REFUSED(cudaErrorInvalidResourceHandle, cudaEventDestroy(end));
#endif
}

int attribute(cudaDeviceAttr which) {
  int value = 0;
  OK(cudaDeviceGetAttribute(&value, which, 0));
  return value;
}

TEST(Runtime, DescribesTheDevice) {
  int count = 0, current = -1, version = 0;
  cudaDeviceProp device{};
  OK(cudaGetDeviceCount(&count));
  OK(cudaGetDevice(&current));
  OK(cudaRuntimeGetVersion(&version));
  OK(cudaGetDeviceProperties(&device, current));
  EXPECT_EQ(version, CUDART_VERSION);
  EXPECT_EQ(device.name, cohort::device_name());
  EXPECT_EQ((std::vector{device.warpSize, device.maxThreadsPerBlock, device.maxThreadsDim[2], device.maxGridSize[1]}),
            (std::vector{32, 1024, 64, 65535}));
  EXPECT_EQ(attribute(cudaDevAttrMaxSharedMemoryPerBlock), 48 * 1024);
  EXPECT_EQ(attribute(cudaDevAttrMultiProcessorCount), device.multiProcessorCount);
  EXPECT_EQ(attribute(cudaDevAttrComputeCapabilityMajor), device.major);
  REFUSED(cudaErrorInvalidDevice, cudaGetDeviceProperties(&device, count));

  std::size_t heap = 0;
  OK(cudaDeviceSetLimit(cudaLimitMallocHeapSize, 32 << 20));
  OK(cudaDeviceGetLimit(&heap, cudaLimitMallocHeapSize));
  EXPECT_EQ(heap, 32U << 20);
}

template <int First, int Second>
__global__ void count_after_barrier(int* counts) {
  const auto grid = cooperative_groups::this_grid();
  if (threadIdx.x == 0) atomicAdd(&counts[First], 1);
  grid.sync();
  if (grid.thread_rank() == 0) counts[Second] = counts[First];
}

TEST(Runtime, LaunchesAsManyBlocksTogetherAsTheOccupancySays) {
  cohort::buffer counts{std::vector{0, 0}};
  int *pointer = counts.data(), on_each = 0;
  void* arguments[] = {&pointer};
  OK(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&on_each, count_after_barrier<0, 1>, 32, 40000));
  const int blocks = on_each * attribute(cudaDevAttrMultiProcessorCount);
  OK(cudaLaunchCooperativeKernel((void*)count_after_barrier<0, 1>, blocks, 32, arguments, 40000));
  EXPECT_EQ(counts.to_host(), (std::vector{blocks, blocks}));
  REFUSED(cudaErrorCooperativeLaunchTooLarge,
          cudaLaunchCooperativeKernel((count_after_barrier<0, 1>), blocks + 1, 32, arguments, 40000));

  int grid = 0, block = 0;
  OK(cudaOccupancyMaxPotentialBlockSize(&grid, &block, scale, 0, 256));
  EXPECT_EQ(block, 256);
  EXPECT_EQ(grid * 256, attribute(cudaDevAttrMultiProcessorCount) * attribute(cudaDevAttrMaxThreadsPerMultiProcessor));
}

__global__ void nothing() {}

TEST(Runtime, RefusesShapesAndUnaskedSharedMemory) {
  REFUSED(cudaErrorInvalidValue, cudaLaunchKernel(nothing, 0, 1, nullptr));
  REFUSED(cudaErrorInvalidValue, cudaLaunchKernel(&nothing, 1, dim3(64, 32), nullptr));
  REFUSED(cudaErrorInvalidValue, cudaLaunchKernel(nothing, 1, 1, nullptr, 50000));
  OK(cudaFuncSetAttribute(nothing, cudaFuncAttributeMaxDynamicSharedMemorySize, 50000));
  OK(cudaFuncSetCacheConfig(nothing, cudaFuncCachePreferShared));
  OK(cudaLaunchKernel(nothing, 1, 1, nullptr, 50000, cudaStreamDefault));
  REFUSED(cudaErrorInvalidValue, cudaFuncSetAttribute(nothing, cudaFuncAttributeMaxDynamicSharedMemorySize, 1 << 20));
  cudaFuncAttributes attributes{};
  OK(cudaFuncGetAttributes(&attributes, nothing));
  EXPECT_TRUE(attributes.maxDynamicSharedSizeBytes == 50000 && attributes.maxThreadsPerBlock == 1024);
}

__global__ void note_cluster_rank([[maybe_unused]] int* ranks) {
#if !defined(__CUDA_ARCH__) || __CUDA_ARCH__ >= 900
  cudaGridDependencySynchronize();
  ranks[blockIdx.x] = static_cast<int>(cooperative_groups::this_cluster().block_rank());
#endif
}

TEST(Runtime, LaunchesClusters) {
  if (!has_clusters) GTEST_SKIP() << "clusters need sm_90";
  cohort::buffer<int> ranks(4);
  int* pointer = ranks.data();
  void* arguments[] = {&pointer};
  cudaLaunchAttribute cluster{};
  cluster.id = cudaLaunchAttributeClusterDimension;
  cluster.val.clusterDim = {2, 1, 1};
  cudaLaunchConfig_t config{4, 1, 0, nullptr, &cluster, 1};
  OK(cudaLaunchKernelExC(&config, (const void*)note_cluster_rank, arguments));
  EXPECT_EQ(ranks.to_host(), (std::vector{0, 1, 0, 1}));
  config.gridDim = 3;
  REFUSED(cudaErrorInvalidClusterSize, cudaLaunchKernelEx(&config, note_cluster_rank, pointer));
}

TEST(Runtime, AResetFreesMemory) {
  int* pointer = nullptr;
  OK(cudaMalloc(&pointer, 4));
  OK(cudaDeviceReset());
  REFUSED(cudaErrorInvalidValue, cudaFree(pointer));
}

}  // namespace
