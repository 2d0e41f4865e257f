// Runs a kernel with its arguments.
#pragma once

#include <cohort/sim/host.hpp>

#if defined(COHORT_SIM_CHECKS)
#include <cohort/sim/arguments.hpp>
#endif

namespace cohort::detail::sim {

/// The result is empty, or the report.
template <class... Parameters>
std::string run_kernel(const launch_shape& shape, void (*kernel)(Parameters...), Parameters&... arguments) {
  auto call = [&] { kernel(arguments...); };
  const auto body = [](void* context) { (*static_cast<decltype(call)*>(context))(); };
#if defined(COHORT_SIM_CHECKS)
#if defined(__clang__)
  catch_vector_faults();
#endif
  return sim::run(shape, reinterpret_cast<const void*>(kernel), body, &call, pointer_search{}.first_in(arguments...));
#else
  return sim::run(shape, reinterpret_cast<const void*>(kernel), body, &call);
#endif
}

}  // namespace cohort::detail::sim
