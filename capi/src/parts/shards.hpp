// What the sharded algorithms share. Each is a plain algorithm's description, with its host code as the rank's own
// work.
#pragma once

#include <string_view>

#include <cohort/sharded/peers.hpp>

#include "algorithm.hpp"

namespace cohort::detail::capi {

// Describes the plain algorithm whose name follows "sharded_", or the one named. Gives its host code.
host_code describe_shard(description& plan, std::string_view plain = {});

// The operand that the plain algorithm has taken by that name. It is not given if there is none.
operand input_named(const description& plan, std::string_view name);
operand output_named(const description& plan, std::string_view name);

plain_output plain_output_of(const operand& out, const cohort_call& call);

// The kernels of peers::find_starts.
void declare_starts(kernel_group& group);

// The ranks of the call, which are told that this one has so many rows. A reproducible sum of too many is refused.
peers& ranks_with_rows(const plan_launcher& launcher, const operand& values, const cohort_call& call, index columns = 1,
                       bool is_reproducible = false);

}  // namespace cohort::detail::capi
