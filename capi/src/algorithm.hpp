// The table of algorithms, and all that a file in algorithms/ needs to put itself there.
#pragma once

#include <cohort/cohort.h>

#include <cstddef>
#include <string_view>
#include <vector>

#include "description.hpp"
#include "plan_machine.hpp"
#include "policies.hpp"

namespace cohort::detail::capi {

struct algorithm {
  const policy_info* policy;
  void (*describe)(description&);
  std::vector<cohort_field> declared_fields;
};

// A variable of this type adds a row to the table while the library is being loaded. `other_policy` is one that some
// signatures take in place of the usual one.
struct table_row {
  table_row(std::string_view name, const policy_info& policy, void (*describe)(description&),
            const policy_info* other_policy = nullptr);
};

const algorithm& find_algorithm(const char* name);

// Null past the last row.
const char* algorithm_name(std::size_t index);

// Each name that a field of any row's policies has, and then a field with no name.
const std::vector<cohort_field>& all_policy_fields();

}  // namespace cohort::detail::capi
