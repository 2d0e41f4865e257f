// A PyTorch operator: the running log-sum-exp along the last axis, as a scan. It uses PyTorch's stable C++ interface,
// and so needs neither <torch/extension.h> nor Python's headers.
#include <cuda_fp16.h>
#include <torch/csrc/stable/accelerator.h>
#include <torch/csrc/stable/library.h>
#include <torch/csrc/stable/ops.h>
#include <torch/csrc/stable/tensor.h>

#include <cmath>
#include <cstdint>

#include <cohort/cohort.hpp>

namespace co = cohort;

namespace {

using torch::headeronly::ScalarType;
using torch::stable::Tensor;

constexpr int threads = 128;
constexpr int items = 4;

// log(exp(a) + exp(b)). Equal infinities have no difference to take.
__device__ float log_add(float a, float b) {
  return a == b ? a + logf(2) : co::maximum(a, b) + log1pf(expf(-fabsf(a - b)));
}

// One block runs through each row, a tile at a time.
template <class T>
__global__ void __launch_bounds__(threads) scan_rows(const T* in, T* out, std::int64_t width) {
  const auto block = co::this_block<threads>();
  const auto add = [](float a, float b) { return log_add(a, b); };
  auto carry = [so_far = -INFINITY](float tile_total) mutable {
    const float before = so_far;
    so_far = log_add(so_far, tile_total);
    return before;
  };
  const std::int64_t end = (blockIdx.x + 1) * width;
  for (std::int64_t start = end - width; start < end; start += threads * items) {
    const co::valid left{end - start};
    const auto x = co::load<items>(block, in + start, left);
    const auto scanned = co::inclusive_scan(block, x, add, left, co::prefix{carry}, co::accumulate<float>);
    co::store(block, out + start, scanned, left);
  }
}

template <class T>
void launch_scan(const Tensor& in, const Tensor& out) {
  const torch::stable::accelerator::DeviceGuard guard{in.get_device_index()};
  void* stream = nullptr;
  TORCH_ERROR_CODE_CHECK(aoti_torch_get_current_cuda_stream(in.get_device_index(), &stream));
  const std::int64_t width = in.size(in.dim() - 1);
  co::launch({.grid = in.numel() / width, .block = threads, .stream = static_cast<cudaStream_t>(stream)}, scan_rows<T>,
             static_cast<const T*>(in.const_data_ptr()), static_cast<T*>(out.mutable_data_ptr()), width);
}

Tensor logcumsumexp(const Tensor& values) {
  const ScalarType type = values.scalar_type();
  STD_TORCH_CHECK(type == ScalarType::Float || type == ScalarType::Half, "values must be float32 or float16");
  STD_TORCH_CHECK(values.dim() > 0, "values must have an axis");
  const Tensor in = torch::stable::contiguous(values);
  const Tensor out = torch::stable::empty_like(in);
  if (in.numel() == 0) return out;
  (type == ScalarType::Float ? launch_scan<float> : launch_scan<__half>)(in, out);
  return out;
}

}  // namespace

STABLE_TORCH_LIBRARY(cohort_example, library) { library.def("logcumsumexp(Tensor values) -> Tensor"); }

STABLE_TORCH_LIBRARY_IMPL(cohort_example, CUDA, library) { library.impl("logcumsumexp", TORCH_BOX(&logcumsumexp)); }
