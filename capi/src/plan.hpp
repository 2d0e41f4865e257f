// An algorithm with its compiled kernels.
#pragma once

#include <cohort/cohort.h>

#include <atomic>
#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "back_end.hpp"
#include "description.hpp"
#include "program.hpp"

namespace cohort::detail::capi {

// Threads that find a member unset all work out the same value for it, so a call takes no lock.
struct plan_kernel {
  const void* key = nullptr;
  std::size_t group = 0;
  std::size_t place = 0;
  mutable std::atomic<const kernel*> compiled = nullptr;
  mutable std::atomic<int> blocks_to_fill = 0;  // with the shared bytes among its facts
};

// Takes the place of an algorithm's own function.
using describer = std::function<void(description&)>;

class plan {
 public:
  explicit plan(const cohort_signature& given, const describer& describe = {});

  std::string name;
  operand_lists operands;
  host_code run;
  std::vector<cohort_field> policy;
  bool can_validate = false;
  bool is_sharded = false;
  bool always_waits = false;
  std::string terms;
  back_end* where = nullptr;
  int arch = 0;

  // The kernel that was declared with this key_of, compiled.
  [[nodiscard]] const plan_kernel& find(const void* key) const {
    for (const plan_kernel& each : kernels_) {
      if (each.key != key) continue;
      if (each.compiled == nullptr) compile(each.group);
      return each;
    }
    refuse_undeclared();
  }

 private:
  void declare_kernels(const description& wanted);
  void compile(std::size_t group) const;
  [[noreturn]] void refuse_undeclared() const;

  std::vector<program> programs_;  // one for each group
  std::vector<plan_kernel> kernels_;
};

// A plan for one step of another. It is null if that other will never run, since only its programs are wanted.
std::shared_ptr<const plan> inner_plan(description& outer, const cohort_signature& given, const describer& describe);

// Puts every kernel of a signature's plan on disk: for GPUs of `arch`, or with 0 for the signature's back end.
void fill_cache(const cohort_signature& given, int arch);

}  // namespace cohort::detail::capi
