// histogram.
#include <cmath>

#include <cohort/device/histogram.hpp>

#include <jit/layout.hpp>
#include "algorithm.hpp"
#include "parts/scatters.hpp"

namespace cohort::detail::capi {
namespace {

COHORT_STAND_IN(edge_array);
COHORT_STAND_IN(addend_array);

// The stand-in for the rule in jit/steps.hpp. C++ has no such bins.
struct step_rule : step_range {};

step_rule read_bins(const plan_launcher& launcher, const step_rule& given, const view<output>& /*counts*/) {
  if (!(std::isfinite(given.high - given.low) && std::isfinite(given.step) && given.low < given.high &&
        given.step > 0)) {
    fail(launcher.name(), "the range must be finite and not empty, and its step positive");
  }
  return {{given.low, given.high, given.step, 1 / given.step}};
}

struct histogram {
  description& plan;
  input_operand<input> values = plan.take_input<input>("values");
  input_operand<addend_array> weights =
      plan.has_input("weights") ? plan.take_input<addend_array>("weights") : input_operand<addend_array>{};
  output_operand<output> out =
      plan.take_output<output>("out", weights.type.family == family::floating ? weights.type : type_of(COHORT_INT64));

  void describe() const {
    plan.require(weights || (out.type.is_integer() && out.type.bytes >= 4),
                 "the counts must be integers of 32 or 64 bits");
    plan.require(values.type.is_real(), "the samples must be real numbers");
    plan.fills(out);
    plan.include("cohort/kernel/histogram/histogram.hpp");
    if (plan.has_input("edges")) return by_edges();
    if (plan.has_scalar("low") || plan.has_scalar("high")) return by_range();
    plan.require(values.type.is_integral(), "without a range or edges, the samples must be integers");
    COHORT_ALIAS(plan, Rule, index_bins);
    by_rule<Rule>([](const cohort_call& /*call*/) { return absent{}; });
  }

  void by_edges() const {
    const auto given = plan.take_input<edge_array>("edges");
    plan.require(given.type.is_real(), "the edges must be real numbers");
    kernel_group& check = plan.check_kernels(given);
    check.include("cohort/kernel/histogram/edge_faults.hpp");
    COHORT_KERNEL(check, find_fault_entry<edge_bins<edge_array>>);
    COHORT_ALIAS(plan, Rule, edge_bins<edge_array>);
    by_rule<Rule>([=](const cohort_call& call) { return edges{given(call)}; });
  }

  void by_range() const {
    const scalar_operand low = plan.take_scalar("low", type_of(COHORT_FLOAT64));
    const scalar_operand high = plan.take_scalar("high", low.type);
    plan.require(low.type == high.type && low.type.is_real() && low.type.bytes == 8,
                 "the ends of a range are both COHORT_FLOAT64, COHORT_INT64 or COHORT_UINT64");
    if (plan.has_scalar("step")) return by_steps(low, high);
    const auto range_of = [&]<class End>(End /*type*/) {
      return [=](const cohort_call& call) { return even{low.value_or(End{0}, call), high.value_or(End{1}, call)}; };
    };
    if (low.type.is_integer()) {
      COHORT_ALIAS(plan, Rule, even_bins<true>);
      return low.type.family == family::signed_integer ? by_rule<Rule>(range_of(0LL)) : by_rule<Rule>(range_of(0ULL));
    }
    COHORT_ALIAS(plan, Rule, even_bins<false>);
    by_rule<Rule>(range_of(0.0));
  }

  void by_steps(const scalar_operand& low, const scalar_operand& high) const {
    const scalar_operand step = plan.take_scalar("step", low.type);
    plan.require(low.type == type_of(COHORT_FLOAT64) && step.type == low.type,
                 "with a step, all of low, high and step are COHORT_FLOAT64");
    const auto take_float = [&](const char* name) {
      const item_type type = plan.take_type(name);
      if (!type.is_given()) return low.type.spelling;
      plan.require(type.family == family::floating && type != type_of(COHORT_BFLOAT16),
                   "edge_type and comparison_type are COHORT_FLOAT16, COHORT_FLOAT32 or COHORT_FLOAT64");
      return type.spelling;
    };
    plan.include("jit/steps.hpp");
    plan.alias("step_rule", "stepped_bins<" + take_float("edge_type") + ", " + take_float("comparison_type") + ">");
    COHORT_ALIAS(plan, Rule, step_rule);
    by_rule<Rule>([=](const cohort_call& call) {
      return step_rule{{low.value_or(0.0, call), high.value_or(1.0, call), step.value_or(1.0, call), 0}};
    });
  }

  // bins_of(call) is the option that a C++ caller would give.
  template <class Rule>
  void by_rule(const auto& bins_of) const {
    if (weights) return declare_sums<Rule>(bins_of);
    if (out.type.bytes == sizeof(unsigned)) {
      COHORT_ALIAS(plan, Count, unsigned);
      return declare<Rule, Count>(bins_of);
    }
    COHORT_ALIAS(plan, Count, unsigned long long);
    declare<Rule, Count>(bins_of);
  }

  template <class Rule>
  void declare_sums(const auto& bins_of) const {
    plan.require(weights.type.is_real(), "the weights must be real numbers");
    const item_type widest = take_accumulator(plan, weights.type, out.type, "addend_array_item");
    const bool is_reproducible = plan.take_flag("reproducible");
    plan.require(!is_reproducible || widest.family == family::floating, "reproducible is for sums of real floats");
    plan.alias("recipe", is_reproducible ? "padded<reproducible_recipe<absent, accumulator>>"
                                         : "padded<fold_recipe<plus_operator, absent, accumulator>>");
    plan.include("cohort/kernel/gather/picks.hpp");
    plan.include("cohort/kernel/histogram/bin_of.hpp");
    plan.alias("Columns", "absent");
    COHORT_ALIAS(plan, Values, addend_array);
    COHORT_ALIAS(plan, Indices, left_out);
    COHORT_ALIAS(plan, Weights, left_out);
    COHORT_ALIAS(plan, Flags, left_out);
    COHORT_ALIAS(plan, Ids, mapped<input, bin_of<Rule>>);
    declare_scatter<Values, Indices, Weights, Flags, Ids, absent>(plan);
    plan.run = [values = values, weights = weights, out = out, bins_of](plan_launcher& launcher,
                                                                        const cohort_call& call) {
      const Rule rule = read_histogram(launcher, values(call), out(call), bins_of(call));
      sum_weights(launcher, values(call), rule, weights(call), out(call), recipe{}, tune{selector{}});
    };
  }

  template <class Rule, class Count>
  void declare(const auto& bins_of) const {
    COHORT_KERNEL(plan.kernels(), histogram_entry<selector, histogram_call<input, Count, Rule, dense_counters>>);
    COHORT_KERNEL(plan.kernels(), histogram_entry<selector, histogram_call<input, Count, Rule, cached_counters>>);
    kernel_group& by_slices = plan.rare_kernels();
    by_slices.include("cohort/kernel/histogram/slices.hpp");
    COHORT_KERNEL(by_slices, slice_samples_entry<input, Rule>);
    COHORT_KERNEL(by_slices, count_slices_entry<Count>);
    plan.run = [values = values, out = out, bins_of](plan_launcher& launcher, const cohort_call& call) {
      const auto samples = values(call);
      const auto counts = out(call);
      const Rule rule = read_histogram(launcher, samples, counts, bins_of(call));
      start_histogram<tune<selector>>(launcher, samples.begin(), static_cast<index>(samples.size()),
                                      static_cast<Count*>(call.outputs[out.place].data),
                                      static_cast<unsigned>(counts.size()), rule);
    };
  }
};

const table_row row{"histogram", policy_info_of<histogram_policy>(),
                    [](description& plan) { histogram{plan}.describe(); }, &policy_info_of<scatter_reduce_policy>()};

}  // namespace
}  // namespace cohort::detail::capi
