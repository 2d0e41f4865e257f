// The kernels that start_sort launches, by either method.
#pragma once

#include <cohort/device/merge_sort_launch.hpp>
#include <cohort/device/radix_sort_launch.hpp>

#include "parts/orders.hpp"

namespace cohort::detail::capi {

// The stand-in for the type of the keys in `input`.
struct input_item {};

// Host code is the same with and without a range of bits, so one order stands for both.
using by_bits = by_ordinal<true>;

// Defines `Order` as the kernels have it. Calls f(order_of), where order_of(name, call) gives what start_sort takes.
template <class F>
void with_sort_method(definitions& to, const order& by, F f) {
  if (by.has_comparator) {
    to.alias("Order", "before");
    return f([](std::string_view /*where*/, const cohort_call& /*call*/) { return by_comparison<before>{}; });
  }
  to.alias("Order", by.begin_bit ? "by_ordinal<true>" : "by_ordinal<false>");
  f([by](std::string_view where, const cohort_call& call) {
    return order_by_bits<true>(where, by.key_bytes, by.descends, by.bits(where, call));
  });
}

// `names` defines Selector, Arrays and, unless the plan does, Order. What every call needs joins `usual`.
template <class Selector, class Arrays>
void declare_sort(description& plan, kernel_group& usual, const definitions& names, type_is<by_bits> /*order*/) {
  using Order = by_bits;
  usual.adopt(names);
  usual.include("cohort/kernel/sort/tiles.hpp");
  kernel_group& passes = tile_sort_call<Arrays, Order>::has_marks ? usual : plan.rare_kernels(names);
  passes.include("cohort/kernel/sort/passes.hpp");
  COHORT_KERNEL(passes, sort_passes_entry<Selector, pass_call<Arrays, Order>>);
  COHORT_KERNEL(usual, tile_sort_entry<Selector, tile_sort_call<Arrays, Order>>);
}

template <class Selector, class Arrays>
void declare_sort(description& plan, kernel_group& usual, definitions names, type_is<by_comparison<before>> /*order*/) {
  using Order = before;
  names.include("cohort/kernel/merge/sort_tiles.hpp");
  names.include("cohort/kernel/merge/windows.hpp");
  COHORT_ALIAS(names, Call, merge_sort_call<Arrays, Order>);
  usual.adopt(names);
  kernel_group& longer = plan.rare_kernels(names);
  longer.include("cohort/kernel/merge/merge_runs.hpp");
  COHORT_KERNEL(longer, merge_runs_entry<Selector, Call>);
  COHORT_KERNEL(longer, cut_runs_entry<Selector, Call>);
  COHORT_KERNEL(Call::has_list ? longer : usual, sort_tiles_entry<Selector, Call>);
  if constexpr (Call::has_segments) COHORT_KERNEL(usual, sort_windows_entry<Selector, Call>);
  if constexpr (Call::has_list) {
    longer.include("cohort/kernel/merge/survey.hpp");
    COHORT_KERNEL(longer, survey_entry<typename Arrays::segments_type>);
  }
}

}  // namespace cohort::detail::capi
