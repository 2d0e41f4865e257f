// Finds the first bad offset.
#pragma once

#include <cohort/core/config.hpp>
#include <cohort/core/iterators.hpp>
#include <cohort/group/block.hpp>
#include <cohort/kernel/chunks.hpp>
#include <cohort/target/memory.hpp>

namespace cohort::detail {

enum class offset_fault : unsigned char { negative, too_large, descending, none };

inline constexpr unsigned long long offset_fault_kinds = 4;
inline constexpr int check_threads = 256;

// Lowers *first_fault to position * offset_fault_kinds + fault, for each bad one of the segments + 1 offsets.
template <class Offsets>
__global__ void __launch_bounds__(check_threads)
    check_offsets_kernel(segment_list<Offsets> list, unsigned long long* first_fault) {
  using offset = value_at<Offsets>;
  const index step = index{target::block_count()} * check_threads;
  for (index i = index{target::block_index()} * check_threads + block<check_threads>::rank(); i <= list.segments;
       i += step) {
    const offset value = list.offsets[i];
    auto fault = offset_fault::none;
    if (signed_integer<offset> && static_cast<index>(value) < 0) {
      fault = offset_fault::negative;
    } else if (static_cast<size_t>(value) > static_cast<size_t>(list.items)) {
      fault = offset_fault::too_large;
    } else if (i > 0 && value < static_cast<offset>(list.offsets[i - 1])) {
      fault = offset_fault::descending;
    }
    if (fault != offset_fault::none) {
      target::atomic_min(first_fault, static_cast<size_t>(i) * offset_fault_kinds + static_cast<size_t>(fault));
      return;
    }
  }
}

}  // namespace cohort::detail
