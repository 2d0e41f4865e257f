// The policy of group_by, and its defaults.
#pragma once

#include <cohort/tuning/defaults.hpp>
#include <cohort/tuning/policy.hpp>

namespace cohort {

struct group_by_policy {
  COHORT_POLICY(group_by_policy);
  COHORT_FIELD(int, block_threads, 512, .limit = whole_warps, .tries = {256, 384, 512});
  /// A tile is block_threads * items_per_thread items.
  COHORT_FIELD(int, items_per_thread, 14, .limit = per_thread, .tries = {12, 14, 16, 20});
  /// The threads on a multiprocessor that the compiler leaves registers for
  COHORT_FIELD(int, resident_threads, 1024, .tries = {768, 1024});
  /// A pass has up to 2 to this power of buckets, from 4 to 4,096. One bucket of the first is for ids out of range.
  COHORT_FIELD(int, digit_bits, 8, .tries = {7, 8, 9});
};

/// The policy that a call takes without co::tune.
COHORT_ANYWHERE constexpr group_by_policy default_group_by_policy(problem p) {
  using namespace detail;
  const default_row<group_by_policy> table[]{
      {sm_range{0, 79}, true, {256, 16, 512, 8}},
      {any_sm(), p.value_bytes <= 4, {512, 14, 1024, 8}},
      {any_sm(), true, {512, 12, 1024, 8}},
  };
  return look_up_default(table, p);
}

}  // namespace cohort
