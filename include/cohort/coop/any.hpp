// any and all: votes.
#pragma once

#include <cohort/coop/detail/levels.hpp>
#include <cohort/coop/reduce.hpp>
#include <cohort/core/config.hpp>
#include <cohort/core/items.hpp>
#include <cohort/core/limit.hpp>
#include <cohort/core/options.hpp>
#include <cohort/group/lanes.hpp>
#include <cohort/group/part.hpp>

namespace cohort {
namespace detail {

// Both look for one flag that settles the answer: a true one for `any`, and a false one for `all`.
template <bool Sought>
struct vote_function {
  template <any_group Group, class Flags, class... Options>
  COHORT_DEVICE bool operator()(Group group, const Flags& flags, Options... options) const {
    accepts<kind::valid, kind::scratch>::check<Options...>();
    static_assert(flag_payload<Flags>,
                  "cohort: any and all take the thread's flags; for a predicate, pass co::transform(x, f)");
    bool found = false;
    if constexpr (flag_payload<Flags>) {
      constexpr int n = payload<Flags>::size;
      const auto tile = valid_items(group.size() * n, options...);
      const auto own = as_items<bool>(flags);
      COHORT_UNROLL
      for (int i = 0; i < n; ++i) {
        if (tile.has(position<layout_of<Flags>, n>(group.rank(), group.size(), i)) && own[i] == Sought) found = true;
      }
    }
    return in_any_thread(group, found, options...) == Sought;
  }

  template <class Group, class...>
  COHORT_ANYWHERE static constexpr scratch_size need(size_t blocks) {
    return is_block<Group> ? scratch_size{} : level_scratch<Group, unsigned>(blocks);
  }

 private:
  template <class Group, class... Options>
  COHORT_DEVICE static bool in_any_thread(Group group, bool found, [[maybe_unused]] const Options&... options) {
    if constexpr (max_size<Group> == 1) {
      return found;
    } else if constexpr (fits_in_warp<Group>) {
      // A GPU's ballot may also hold the votes of sibling parts.
      const unsigned members = lanes_of(group).mask;
      return (target::ballot(members, found) & members) != 0;
    } else if constexpr (is_block<Group>) {
      return target::sync_and_count(found) > 0;
    } else if constexpr (has_option<kind::scratch, Options...>) {
      return reduce(group, unsigned{found}, bit_or, get_option<kind::scratch>(options...)) != 0;
    } else {
      return reduce(group, unsigned{found}, bit_or) != 0;
    }
  }
};

}  // namespace detail

/// any(group, flags, options...) tells every thread whether a flag is set. With no valid flag, none is.
COHORT_OBJECT detail::vote_function<true> any{};

/// all(group, flags, options...) tells every thread whether all flags are set. With no valid flag, they are.
COHORT_OBJECT detail::vote_function<false> all{};

}  // namespace cohort
