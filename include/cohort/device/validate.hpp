// co::checked: runs the search for a bad item, and waits for it.
#pragma once

#include <algorithm>

#include <cohort/device/launcher.hpp>
#include <cohort/kernel/check/find_fault.hpp>

namespace cohort::detail {

struct found_fault {
  fault cause;
  unsigned long long at;
};

template <class Subject>
found_fault find_fault(const auto& launcher, const Subject& subject, index count) {
  if (!launcher.validates() || count == 0) return {fault::none, 0};
  unsigned long long first = 0;
  const auto memory = launcher.machine().borrow(sizeof first);
  launcher.machine().fill(memory.get(), 0xff, sizeof first);
  launcher.start({std::min(divide_up(count, index{check_threads} * 16), index{4096}), check_threads},
                 find_fault_entry<Subject>{}, subject, count, static_cast<unsigned long long*>(memory.get()));
  launcher.machine().copy(&first, memory.get(), sizeof first);
  return {static_cast<fault>(std::min(first % fault_kinds, static_cast<unsigned long long>(fault::none))),
          first / fault_kinds};
}

}  // namespace cohort::detail
