// A CUDA program on a machine without a GPU. CTest hides any that there is.
#include <string>

#include <cohort/host/buffer.hpp>
#include <cohort/host/launch.hpp>

#include "host/support.hpp"

namespace {

__global__ void nothing() {}

TEST(no_gpu, each_call_throws_the_cause) {
  int devices = 0;
  const std::string cause = cudaGetErrorString(cudaGetDeviceCount(&devices));
  ASSERT_EQ(devices, 0);
  EXPECT_ERROR("cohort: buffer: cannot allocate 12 bytes: " + cause, co::buffer<int>(3));
  EXPECT_ERROR("cohort: launch: " + cause, co::launch({}, nothing));
  EXPECT_ERROR("cohort: resident_blocks: " + cause, co::resident_blocks(nothing, 32));
  EXPECT_ERROR("cohort: synchronize: " + cause, co::synchronize());
  EXPECT_ERROR("cohort: device_name: " + cause, co::device_name());
}

}  // namespace
