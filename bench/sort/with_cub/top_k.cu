// CUB's top-k, which leaves its results in no order, and breaks ties as they fall.
#include <cub/version.cuh>

#include "sort/problems.hpp"
#include "support/cuda_check.hpp"

#if CUB_VERSION >= 300500
#include <cub/device/device_topk.cuh>
#include <cuda/iterator>

std::vector<bench::sorts::call> bench::sorts::with_cub(const greatest_keys& p) {
  return {[=](void* workspace, std::size_t& bytes) {
    namespace execution = cuda::execution;
    const auto any_order =
        execution::require(execution::determinism::not_guaranteed, execution::output_ordering::unsorted);
    check(cub::DeviceTopK::MaxPairs(workspace, bytes, p.keys.in.data(), p.keys.out.data(), cuda::counting_iterator{0},
                                    p.indices.data(), p.keys.size(), static_cast<int>(p.indices.size()), any_order));
  }};
}
#else
std::vector<bench::sorts::call> bench::sorts::with_cub(const greatest_keys& /*p*/) { return {}; }
#endif
