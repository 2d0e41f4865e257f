// Turns a selector into the policy of one kernel, or into a compile error that says why it cannot be one.
//
// A kernel's argument, its Call, names its `default_selector`, can `describe(arch)` itself, and knows the dynamic
// `shared_bytes(policy)` that it needs.
#pragma once

#include <cohort/core/config.hpp>
#include <cohort/core/traits.hpp>
#include <cohort/target/thread.hpp>
#include <cohort/tuning/policy.hpp>
#include <cohort/tuning/problem.hpp>

namespace cohort::detail {

template <class Call>
using policy_type = decltype(typename Call::default_selector{}(problem{}));

template <class Selector, class Call>
concept selects_for =
    requires(Selector selector) { requires is_same<decltype(selector(problem{})), policy_type<Call>>; };

// After an error the default takes over, so that no other errors follow from it.
template <class Selector, class Call>
using usable_selector = choose<selects_for<Selector, Call>, Selector, typename Call::default_selector>;

// A kernel's body cannot call a selector, which is a host function, but it can read these.
template <class Selector, class Call>
inline constexpr auto selected_policy = usable_selector<Selector, Call>{}(Call::describe(COHORT_ARCH));

static_assert(schema::whole_warps == schema::limit{target::warp_size, target::max_block_threads});

// Depends on the policy alone, so that an algorithm with several kernels reports a fault once.
template <auto Policy>
struct checked_numbers {
  static constexpr bool positive = all_positive(Policy);
  static constexpr bool whole_warps = keeps_limit(Policy, schema::whole_warps);
  static constexpr bool few_items = keeps_limit(Policy, schema::per_thread);
  static constexpr bool within_limits = keeps_limits(Policy);

  static_assert(positive, "cohort: every number in a policy is at least 1");
  static_assert(whole_warps, "cohort: a policy's block_threads is a multiple of 32, up to 1024");
  static_assert(few_items, "cohort: a policy has at most 64 items or segments per thread");
  static_assert(within_limits || !whole_warps || !few_items,
                "cohort: a number in a policy is past the limit that its field declares");

  static constexpr bool holds = positive && within_limits;
};

template <class Selector, bool Selects>
struct checked_selector {
  static_assert(Selects, "cohort: the selector in co::tune does not give this algorithm's policy");
};

// It is the same class for all of a call's selectors, so that the error comes once.
template <class Call, bool Fits>
struct checked_width {
  static_assert(Fits,
                "cohort: an item, accumulator or output is too large for shared memory; up to 512 bytes always fit");
};

template <class Selector, class Call>
struct checked_policy : checked_selector<Selector, selects_for<Selector, Call>> {
  static constexpr auto chosen = selected_policy<Selector, Call>;
  static constexpr bool shaped = checked_numbers<chosen>::holds;
  static constexpr bool fits =
      !shaped || Call::shared_bytes(chosen) + Call::static_bytes(chosen) <= portable_shared_bytes(COHORT_ARCH);
  static constexpr problem sizes = Call::describe(COHORT_ARCH);
  static constexpr bool too_wide = max_of(sizes.input_bytes, max_of(sizes.accumulator_bytes, sizes.output_bytes)) > 512;

  static_assert(fits || too_wide,
                "cohort: the policy's tile does not fit in shared memory; take fewer threads or items");
  static constexpr checked_width<Call, fits || !too_wide> width{};

  static constexpr auto value = shaped && fits ? chosen : selected_policy<typename Call::default_selector, Call>;
};

template <class Selector, class Call>
inline constexpr auto policy_of = checked_policy<Selector, Call>::value;

template <class Selector, class Call>
inline constexpr int threads_of = policy_of<Selector, Call>.block_threads;

template <class Selector, class Call>
inline constexpr int resident_blocks_of =
    resident_blocks_for(COHORT_ARCH, threads_of<Selector, Call>, policy_of<Selector, Call>.resident_threads);

template <class Policy>
COHORT_ANYWHERE constexpr size_t tile_bytes(Policy policy, int item_bytes) {
  return static_cast<size_t>(policy.block_threads) * static_cast<size_t>(policy.items_per_thread * item_bytes);
}

// An upper bound on the automatic scratch of one reduce or scan of values of this size, and on a kernel's small
// variables.
COHORT_ANYWHERE constexpr size_t collective_bytes(int threads, size_t value_bytes) {
  return 1024 + (threads <= target::warp_size ? 0 : max_of(size_t{2048}, 32 * value_bytes) + 4 * value_bytes);
}

}  // namespace cohort::detail
