// The runtime API's launches. A kernel's failure is printed, and is the result of the next call that waits.
#pragma once

#include <cohort/sim/cuda/vector_types.hpp>
#include <cohort/sim/kernel.hpp>
#include <cohort/sim/runtime/streams.hpp>
#include <cstddef>
#include <string>
#include <type_traits>
#include <utility>

enum cudaLaunchAttributeID : unsigned {
  cudaLaunchAttributeIgnore = 0,
  cudaLaunchAttributeCooperative = 2,
  cudaLaunchAttributeClusterDimension = 4,
  cudaLaunchAttributeProgrammaticStreamSerialization = 6,
  cudaLaunchAttributePriority = 8
};

union cudaLaunchAttributeValue {
  uint3 clusterDim;
  int cooperative, programmaticStreamSerializationAllowed, priority;
};

struct cudaLaunchAttribute {
  cudaLaunchAttributeID id;
  cudaLaunchAttributeValue val;
};

struct cudaLaunchConfig_t {
  dim3 gridDim, blockDim;
  std::size_t dynamicSmemBytes;
  cudaStream_t stream;
  cudaLaunchAttribute* attrs;
  unsigned numAttrs;
};

namespace cohort::detail::sim {

/// Fills in `shape`, or gives the code with which CUDA refuses the launch.
cudaError_t admit_launch(const cudaLaunchConfig_t* config, const void* kernel, bool has_arguments, launch_shape& shape);

/// Keeps a report that is not empty for the next call that waits.
void keep_fault(const std::string& report);

template <class... Parameters, std::size_t... Positions>
cudaError_t launch_with(const cudaLaunchConfig_t* config, void (*kernel)(Parameters...), void** arguments,
                        std::index_sequence<Positions...> /*positions*/) {
  launch_shape shape{};
  const cudaError_t code = admit_launch(config, reinterpret_cast<const void*>(kernel),
                                        arguments != nullptr || sizeof...(Parameters) == 0, shape);
  if (code != cudaSuccess) return code;
  // The kernel may write to the memory that its arguments came from.
  const auto run_on_copies = [&](Parameters... copies) {
    return sim::run_kernel<Parameters...>(shape, kernel, copies...);
  };
  keep_fault(run_on_copies(*static_cast<Parameters*>(arguments[Positions])...));
  return cudaSuccess;
}

template <class... Parameters>
cudaError_t launch_with(const cudaLaunchConfig_t* config, void (*kernel)(Parameters...), void** arguments) {
  return sim::launch_with(config, kernel, arguments, std::index_sequence_for<Parameters...>{});
}

template <class Erased>
cudaError_t launch_with(const cudaLaunchConfig_t* /*config*/, Erased /*kernel*/, void** /*arguments*/) {
  static_assert(
      !std::is_same_v<Erased, Erased>,
      "cohort: the simulator needs the kernel's type; pass the kernel itself, or write (void*)kernel in the call");
  return cudaErrorInvalidDeviceFunction;
}

}  // namespace cohort::detail::sim

inline namespace cohort_runtime {

template <class Kernel>
cudaError_t cudaLaunchKernelExC(const cudaLaunchConfig_t* config, Kernel kernel, void** arguments) {
  return cohort::detail::sim::launch_with(config, kernel, arguments);
}

template <class... Parameters, class... Arguments>
cudaError_t cudaLaunchKernelEx(const cudaLaunchConfig_t* config, void (*kernel)(Parameters...),
                               Arguments&&... arguments) {
  static_assert(sizeof...(Parameters) == sizeof...(Arguments), "cohort: the kernel takes another number of arguments");
  if constexpr (sizeof...(Parameters) == sizeof...(Arguments)) {
    return [&](Parameters... converted) {
      void* pointers[] = {static_cast<void*>(__builtin_addressof(converted))..., nullptr};
      return cudaLaunchKernelExC(config, kernel, pointers);
    }(std::forward<Arguments>(arguments)...);
  }
  return cudaErrorInvalidValue;
}

template <class Kernel>
cudaError_t cudaLaunchKernel(Kernel kernel, dim3 grid, dim3 block, void** arguments, std::size_t shared_bytes = 0,
                             cudaStream_t stream = nullptr) {
  const cudaLaunchConfig_t config{grid, block, shared_bytes, stream, nullptr, 0};
  return cudaLaunchKernelExC(&config, kernel, arguments);
}

template <class Kernel>
cudaError_t cudaLaunchCooperativeKernel(Kernel kernel, dim3 grid, dim3 block, void** arguments,
                                        std::size_t shared_bytes = 0, cudaStream_t stream = nullptr) {
  cudaLaunchAttribute together{cudaLaunchAttributeCooperative, {.cooperative = 1}};
  const cudaLaunchConfig_t config{grid, block, shared_bytes, stream, &together, 1};
  return cudaLaunchKernelExC(&config, kernel, arguments);
}

// For kernels. The one before has always finished.
inline void cudaGridDependencySynchronize() {}
inline void cudaTriggerProgrammaticLaunchCompletion() {}

}  // namespace cohort_runtime

// Programs commonly pass `(void*)kernel`, but only the kernel's type tells how to call it. So a first argument that
// starts with parentheses, and goes on after them, loses them.
#define COHORT_SIM_NOTHING(...)
#define COHORT_SIM_SECOND(first, second, ...) second
#define COHORT_SIM_CHOOSE(...) COHORT_SIM_SECOND(__VA_ARGS__)
#define COHORT_SIM_IF_PARENTHESES(...) , COHORT_SIM_WITHOUT_CAST,
#define COHORT_SIM_AS_WRITTEN(whole) whole
#define COHORT_SIM_REST_OR(whole, ...) COHORT_SIM_CHOOSE(__VA_OPT__(, ) __VA_ARGS__, whole, )
#define COHORT_SIM_WITHOUT_CAST(whole) COHORT_SIM_REST_OR(whole, COHORT_SIM_NOTHING whole)
#define COHORT_SIM_TYPED(kernel) COHORT_SIM_CHOOSE(COHORT_SIM_IF_PARENTHESES kernel, COHORT_SIM_AS_WRITTEN, )(kernel)

#define cudaLaunchKernel(kernel, ...) cudaLaunchKernel(COHORT_SIM_TYPED(kernel), __VA_ARGS__)
#define cudaLaunchCooperativeKernel(kernel, ...) cudaLaunchCooperativeKernel(COHORT_SIM_TYPED(kernel), __VA_ARGS__)
#define cudaLaunchKernelExC(config, kernel, ...) cudaLaunchKernelExC(config, COHORT_SIM_TYPED(kernel), __VA_ARGS__)
