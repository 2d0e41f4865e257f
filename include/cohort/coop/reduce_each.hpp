// reduce_each and sum_each: several reductions in one pass.
#pragma once

#include <cohort/coop/detail/fold.hpp>
#include <cohort/coop/detail/levels.hpp>
#include <cohort/coop/reduce.hpp>
#include <cohort/core/config.hpp>
#include <cohort/core/items.hpp>
#include <cohort/core/limit.hpp>
#include <cohort/core/options.hpp>

namespace cohort {
namespace detail {

struct reduce_each_function : needs_operator {
  using needs_operator::operator();

  template <any_group Group, class Payload, class Op, class... Options>
    requires(!any_option<Op>)
  COHORT_DEVICE auto operator()(Group group, const Payload& x, Op op, Options... options) const {
    accepts<kind::valid, kind::init, kind::accumulate, kind::scratch>::check<Options...>();
    using A = group_accumulator<value_of<Payload>, Op, Options...>;
    using batch = items_like<A, Payload>;

    const auto ranks = valid_items(group.size(), options...);
    const auto start = initial_value<A>(options...);
    const auto level = enter_level<batch>(group, options...);
    batch totals = as_items<A>(x);
    if (ranks.is_empty()) {
      for (A& total : totals) total = start.value_or(identity<Op, A>());
    } else {
      if constexpr (fits_in_warp<Group>) {
        // A warp has no barriers to share, and has faster ways for one value.
        COHORT_UNROLL
        for (A& total : totals) total = reduce_ranks<true>(level, total, op, ranks);
      } else {
        auto on_each = [&](batch earlier, const batch& later) {
          COHORT_UNROLL
          for (int i = 0; i < batch::size(); ++i) earlier[i] = combine(op, earlier[i], later[i]);
          return earlier;
        };
        totals = reduce_ranks<true>(level, totals, on_each, ranks);
        leave_level<Options...>(group);
      }
      COHORT_UNROLL
      for (A& total : totals) total = append(op, start, total);
    }
    return as_payload<accumulate_type<value_of<Payload>, Options...>, Payload>(totals);
  }

  template <class Group, class Payload, class... Options>
  COHORT_ANYWHERE static constexpr scratch_size need(size_t blocks) {
    using T = value_of<Payload>;
    return either(level_scratch<Group, items_like<accumulate_type<T, Options...>, Payload>>(blocks),
                  level_scratch<Group, items_like<accumulate_type<widened<T>, Options...>, Payload>>(blocks));
  }
};

}  // namespace detail

/// reduce_each(group, x, op, options...) gives every thread a payload whose item i is the fold of all threads' x[i].
/// co::valid counts threads.
COHORT_OBJECT detail::reduce_each_function reduce_each{};

/// sum_each(group, x, options...) is reduce_each with plus.
COHORT_OBJECT detail::summing<detail::reduce_each_function> sum_each{};

}  // namespace cohort
