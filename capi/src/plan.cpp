#include "plan.hpp"

#include "algorithm.hpp"
#include "cache.hpp"
#include "failure.hpp"
#include "policies.hpp"
#include "terms.hpp"

namespace cohort::detail::capi {

plan::plan(const cohort_signature& given, const std::function<void(description&)>& describe) {
  const algorithm& chosen = find_algorithm(given.algorithm);
  description wanted{given, *chosen.policy};
  checked_size(static_cast<int>(given.back_end), wanted.name, "back_end", 0, COHORT_ON_SIMULATOR);
  describe ? describe(wanted) : chosen.describe(wanted);
  wanted.refuse_the_rest();
  name = wanted.name;
  operands = wanted.operands;
  run = wanted.run;
  is_sharded = can_validate = wanted.is_sharded;
  always_waits = wanted.always_waits;
  if (is_sharded) terms = terms_of(given, operands);
  declare_kernels(wanted, selector_source(*wanted.policy, name, given.tuning, given.policy));

  where = &choose_back_end(given.back_end, given.device);
  arch = where->arch();
  const entered current{*where};
  const fact_list* facts = nullptr;
  for (const declared_kernel& each : wanted.kernels().kernels) {
    const kernel* compiled = find(each.key).compiled;
    if (each.call_bytes > 0) facts = &compiled->facts;
  }
  policy = list_fields(*wanted.policy, facts);
}

void plan::declare_kernels(const description& wanted, const std::string& selector) {
  std::size_t count = 0;
  for (const kernel_group& group : wanted.groups()) count += group.kernels.size();
  kernels_ = std::vector<plan_kernel>(count);
  for (auto next = kernels_.begin(); const kernel_group& group : wanted.groups()) {
    for (std::size_t place = 0; place < group.kernels.size(); ++place, ++next) {
      next->key = group.kernels[place].key;
      next->group = programs_.size();
      next->place = place;
    }
    programs_.push_back(wanted.write(group, selector));
    can_validate |= group.is_check;
  }
}

void plan::compile(std::size_t group) const {
  const std::vector<kernel>& compiled = kernels_of(*where, programs_[group]);
  for (const plan_kernel& each : kernels_) {
    if (each.group == group) each.compiled = &compiled[each.place];
  }
}

void plan::refuse_undeclared() const {
  throw failure{COHORT_FAILED, name + " needs a kernel that it has not declared, which is a fault of libcohort"};
}

}  // namespace cohort::detail::capi
