// A description with its compiled kernels.
#pragma once

#include <cohort/cohort.h>

#include <map>
#include <mutex>
#include <string>
#include <vector>

#include "back_end.hpp"
#include "description.hpp"
#include "program.hpp"

namespace cohort::detail::capi {

class plan {
 public:
  explicit plan(const cohort_description& given);

  const description wanted;

  [[nodiscard]] back_end& where() const { return where_; }
  [[nodiscard]] cohort_policy policy() const { return policy_; }

  // Compiles a kernel that the plan was built without: a check, or one for more than 2^32 rows.
  const kernel& find(const entry_name& entry) const;

 private:
  const std::string selector_;
  back_end& where_;
  cohort_policy policy_{};
  mutable std::mutex mutex_;
  mutable std::map<const entry_name*, const kernel*> kernels_;
};

}  // namespace cohort::detail::capi
