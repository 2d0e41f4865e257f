// The runtime API: errors of calls, and failures of kernels.
#include <cohort/sim/runtime/launch.hpp>
#include <cstdio>
#include <string>
#include <utility>

#include "runtime.hpp"

namespace cohort::detail::sim {
namespace {

constinit thread_local cudaError_t last_error = cudaSuccess;

struct fault {
  std::string report;
};

struct description {
  const char *name, *text;
};

description describe(cudaError_t error) {
#define COHORT_SIM_CASE(name, code, text) \
  case name: return {#name, text};
  switch (error) { COHORT_SIM_ERRORS(COHORT_SIM_CASE) }
#undef COHORT_SIM_CASE
  return {"unrecognized error code", "unrecognized error code"};
}

}  // namespace

cudaError_t refuse(cudaError_t code) { return last_error = code; }

// An error code has no room for the report, so it is printed.
void keep_fault(const std::string& report) {
  if (report.empty()) return;
  std::fprintf(stderr, "cohort: %s\n", report.c_str());
  const guarded<fault> first;
  if (first->report.empty()) first->report = report;
}

std::string take_fault() {
  return std::exchange(guarded<fault> {} -> report, {});
}

cudaError_t wait_for_kernels() {
  const std::string report = take_fault();
  if (report.empty()) return cudaSuccess;
  if (report.find(": misaligned address") != std::string::npos) return refuse(cudaErrorMisalignedAddress);
  return refuse(report.find(": illegal address") != std::string::npos ? cudaErrorIllegalAddress
                                                                      : cudaErrorLaunchFailure);
}

}  // namespace cohort::detail::sim

inline namespace cohort_runtime {

using namespace cohort::detail::sim;

cudaError_t cudaGetLastError() { return std::exchange(last_error, cudaSuccess); }
cudaError_t cudaPeekAtLastError() { return last_error; }
const char* cudaGetErrorName(cudaError_t error) { return describe(error).name; }
const char* cudaGetErrorString(cudaError_t error) { return describe(error).text; }

}  // namespace cohort_runtime
