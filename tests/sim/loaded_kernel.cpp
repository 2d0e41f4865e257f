// The thread-local storage of a library that is loaded at run time lies at no fixed distance between OS threads.
#include <cuda_runtime.h>

namespace sim = cohort::detail::sim;

extern "C" __global__ void read_next_block(unsigned* out) {
  __shared__ unsigned value;
  const auto* next =
      static_cast<const unsigned*>(sim::map_shared(&value, (sim::cluster_rank() + 1) % sim::cluster_blocks()));
  if (threadIdx.x == 0) value = blockIdx.x;
  sim::cluster_arrive();
  sim::cluster_wait();
  if (threadIdx.x == 1) out[blockIdx.x] = *next;
  sim::cluster_arrive();
  sim::cluster_wait();
}
