// An entry is an empty type that names a kernel: its `kernel()` is the address. Host code launches entries, so that the
// C library can run that same code and compile the kernels only then.
#pragma once

#include <cohort/core/traits.hpp>
#include <cohort/group/block.hpp>
#include <cohort/kernel/launch/policy.hpp>
#include <cohort/target/thread.hpp>

namespace cohort::detail {

// Where the dynamic shared memory after `bytes` goes on, aligned for any type.
COHORT_ANYWHERE constexpr size_t shared_step(size_t bytes) { return round_up(bytes, size_t{128}); }

// All that host code needs to know about a kernel's types and policy.
template <class Policy>
struct kernel_facts {
  Policy policy;
  size_t shared_bytes = 0;
  size_t accumulator_bytes = 0;
  size_t input_bytes = 0;
  size_t output_bytes = 0;
  size_t offset_bytes = 0;
};

// A digest of the architecture and the policy by which the host planned a launch.
enum class launch_stamp : unsigned {};

template <class Policy>
constexpr launch_stamp stamp_for(int arch, Policy policy) {
  auto digest = static_cast<unsigned>(arch);
  for_each_field(fields{}, policy, [&](const char* /*name*/, auto value) {
    digest = digest * 0x9e3779b1U + static_cast<unsigned>(value);
  });
  return launch_stamp{digest};
}

template <class Selector, class Call>
inline constexpr launch_stamp stamp_of = stamp_for(COHORT_ARCH, policy_of<Selector, Call>);

// The first step of a kernel that has a policy. It stops, in every build, unless the launch was planned for this code.
template <class Selector, class Call>
COHORT_DEVICE block<threads_of<Selector, Call>> checked_block(launch_stamp stamp) {
  target::assume_flat_block();
  target::require(stamp == stamp_of<Selector, Call> && target::block_width() == threads_of<Selector, Call>,
                  "a kernel was launched for another policy or architecture than it was compiled with");
  return {};
}

// The base of an entry whose kernel has a policy. Its arguments are a launch_stamp and a Call. The stamp is read first,
// so it lies first: its line of the constant cache then holds the arrays too.
template <class Selector, class Call>
struct tuned_entry {
  using call = Call;

  static constexpr kernel_facts<policy_type<Call>> facts(int arch) {
    kernel_facts<policy_type<Call>> found{usable_selector<Selector, Call>{}(Call::describe(arch))};
    found.shared_bytes = Call::shared_bytes(found.policy);
    found.input_bytes = static_cast<size_t>(Call::describe(arch).input_bytes);
    found.output_bytes = static_cast<size_t>(Call::describe(arch).output_bytes);
    found.offset_bytes = static_cast<size_t>(Call::describe(arch).offset_bytes);
    if constexpr (requires { typename Call::planned_accumulator; }) {
      found.accumulator_bytes = sizeof(typename Call::planned_accumulator);
    }
    return found;
  }
};

}  // namespace cohort::detail
