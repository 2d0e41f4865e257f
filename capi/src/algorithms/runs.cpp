// unique, run_length_encode and reduce_by_key.
#include <cohort/device/runs.hpp>

#include "algorithm.hpp"
#include "parts/counts.hpp"
#include "parts/payloads.hpp"
#include "parts/reduction_recipe.hpp"
#include "parts/reductions.hpp"
#include "parts/runs.hpp"

namespace cohort::detail::capi {
namespace {

// The parts that all three calls share.
class run_finder {
 public:
  run_finder(description& plan, std::string_view out_name)
      : plan_(plan),
        keys_(take_run_keys(plan, "keys")),
        keys_out_{plan.place_output(out_name, keys_.type)},
        count_(take_integers<count_output>(plan, "count")),
        rest_(plan) {
    plan.require_type_of(keys_, keys_out_);
    plan.fills(count_);
    plan.include("cohort/kernel/select/runs.hpp");
    scalar_operand fill;
    if (plan.has_scalar("fill")) {
      plan.require(rest_ && keys_.type.family != family::custom,
                   "fill needs the option 'pads', and keys that are numbers");
      fill = plan.take_scalar("fill", keys_.type);
      plan.require_type_of(keys_, fill);
    }
    rest_.add(plan, keys_out_, 1, 0, fill);
  }

  void add_output(const operand& out, index columns = 1) { rest_.add(plan_, out, columns); }

  // The plan defines `Measure`. start(launcher, call, runs) makes the call.
  template <class Measure>
  void finish(const auto& start) const {
    COHORT_ALIAS(plan_, Call, runs_call<key_runs<key_input, same_key>, key_output, count_output, Measure>);
    COHORT_KERNEL(plan_.kernels(), clear_chains_entry<>);
    COHORT_KERNEL(plan_.kernels(), runs_entry<selector, Call>);
    plan_.run = [start, keys = keys_, keys_out = keys_out_, count = count_, rest = rest_](plan_launcher& launcher,
                                                                                          const cohort_call& call) {
      start(launcher, call,
            run_arrays<key_input, same_key, key_output, count_output>{
                keys(call), {}, keys_out(call), count.integers(call)});
      rest.start(launcher, call, count);
    };
  }

 private:
  description& plan_;
  input_operand<key_input> keys_;
  output_operand<key_output> keys_out_;
  integer_operand<count_output> count_;
  padding rest_;
};

void describe_unique(description& plan) {
  const run_finder finder{plan, "out"};
  COHORT_ALIAS(plan, Measure, no_measure);
  finder.finish<Measure>([](plan_launcher& launcher, const cohort_call& /*call*/, const auto& runs) {
    start_unique(launcher, runs, tune{selector{}});
  });
}

void describe_lengths(description& plan) {
  run_finder finder{plan, "keys_out"};
  const auto lengths = take_integers<index_output>(plan, "lengths");
  finder.add_output(lengths);
  COHORT_ALIAS(plan, Measure, run_lengths<index_output>);
  finder.finish<Measure>([lengths](plan_launcher& launcher, const cohort_call& call, const auto& runs) {
    start_run_lengths(launcher, runs, lengths.integers(call), tune{selector{}});
  });
}

void fold_in_one_pass(description& plan, const run_finder& finder, const reduction& folded) {
  plan.include("cohort/kernel/select/folds.hpp");
  COHORT_ALIAS(plan, Measure, run_folds<arrays<input, output, recipe>>);
  finder.finish<Measure>([folded](plan_launcher& launcher, const cohort_call& call, const auto& runs) {
    start_run_folds<true>(launcher, runs, folded.values(call), folded.out(call), folded.recipe(call), tune{selector{}});
  });
}

// The plan defines `Results` as the type of the iterator that results_of(call) views.
template <class Results, class Columns>
void fold_in_two_passes(description& plan, const run_finder& finder, const reduction& folded,
                        const layout<absent, Columns>& shape, const auto& results_of) {
  kernel_group& group = plan.kernels();
  group.include("cohort/kernel/select/first_rows.hpp");
  COHORT_ALIAS(group, Arrays, arrays<input, first_rows<Results>, recipe>);
  COHORT_ALIAS(group, List, segment_list<const index*>);
  COHORT_ALIAS(group, Selector, default_selector_for<segmented_reduce_policy>);
  declare_segmented_reduction<Selector, Arrays, List>(group, folded.values.type.bytes, columns_in(shape.columns),
                                                      false);
  COHORT_ALIAS(plan, Measure, run_offsets);
  finder.finish<Measure>([=](plan_launcher& launcher, const cohort_call& call, const auto& runs) {
    start_run_folds<false>(launcher, runs, folded.values(call), results_of(call), folded.recipe(call), tune{selector{}},
                           shape.columns);
  });
}

void describe_folds(description& plan) {
  run_finder finder{plan, "keys_out"};
  const reduction folded = take_reduction(plan, {}, {.may_be_empty = false});
  with_columns(plan, layout<absent, absent>{}, [&]<class Columns>(const layout<absent, Columns>& shape) {
    const index columns = count_of(columns_in(shape.columns));
    finder.add_output(folded.out, columns);
    if (folded.is_mean) {
      plan.alias("Results", "means<output_item, index, is_given<Columns>>");
      fold_in_two_passes<mean_output>(
          plan, finder, folded, shape,
          [out = folded.out, columns](const cohort_call& call) { return means_in(out, call, {.columns = columns}); });
    } else if (is_given<Columns> || folded.is_reproducible || folded.is_statistic) {
      COHORT_ALIAS(plan, Results, output);
      fold_in_two_passes<Results>(plan, finder, folded, shape, folded.out);
    } else {
      fold_in_one_pass(plan, finder, folded);
    }
  });
}

const table_row rows[]{
    {"unique", policy_info_of<select_policy>(), describe_unique},
    {"run_length_encode", policy_info_of<select_policy>(), describe_lengths},
    {"reduce_by_key", policy_info_of<select_policy>(), describe_folds},
};

}  // namespace
}  // namespace cohort::detail::capi
