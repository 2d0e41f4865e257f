// The policy of the sorts that go by their keys' bits, and its defaults.
#pragma once

#include <cohort/tuning/defaults.hpp>
#include <cohort/tuning/policy.hpp>

namespace cohort {

struct sort_policy {
  COHORT_POLICY(sort_policy);
  COHORT_FIELD(int, block_threads, 512, .limit = whole_warps, .tries = {256, 384, 512});
  /// A block sorts up to block_threads * items_per_thread keys on chip. Odd numbers meet no bank conflicts.
  COHORT_FIELD(int, items_per_thread, 9, .limit = per_thread, .tries = {7, 9, 11, 13, 17, 19});
  /// The threads on a multiprocessor that the compiler leaves registers for
  COHORT_FIELD(int, resident_threads, 1024, .tries = {768, 1024, 1536});
  /// The same two for the passes that split longer ranges into buckets
  COHORT_FIELD(int, pass_items_per_thread, 16, .limit = per_thread, .tries = {11, 14, 16, 22, 32, 44});
  COHORT_FIELD(int, pass_resident_threads, 1024, .tries = {512, 768, 1024});
  /// A pass makes 2 to this power of buckets, but at least 4, and at most 512 or one for each thread.
  COHORT_FIELD(int, digit_bits, 8, .tries = {7, 8, 9});
};

/// The policy that a call takes without co::tune.
COHORT_ANYWHERE constexpr sort_policy default_sort_policy(problem p) {
  using namespace detail;
  const int bytes = max_of(p.input_bytes, 4) + p.value_bytes;
  // Longer tiles put a third pass off. They are as long as registers allow, of which segments and wide keys leave
  // fewer.
  const bool is_plain = p.segments == segment_kind::none;
  const default_row<sort_policy> table[]{
      {{0, 79}, true, {256, 9, 512, 12, 512, 8}},
      {any_sm(), bytes <= 4, {512, 17, 1024, 40, 512, 8}},
      {any_sm(), bytes <= 8 && is_plain && p.input_bytes <= 4, {512, 15, 1024, 22, 512, 8}},
      {any_sm(), bytes <= 8, {512, is_plain ? 13 : 9, 1024, 22, 512, 8}},
      {any_sm(), bytes <= 12, {512, is_plain ? 11 : 9, 1024, 14, 512, 8}},
      {any_sm(), true, {512, 9, 1024, 11, 512, 8}},
  };
  return look_up_default(table, p);
}

}  // namespace cohort
