// Finds the first bad item of a subject, which is any type with a fault_at(subject, position). Segments have theirs
// here.
#pragma once

#include <cohort/core/config.hpp>
#include <cohort/core/iterators.hpp>
#include <cohort/kernel/check/at_most.hpp>
#include <cohort/kernel/segments/forms.hpp>
#include <cohort/target/memory.hpp>

namespace cohort::detail {

enum class fault : unsigned char { negative, too_large, descending, negative_begin, not_a_number, none };

inline constexpr unsigned long long fault_kinds = 8;
inline constexpr int check_threads = 256;

template <class Offset, class Earlier>
COHORT_DEVICE fault offset_fault(Offset value, Earlier earlier, index items) {
  return !at_most(0, value)         ? fault::negative
         : !at_most(value, items)   ? fault::too_large
         : !at_most(earlier, value) ? fault::descending
                                    : fault::none;
}

template <class Offsets>
COHORT_DEVICE fault fault_at(const segment_list<Offsets>& list, index i) {
  return offset_fault<value_at<Offsets>, value_at<Offsets>>(list.offsets[i], list.offsets[max_of(i - 1, index{0})],
                                                            list.items);
}

template <class Begins, class Ends>
COHORT_DEVICE fault fault_at(const segment_bounds<Begins, Ends>& bounds, index i) {
  const value_at<Begins> begin = bounds.begins[i];
  return at_most(0, begin) ? offset_fault<value_at<Ends>>(bounds.ends[i], begin, bounds.items) : fault::negative_begin;
}

// Lowers *first_fault to position * fault_kinds + fault, for each bad one of `count` positions.
template <class Subject>
__global__ void __launch_bounds__(check_threads)
    find_fault_kernel(Subject subject, index count, unsigned long long* first_fault) {
  const index step = index{target::block_count()} * check_threads;
  for (index i = index{target::block_index()} * check_threads + target::thread_in_block(); i < count; i += step) {
    const fault found = fault_at(subject, i);
    if (found == fault::none) continue;
    target::atomic_min(first_fault, static_cast<size_t>(i) * fault_kinds + static_cast<size_t>(found));
    return;
  }
}

template <class Subject>
struct find_fault_entry {
  static constexpr auto kernel() { return &find_fault_kernel<Subject>; }
};

}  // namespace cohort::detail
