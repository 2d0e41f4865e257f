#include "plan.hpp"

#include <cstdlib>
#include <string_view>

#include <cohort/tuning/histogram.hpp>
#include <cohort/tuning/reduce.hpp>
#include <cohort/tuning/scan.hpp>
#include <cohort/tuning/segmented_reduce.hpp>

#include "algorithms.hpp"
#include "cache.hpp"
#include "policies.hpp"

namespace cohort::detail::capi {
namespace {

back_end& choose_back_end(const cohort_description& given) {
  if (given.back_end != COHORT_AUTOMATIC) return given.back_end == COHORT_ON_GPU ? gpu(given.device) : simulator();
  const char* simulate = std::getenv("COHORT_SIMULATE");
  return (simulate != nullptr && std::string_view{simulate} == "1") || !has_gpu() ? simulator() : gpu(given.device);
}

const policy_info& policy_for(const description& plan) {
  if (plan.algorithm == COHORT_HISTOGRAM) return policy_info_of<histogram_policy>();
  if (plan.is_scan()) return policy_info_of<scan_policy>();
  if (plan.segments == COHORT_NO_SEGMENTS && plan.columns == 0) return policy_info_of<reduce_policy>();
  return policy_info_of<segmented_reduce_policy>();
}

}  // namespace

plan::plan(const cohort_description& given)
    : wanted(given),
      selector_(selector_source(policy_for(wanted), wanted.name, given.tuning, settings_of(given.policy))),
      where_(choose_back_end(given)) {
  const entered current{where_};
  const std::vector<const entry_name*> entries = list_entries(*this);
  const std::vector<kernel>& kernels = kernels_of(where_, write_program(wanted, selector_, entries));
  for (std::size_t i = 0; i < entries.size(); ++i) {
    kernels_[entries[i]] = &kernels[i];
    // Any other kernel with a policy only prepares for the last.
    if (entries[i]->call_bytes > 0) {
      policy_ = as_c_policy(policy_for(wanted), read_policy(policy_for(wanted), kernels[i].facts));
    }
  }
}

const kernel& plan::find(const entry_name& entry) const {
  std::unique_lock lock{mutex_};
  if (const auto found = kernels_.find(&entry); found != kernels_.end()) return *found->second;
  lock.unlock();
  const program source =
      entry.is_check ? write_check(wanted, entry) : write_program(wanted, selector_, std::array{&entry});
  const kernel& compiled = kernels_of(where_, source).front();
  lock.lock();
  kernels_[&entry] = &compiled;
  return compiled;
}

}  // namespace cohort::detail::capi
