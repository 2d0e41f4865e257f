// The scan of one count from each thread, for collectives that keep other things in their scratch too.
#pragma once

#include <cohort/coop/detail/levels.hpp>
#include <cohort/coop/scan.hpp>
#include <cohort/coop/scratch.hpp>
#include <cohort/core/config.hpp>
#include <cohort/core/items.hpp>
#include <cohort/core/limit.hpp>
#include <cohort/core/math.hpp>
#include <cohort/target/warp.hpp>

namespace cohort::detail {

template <class Group>
inline constexpr size_t counts_bytes = fits_in_warp<Group> ? 0 : level_scratch<Group, unsigned>().bytes;

// Scratch that ends with the scan's, and where that part begins.
template <class Group>
COHORT_ANYWHERE constexpr scratch_size then_counts(scratch_size other) {
  return {round_up(other.bytes, target::widest_access) + counts_bytes<Group>,
          max_of(other.align, target::widest_access)};
}

template <class Group>
COHORT_DEVICE unsigned char* counts_in(unsigned char* memory, size_t bytes) {
  return memory + (bytes - counts_bytes<Group>);
}

// The sum of the lower ranks' counts, and of all. On return, all threads have left any earlier call.
template <class Group>
COHORT_DEVICE scanned<unsigned, unsigned> sum_counts(Group group, unsigned count, unsigned char* memory) {
  items<unsigned, 1> own{count};
  plus_operator add;
  auto aggregate = with_aggregate;
  if constexpr (fits_in_warp<Group>) group.sync();
  const unsigned total =
      scan_items<true>(level_in<unsigned>(group, memory), own, add, limit<true>{group.size()}, aggregate);
  return {own[0], total};
}

// Likewise for the number of flags that are set.
template <class Group, int N>
COHORT_DEVICE scanned<unsigned, unsigned> count_flags(Group group, const items<bool, N>& flags, unsigned char* memory) {
  if constexpr (fits_in_warp<Group> && N == 1) {
    group.sync();
    // A GPU's ballot may also hold the votes of sibling parts.
    const unsigned members = lanes_of(group).mask;
    const unsigned votes = target::ballot(members, flags[0]) & members;
    return {static_cast<unsigned>(target::count_bits(votes & ((1U << target::lane()) - 1))),
            static_cast<unsigned>(target::count_bits(votes))};
  } else {
    unsigned count = 0;
    COHORT_UNROLL
    for (const bool flag : flags) count += flag ? 1 : 0;
    return sum_counts(group, count, memory);
  }
}

}  // namespace cohort::detail
