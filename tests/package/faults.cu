// Makes a launch that is right, and the two mistakes that cohort::sim_checks reports.
#include <cuda_runtime.h>

#include <cstdio>
#include <cstring>

struct arrays {
  bool copies;
  const float* in;
  float4* out;
};

__global__ void copy_four(arrays given) {
  if (given.copies) *given.out = *reinterpret_cast<const float4*>(given.in);
}

int main() {
  alignas(16) float on_stack[4]{};
  float* in = nullptr;
  float4* out = nullptr;
  if (cudaMalloc(&in, 32) != cudaSuccess || cudaMalloc(&out, 16) != cudaSuccess) return 1;

  for (const float* source : {in, in + 1, +on_stack}) {
    // The padding after the flag holds most of a host pointer, which is no mistake.
    arrays given{};
    const float* stale = on_stack;
    std::memcpy(static_cast<void*>(&given), &stale, sizeof stale);
    given.copies = true;
    given.in = source;
    given.out = out;
    void* arguments[] = {&given};
    cudaLaunchKernel(copy_four, 1, 1, arguments);
    std::puts(cudaGetErrorName(cudaDeviceSynchronize()));
  }
}
