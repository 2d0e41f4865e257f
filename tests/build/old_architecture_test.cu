// Kernels compiled for nvcc's default architecture, in a release build, on a GPU that has clusters.
#include <cuda_runtime.h>
#include <gtest/gtest.h>

#include "device/support.hpp"
#include "support/reports.hpp"

namespace {

__global__ void count_cluster(int* out) { *out = co::sum(co::this_cluster(), 1); }

TEST(OldArchitecture, TakesOneBlockForTheCluster) {
  EXPECT_EQ(support::results(1, {.block = 64}, count_cluster)[0], 64);
}

TEST(OldArchitecture, RefusesALaunchInClusters) {
  EXPECT_EQ(support::refusal([] { support::results(1, {.grid = 4, .block = 64, .cluster = 4}, count_cluster); }),
            "cohort: launch: clusters need -arch=sm_90 or later, but the kernel was compiled for sm_75");
}

TEST(OldArchitecture, StopsInClustersThatCudaLaunched) {
  int major = 0;
  ASSERT_EQ(cudaDeviceGetAttribute(&major, cudaDevAttrComputeCapabilityMajor, 0), cudaSuccess);
  if (major < 9) GTEST_SKIP() << "this GPU has no clusters";
  support::expect_stop("-arch", [] {
    co::buffer<int> out(1);
    cudaLaunchAttribute clusters{};
    clusters.id = cudaLaunchAttributeClusterDimension;
    clusters.val.clusterDim = {4, 1, 1};
    const cudaLaunchConfig_t config{4, 64, 0, nullptr, &clusters, 1};
    cudaLaunchKernelEx(&config, count_cluster, out.data());
    out.to_host();
  });
}

}  // namespace
