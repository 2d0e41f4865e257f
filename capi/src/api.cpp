// The functions of cohort.h. No exception leaves them.
#include <cohort/cohort.h>

#include <exception>
#include <new>
#include <string>

#include <cohort/host/error.hpp>

#include "call.hpp"
#include "failure.hpp"
#include "plan.hpp"

namespace capi = cohort::detail::capi;

struct cohort_plan : capi::plan {
  using plan::plan;
};

namespace {

thread_local std::string last_message;

template <class Work>
cohort_status guarded(Work work) noexcept {
  const auto report = [](cohort_status status, const char* prefix, const std::exception& cause) {
    last_message.assign(prefix).append(cause.what());
    return status;
  };
  try {
    work();
    return COHORT_OK;
  } catch (const capi::failure& cause) {
    return report(cause.status, "", cause);
  } catch (const cohort::error& cause) {
    return report(COHORT_BAD_ARGUMENT, "", cause);
  } catch (const std::bad_alloc& cause) {
    return report(COHORT_OUT_OF_MEMORY, "cohort: the host is out of memory: ", cause);
  } catch (const std::exception& cause) {
    return report(COHORT_FAILED, "cohort: ", cause);
  }
}

template <class T>
T& given(T* pointer, const char* name) {
  if (pointer == nullptr) throw capi::failure{COHORT_BAD_ARGUMENT, std::string{name} + " is a null pointer"};
  return *pointer;
}

}  // namespace

cohort_status cohort_build(const cohort_description* description, cohort_plan** plan) {
  return guarded([&] {
    given(plan, "plan") = nullptr;
    *plan = new cohort_plan{given(description, "description")};
  });
}

cohort_status cohort_required_workspace(const cohort_plan* plan, const cohort_arguments* arguments, size_t* bytes) {
  return guarded(
      [&] { given(bytes, "bytes") = capi::required_workspace(given(plan, "plan"), given(arguments, "arguments")); });
}

cohort_status cohort_run(const cohort_plan* plan, const cohort_arguments* arguments) {
  return guarded([&] { capi::run(given(plan, "plan"), given(arguments, "arguments")); });
}

void cohort_destroy(cohort_plan* plan) { delete plan; }

cohort_status cohort_get_policy(const cohort_plan* plan, cohort_policy* policy) {
  return guarded([&] { given(policy, "policy") = given(plan, "plan").policy(); });
}

cohort_status cohort_get_arch(int device, int* arch) {
  return guarded([&] { given(arch, "arch") = capi::gpu(device).arch(); });
}

const char* cohort_message() { return last_message.c_str(); }

const char* cohort_version() { return COHORT_VERSION; }
