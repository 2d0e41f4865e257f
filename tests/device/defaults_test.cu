// The default policies fit in shared memory for every size of item that the manual promises.
#include <gtest/gtest.h>

#include <utility>

#include <cohort/cohort.hpp>

namespace {

using namespace cohort::detail;  // NOLINT(google-build-using-namespace)

template <int Size>
using item = raw_bytes<Size, 1>;

template <class Call>
void expect_fit() {
  for (const int arch : {75, 90}) {
    const auto p = Call::describe(arch);
    const auto policy = typename Call::default_selector{}(p);
    EXPECT_LE(Call::shared_bytes(policy) + Call::static_bytes(policy), portable_shared_bytes(arch))
        << "sm_" << arch << ", " << p.input_bytes << " to " << p.accumulator_bytes << " bytes: " << policy;
    EXPECT_TRUE(all_positive(policy) && keeps_limits(policy)) << policy;
  }
}

template <class Arrays>
void expect_reductions_fit() {
  expect_fit<reduce_call<Arrays>>();
  expect_fit<tiled_call<Arrays, segment_list<const int*>>>();
  expect_fit<direct_call<Arrays, segment_list<const int*>>>();
  expect_fit<row_reduce_call<Arrays, segment_list<const int*>>>();
}

template <int In, int Out>
void expect_pair_fits() {
  using Arrays = arrays<const item<In>*, item<Out>*, fold_recipe<plus_operator, absent, item<Out>>>;
  expect_reductions_fit<Arrays>();
  expect_fit<scan_call<Arrays, segment_list<const int*>, false, false>>();
  expect_fit<scan_call<Arrays, absent, false, false>>();
  expect_fit<row_scan_call<Arrays, segment_list<const int*>, false, false>>();
}

template <int In, int... Outs>
void expect_input_fits() {
  (expect_pair_fits<In, Outs>(), ...);
  expect_reductions_fit<arrays<const item<In>*, float*, reproducible_recipe<absent, float>>>();
  expect_reductions_fit<arrays<const item<In>*, double*, reproducible_recipe<absent, double>>>();
}

template <int... Sizes>
void expect_all_fit() {
  (expect_input_fits<Sizes, Sizes...>(), ...);
}

TEST(DefaultPolicies, FitEverySize) { expect_all_fit<1, 3, 4, 8, 16, 24, 128, 256, 512>(); }

template <int Size>
void expect_comparisons_fit() {
  using In = const item<Size>*;
  using Keys = route<item<Size>, In, absent>;
  using Segments = segment_list<const int*>;
  using Bytes = route<char, const char*, char*>;
  using Words = route<double, const double*, double*>;
  expect_fit<merge_sort_call<sort_arrays<Keys, no_route, Segments>, exact_order>>();
  expect_fit<merge_sort_call<sort_arrays<Keys, Bytes, Segments>, exact_order>>();
  expect_fit<merge_sort_call<sort_arrays<Keys, Words, Segments>, exact_order>>();
  using Merged = merging<In, In, item<Size>*>;
  expect_fit<merge_call<Merged, absent, exact_order>>();
  expect_fit<merge_call<Merged, Merged, exact_order>>();
  expect_fit<search_call<In, In, int*, false, exact_order>>();
}

TEST(DefaultPolicies, FitEveryKeyThatIsCompared) {
  []<int... Sizes>(std::integer_sequence<int, Sizes...>) {
    (expect_comparisons_fit<Sizes>(), ...);
  }(std::integer_sequence<int, 1, 3, 4, 5, 8, 13, 15, 16, 24, 32, 40, 64, 136, 256, 264, 512>{});
}

template <int Key, int In, int Out>
void expect_runs_fit() {
  using Runs = key_runs<const item<Key>*, equality>;
  using Arrays = arrays<const item<In>*, item<Out>*, fold_recipe<plus_operator, absent, item<Out>>>;
  expect_fit<runs_call<Runs, item<Key>*, int*, run_folds<Arrays>>>();
  expect_fit<scan_call<Arrays, Runs, false, false>>();
}

template <int Key, int... Sizes>
void expect_selections_fit() {
  expect_fit<select_call<const item<Key>*, is_set, absent, absent, item<Key>*, int*, true>>();
  expect_fit<runs_call<key_runs<const item<Key>*, equality>, item<Key>*, int*, run_lengths<int*>>>();
  ((expect_runs_fit<Key, Sizes, Sizes>(), expect_runs_fit<Key, 1, Sizes>(), expect_runs_fit<Key, Sizes, 4>()), ...);
}

TEST(DefaultPolicies, FitEverySelectionAndGrouping) {
  []<int... Sizes>(std::integer_sequence<int, Sizes...>) {
    (expect_selections_fit<Sizes, Sizes...>(), ...);
  }(std::integer_sequence<int, 1, 2, 3, 4, 8, 16, 24, 128, 512>{});
  expect_runs_fit<512, 511, 512>();
  expect_fit<digit_scatter_call<group_by_call<const int*, int*, unsigned>>>();
  expect_fit<digit_scatter_call<group_by_call<const int*, long long*, long long>>>();
}

template <int In, int Out>
void expect_gathers_fit() {
  using Wide = const long long*;
  using Picked = picked<const item<In>*, row_picks<Wide, left_out, const double*, const bool*>>;
  using Grouped = picked<const item<In>*, row_picks<Wide, Wide, const double*, const bool*>>;
  using Recipe = masked_recipe<fold_recipe<plus_operator, absent, item<Out>>>;
  using Arrays = arrays<Picked, item<Out>*, Recipe>;
  using Bounds = segment_bounds<Wide, Wide>;
  expect_fit<gather_reduce_call<arrays<Grouped, item<Out>*, Recipe>, segment_list<Wide>, cohort::detail::index>>();
  expect_fit<gather_reduce_call<Arrays, Bounds, cohort::detail::index>>();
  expect_fit<scatter_call<Arrays, const int*, absent>>();
  expect_fit<spread_call<expand_task<const item<In>*, item<Out>*>, Bounds, left_out, absent>>();
}

TEST(DefaultPolicies, FitEveryGatherScatterAndExpansion) {
  []<int... Sizes>(std::integer_sequence<int, Sizes...>) {
    ((expect_gathers_fit<Sizes, Sizes>(), expect_gathers_fit<1, Sizes>(), expect_gathers_fit<Sizes, 4>()), ...);
  }(std::integer_sequence<int, 1, 2, 3, 4, 8, 16, 24, 128, 256, 512>{});
}

TEST(DefaultPolicies, ComeFromTheFirstRowThatApplies) {
  const auto threads = [](cohort::problem p) {
    const default_row<cohort::scan_policy> table[]{
        {sm_range{80, 89}, p.input_bytes == 2, {32}},
        {any_sm(), p.input_bytes <= 2, {64}},
        {any_sm(), true, {96}},
    };
    return look_up_default(table, p).block_threads;
  };
  EXPECT_EQ(threads({.arch = 80, .input_bytes = 2}), 32);
  EXPECT_EQ(threads({.arch = 89, .input_bytes = 2}), 32);
  EXPECT_EQ(threads({.arch = 75, .input_bytes = 2}), 64);
  EXPECT_EQ(threads({.arch = 90, .input_bytes = 2}), 64);
  EXPECT_EQ(threads({.arch = 80, .input_bytes = 4}), 96);
}

}  // namespace
