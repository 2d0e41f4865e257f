// A GPU with no memory pools, as virtual ones are. The linker routes two calls of the CUDA runtime through here.
#include <cuda_runtime.h>
#include <gtest/gtest.h>

#include <vector>

#include "device/support.hpp"

extern "C" cudaError_t __real_cudaDeviceGetAttribute(int* value, cudaDeviceAttr attribute, int device);

extern "C" cudaError_t __wrap_cudaDeviceGetAttribute(int* value, cudaDeviceAttr attribute, int device) {
  const cudaError_t code = __real_cudaDeviceGetAttribute(value, attribute, device);
  if (attribute == cudaDevAttrMemoryPoolsSupported) *value = 0;
  return code;
}

extern "C" cudaError_t __wrap_cudaMemPoolCreate(cudaMemPool_t* /*pool*/, const cudaMemPoolProps* /*properties*/) {
  return cudaErrorNotSupported;
}

namespace {

constexpr int size = 1 << 20;

TEST(NoPools, CallsTakePlainAllocations) {
  const co::buffer ones{std::vector(size, 1)};
  const co::buffer offsets{std::vector{0, 5, size}};
  co::buffer<int> sums(2);
  co::device::segmented_reduce(ones, offsets, sums, co::plus, co::checked);
  EXPECT_EQ(sums.to_host(), (std::vector{5, size - 5}));
}

TEST(NoPools, ACapturedCallNeedsAWorkspace) {
  const co::buffer ones{std::vector(size, 1)};
  co::buffer<int> sum(1);
  co::buffer<char> memory(65536);
  cudaStream_t stream = nullptr;
  cudaGraph_t graph = nullptr;
  cudaGraphExec_t replay = nullptr;
  ASSERT_EQ(cudaStreamCreate(&stream), cudaSuccess);
  ASSERT_EQ(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal), cudaSuccess);
  EXPECT_PRED_FORMAT2(testing::IsSubstring, "no memory pools, so a call that is captured needs co::workspace",
                      support::refusal([&] { co::device::reduce(ones, sum, co::plus, co::on{stream}); }));
  co::device::reduce(ones, sum, co::plus, co::on{stream}, co::workspace{memory.data(), memory.size()});
  ASSERT_EQ(cudaStreamEndCapture(stream, &graph), cudaSuccess);
  ASSERT_EQ(cudaGraphInstantiate(&replay, graph), cudaSuccess);
  ASSERT_EQ(cudaGraphLaunch(replay, stream), cudaSuccess);
  EXPECT_EQ(sum.to_host()[0], size);
  cudaGraphExecDestroy(replay);
  cudaGraphDestroy(graph);
  cudaStreamDestroy(stream);
}

}  // namespace
