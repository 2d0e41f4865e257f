// co::checked: runs the search for a bad offset, bound or edge, and waits for it.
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

template <class Offsets>
void validate(const auto& launcher, const segment_list<Offsets>& list) {
  const auto [cause, at] = find_fault(launcher, list, list.count + 1);
  if (cause == fault::negative) fail(launcher.name(), "offsets[", at, "] is negative");
  if (cause == fault::too_large)
    fail(launcher.name(), "offsets[", at, "] is too large: the values end at ", list.items);
  if (cause == fault::descending)
    fail(launcher.name(), "offsets[", at, "] is descending: it is less than the offset before it");
}

template <class Begins, class Ends>
void validate(const auto& launcher, const segment_bounds<Begins, Ends>& bounds) {
  const auto [cause, at] = find_fault(launcher, bounds, bounds.count);
  if (cause == fault::negative_begin) fail(launcher.name(), "begins[", at, "] is negative");
  if (cause == fault::negative) fail(launcher.name(), "ends[", at, "] is negative");
  if (cause == fault::too_large) fail(launcher.name(), "ends[", at, "] is too large: the values end at ", bounds.items);
  if (cause == fault::descending) fail(launcher.name(), "ends[", at, "] is less than begins[", at, "]");
}

template <class Edges>
void validate(const auto& launcher, const edge_bins<Edges>& rule, index count) {
  const auto [cause, at] = find_fault(launcher, rule, count);
  if (cause == fault::not_a_number) fail(launcher.name(), "edges[", at, "] is NaN");
  if (cause == fault::descending)
    fail(launcher.name(), "edges[", at, "] is unsorted: it is less than the edge before it");
}

}  // namespace cohort::detail
