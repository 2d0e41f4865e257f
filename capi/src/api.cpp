// The functions of cohort.h, but for those in queue.cpp and released.cpp.
#include "api.hpp"

#include <exception>
#include <new>

#include <cohort/host/error.hpp>

#include "algorithm.hpp"
#include "call.hpp"

namespace capi = cohort::detail::capi;
using capi::given;
using capi::guarded;

namespace {

thread_local std::string last_message;

cohort_status report(cohort_status status, const char* prefix, const std::exception& cause) {
  last_message.assign(prefix).append(cause.what());
  return status;
}

}  // namespace

cohort_status capi::report_exception() noexcept try { throw; } catch (const failure& cause) {
  return report(cause.status, "", cause);
} catch (const error& cause) {
  return report(COHORT_BAD_ARGUMENT, "", cause);
} catch (const std::bad_alloc& cause) {
  return report(COHORT_OUT_OF_MEMORY, "cohort: the host is out of memory: ", cause);
} catch (const std::exception& cause) {
  return report(COHORT_FAILED, "cohort: ", cause);
}

cohort_status cohort_compile(const cohort_signature* signature, cohort_plan** plan) {
  return guarded([&] {
    given(plan, "plan") = nullptr;
    *plan = new cohort_plan{given(signature, "signature")};
  });
}

cohort_status cohort_fill_cache(const cohort_signature* signature, int arch) {
  return guarded([&] { capi::fill_cache(given(signature, "signature"), arch); });
}

cohort_status cohort_workspace_size(const cohort_plan* plan, const cohort_call* call, size_t* bytes) {
  return guarded(
      [&] { given(bytes, "bytes") = capi::required_workspace(capi::given_plan(plan, false), given(call, "call")); });
}

cohort_status cohort_launch(const cohort_plan* plan, const cohort_call* call) {
  return guarded([&] { capi::launch(capi::given_plan(plan, false), given(call, "call")); });
}

const char* cohort_algorithm_name(size_t index) { return capi::algorithm_name(index); }

cohort_status cohort_algorithm_policy(const char* algorithm, const cohort_field** fields) {
  return guarded([&] { given(fields, "fields") = capi::find_algorithm(algorithm).declared_fields.data(); });
}

const cohort_field* cohort_policy_fields() { return capi::all_policy_fields().data(); }

cohort_status cohort_plan_policy(const cohort_plan* plan, const cohort_field** fields) {
  return guarded([&] { given(fields, "fields") = given(plan, "plan").policy.data(); });
}

void cohort_destroy(cohort_plan* plan) { delete plan; }

cohort_status cohort_get_arch(int device, int* arch) {
  return guarded([&] { given(arch, "arch") = capi::gpu(device).arch(); });
}

const char* cohort_message() { return last_message.c_str(); }

const char* cohort_version() { return COHORT_VERSION; }
