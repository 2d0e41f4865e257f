// co::sharded::inclusive_scan and exclusive_scan.
#pragma once

#include <string_view>

#include <cohort/device/scan.hpp>
#include <cohort/sharded/reduce.hpp>

namespace cohort {
namespace detail {

template <bool Exclusive>
struct sharded_scan_algorithm : never_waits {
  static constexpr std::string_view name = Exclusive ? "sharded::exclusive_scan" : "sharded::inclusive_scan";

  template <class Op, class... Options>
  static void run(auto& launcher, peers& ranks, const auto& values_array, auto& out_array, Op op, Options... options) {
    constexpr bool reverses = has_option<kind::reverse, Options...>;
    const auto values = input_view(values_array);
    const auto out = plain_view(out_array);
    const auto recipe = scan_recipe_for<Exclusive>(values, out, op, options...);
    using Recipe = bare<decltype(recipe)>;
    using A = typename arrays<decltype(values.begin()), decltype(out.begin()), Recipe>::planned_accumulator;
    using Total = fold_recipe<in_scan_order<Op, A, reverses>, absent, accumulate_type<absent, Options...>>;

    state_operator(ranks, op);
    const auto own = shard_fold_of(launcher, ranks, values, picks_in(absent{}), out, Total{{op}, {}}, options...);
    const index columns = count_of(columns_in(options...));
    const auto fold_own = [&](void* partials) {
      reduce_by_recipe(launcher, values, own.picks, absent{}, own.partials_at(partials, columns), own.recipe,
                       get_option<kind::columns>(options...));
    };
    const auto scan_own = [&](const void* before) {
      scan_by_recipe<Exclusive>(launcher, values, absent{}, out,
                                continuing_recipe<with_address<Recipe>, A>{{recipe, before}}, options...);
    };
    scan_shards(launcher, ranks, own.template joiner<false>(launcher), columns, reverses, fold_own, scan_own);
  }
};

}  // namespace detail

namespace sharded {

/// inclusive_scan(comm, values, out, op, options...) gives each rank its own part of the scan of the whole sequence.
inline constexpr detail::sharded_algorithm<detail::sharded_scan_algorithm<false>> inclusive_scan{};

/// The exclusive form of inclusive_scan.
inline constexpr detail::sharded_algorithm<detail::sharded_scan_algorithm<true>> exclusive_scan{};

}  // namespace sharded
}  // namespace cohort
