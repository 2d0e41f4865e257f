#include "plan.hpp"

#include "algorithm.hpp"
#include "cache.hpp"
#include "failure.hpp"
#include "nvrtc.hpp"
#include "policies.hpp"
#include "terms.hpp"

namespace cohort::detail::capi {

namespace {

// A signature that its algorithm has read and accepted.
class accepted : public description {
 public:
  accepted(const cohort_signature& given, const describer& describe, std::vector<program>* listed = nullptr)
      : description(given, *find_algorithm(given.algorithm).policy) {
    inner_programs = listed;
    checked_size(static_cast<int>(given.back_end), name, "back_end", 0, COHORT_ON_SIMULATOR);
    describe ? describe(*this) : find_algorithm(given.algorithm).describe(*this);
    refuse_the_rest();
  }

  // Adds one for each group of kernels.
  void write_programs(std::vector<program>& to) const {
    const std::string selector = selector_source(*policy, name, signature().tuning, signature().policy);
    for (const kernel_group& group : groups()) to.push_back(write(group, selector));
  }
};

void keep_all_on_disk(compiler& tool, const std::vector<program>& programs) {
  for (const program& each : programs) {
    if (each.entries > 0) keep_on_disk(tool, each);
  }
}

}  // namespace

void fill_cache(const cohort_signature& given, int arch) {
  std::vector<program> programs;
  const accepted wanted{given, {}, &programs};
  wanted.write_programs(programs);
  if (arch == 0) return keep_all_on_disk(choose_back_end(given.back_end, given.device), programs);
  constexpr int most_arch = 299;  // It keeps out __CUDA_ARCH__'s 900 for sm_90, which would pass for a future GPU.
  cross_compiler tool{static_cast<int>(checked_size(arch, wanted.name, "arch", oldest_arch, most_arch))};
  keep_all_on_disk(tool, programs);
}

std::shared_ptr<const plan> inner_plan(description& outer, const cohort_signature& given, const describer& describe) {
  if (outer.inner_programs == nullptr) return std::make_shared<const plan>(given, describe);
  accepted{given, describe, outer.inner_programs}.write_programs(*outer.inner_programs);
  return nullptr;
}

plan::plan(const cohort_signature& given, const describer& describe) {
  const accepted wanted{given, describe};
  name = wanted.name;
  operands = wanted.operands;
  run = wanted.run;
  is_sharded = can_validate = wanted.is_sharded;
  always_waits = wanted.always_waits;
  if (is_sharded) terms = terms_of(given, operands);
  wanted.write_programs(programs_);
  declare_kernels(wanted);

  where = &choose_back_end(given.back_end, given.device);
  arch = where->arch();
  const entered current{*where};
  const fact_list* facts = nullptr;
  for (const declared_kernel& each : wanted.groups().front().kernels) {
    const kernel* compiled = find(each.key).compiled;
    if (each.call_bytes > 0) facts = &compiled->facts;
  }
  policy = list_fields(*wanted.policy, facts);
}

void plan::declare_kernels(const description& wanted) {
  std::size_t count = 0;
  for (const kernel_group& group : wanted.groups()) count += group.kernels.size();
  kernels_ = std::vector<plan_kernel>(count);
  auto next = kernels_.begin();
  for (std::size_t group_index = 0; const kernel_group& group : wanted.groups()) {
    for (std::size_t place = 0; place < group.kernels.size(); ++place, ++next) {
      next->key = group.kernels[place].key;
      next->group = group_index;
      next->place = place;
    }
    can_validate |= group.is_check;
    ++group_index;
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
