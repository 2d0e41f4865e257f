// An entry is an empty type that names a kernel: its `kernel()` is the address. Host code launches entries, so that the
// C library can run that same code and compile the kernels only then.
#pragma once

#include <cohort/core/traits.hpp>
#include <cohort/kernel/policy.hpp>

namespace cohort::detail {

// All that host code needs to know about a kernel's types and policy.
template <class Policy>
struct kernel_facts {
  Policy policy;
  size_t shared_bytes = 0;
  size_t accumulator_bytes = 0;
  size_t ends_bytes = 0;  // of a chunk_ends
};

// The base of an entry whose kernel has a policy, and a Call as its one argument.
template <class Selector, class Call>
struct tuned_entry {
  using call = Call;

  static constexpr kernel_facts<policy_type<Call>> facts(int arch) {
    kernel_facts<policy_type<Call>> found{usable_selector<Selector, Call>{}(Call::describe(arch))};
    found.shared_bytes = Call::shared_bytes(found.policy);
    if constexpr (requires { typename Call::planned_accumulator; }) {
      found.accumulator_bytes = sizeof(typename Call::planned_accumulator);
    }
    if constexpr (requires { typename Call::planned_ends; }) found.ends_bytes = sizeof(typename Call::planned_ends);
    return found;
  }
};

}  // namespace cohort::detail
