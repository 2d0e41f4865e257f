// Misuse of the stand-ins for CUDA's headers, and programs that have stand-ins of their own.
#if defined(ERASED_KERNEL)  // cohort: the simulator needs the kernel's type
#include <cuda_runtime.h>
cudaError_t start(const void* kernel) { return cudaLaunchKernel(kernel, 1, 1, nullptr); }

#elif defined(REDUCE_A_BLOCK)  // cohort: reduce and the scans take a tile or a coalesced group
#include <cooperative_groups/reduce.h>
namespace cg = cooperative_groups;
int total() { return cg::reduce(cg::this_thread_block(), 1, cg::plus<int>{}); }

#elif defined(ODD_TILE)  // cohort: a tile's size is a power of two
#include <cooperative_groups.h>
auto tile = cooperative_groups::tiled_partition<12>(cooperative_groups::this_thread_block());

#else
#define COHORT_SIM_NO_RUNTIME_API
#include <cuda_runtime.h>
#include <device_launch_parameters.h>
#include <vector_functions.h>
#include <vector_types.h>

// nvcc declares this unasked.
static_assert(INT_MAX == 0x7fffffff);

#include <cohort/cohort.hpp>

enum cudaError_t { cudaSuccess };
struct cudaDeviceProp {};
using cudaEvent_t = int;
inline cudaError_t cudaMalloc(void**, std::size_t) { return cudaSuccess; }
inline cudaError_t cudaLaunchKernel() { return cudaSuccess; }
namespace cooperative_groups {
struct thread_block {};
}  // namespace cooperative_groups
#endif
