#include "parts/reduction_recipe.hpp"

#include <fmt/format.h>

#include <cohort/device/recipes.hpp>

namespace cohort::detail::capi {
namespace {

// With "minimum" or "maximum" after it, this names an operator that serves the Python package, and is not promised.
constexpr std::string_view ties_of = "detail_ties_of_";

item_type usual_output(const item_type& values, const pick_operands& picks, bool is_statistic) {
  if (!values.is_integral()) return values;
  return is_statistic                                         ? type_of(COHORT_FLOAT64)
         : picks.weights && !picks.weights.type.is_integral() ? picks.weights.type
                                                              : values;
}

void check_statistic(const description& plan, const reduction& made, std::string_view name) {
  const auto require = [&](bool holds, std::string_view cause) {
    plan.require(holds, fmt::format("a {}{}", name, cause));
  };
  require(!made.init, " is a reduce with no initial value");
  require(!made.widest.is_integral() && !made.out.type.is_integral(), "'s accumulator and output cannot be integers");
  require(!plan.is_sharded || made.values.type.is_real(), " over shards needs real numbers");
  require(made.divides_output || made.values.type.is_real(),
          made.is_mean ? " of complex numbers takes no ids, groups, indices, flags or value for empty segments"
                       : " needs real numbers");
}

std::string spell_recipe(const reduction& made, std::string_view name, bool weighs) {
  if (!made.is_statistic || made.divides_output)
    return made.is_reproducible ? "reproducible_recipe<initial, accumulator>"
                                : "fold_recipe<operation, initial, accumulator>";
  if (made.is_mean) return fmt::format("mean_recipe<requested, {}, {}>", weighs, made.is_reproducible);
  if (name.starts_with(ties_of)) return fmt::format("ties_recipe<requested, {}>", name.ends_with("maximum"));
  return name == "logsumexp" ? "log_sum_recipe<requested>"
                             : fmt::format("variance_recipe<requested, {}>", name != "variance");
}

}  // namespace

recipe reduction::recipe(const cohort_call& call) const {
  capi::recipe made{init, call};
  if (is_spread) made.append(checked_ddof(ddof.value_or(0.0, call)));
  if (empty) made.append(empty, call);
  return made;
}

reduction take_reduction(description& plan, const pick_operands& picks, reduction_choices choices) {
  const auto values = plan.take_input<input>("values");
  function op = plan.take_function("op", "plus");
  const std::string name = op.is_built_in() ? op.name : "";
  const bool is_spread = name == "variance" || name == "standard_deviation";
  const bool is_statistic = is_spread || name == "mean" || name == "logsumexp" || name.starts_with(ties_of);
  if (is_statistic) op.name = "plus";
  reduction made{take_fold(plan, values, op, usual_output(values.type, picks, is_statistic),
                           picks.weights ? "weighted<input_item, weight_array_item>" : "input_item")};
  made.is_mean = name == "mean";
  made.is_statistic = is_statistic;
  made.is_sum = made.is_sum && (made.is_mean || !is_statistic);
  made.is_reproducible = plan.take_flag("reproducible");
  made.is_spread = is_spread;
  if (is_spread && plan.has_scalar("ddof")) {
    made.ddof = plan.take_scalar("ddof", type_of(COHORT_FLOAT64));
    plan.require(made.ddof.type == type_of(COHORT_FLOAT64), "ddof is a COHORT_FLOAT64");
  }
  if (choices.may_be_empty && plan.has_scalar("if_empty")) {
    made.empty = plan.take_scalar("if_empty", made.out.type);
    plan.require_type_of(made.out, made.empty);
    plan.require(round_up(made.init.type.bytes, init_at) + made.empty.type.bytes <= largest_item,
                 "init and if_empty may have at most 512 bytes together");
  }
  made.divides_output = made.is_mean && choices.may_divide_output && !picks && !made.empty && !plan.is_sharded;

  plan.require(!made.is_reproducible || (made.is_sum && made.widest.family == family::floating),
               "reproducible is for sums of real floats");
  plan.require(!picks.weights || (made.is_sum && values.type.is_real()),
               "weights are for sums and means of real numbers");
  if (is_statistic) check_statistic(plan, made, name);
  if (choices.may_be_empty && !made.empty) require_start(plan, made);

  std::string spelling = spell_recipe(made, name, static_cast<bool>(picks.weights));
  // That is the total of a shard of a reverse scan.
  if (plan.stops_early && plan.take_flag("reverse"))
    spelling = "fold_recipe<in_scan_order<operation, accumulator, true>, initial, accumulator>";
  if (is_statistic) plan.include("cohort/kernel/recipes/statistics.hpp");
  if (name.starts_with(ties_of)) plan.include("cohort/kernel/gradient/ties.hpp");
  if (made.empty) spelling = "or_else_recipe<" + spelling + ", stored_empty<output_item>>";
  plan.alias("recipe", masked_if_flagged(picks, spelling));
  plan.recipe_of = [made](const cohort_call& call) { return made.recipe(call); };
  return made;
}

}  // namespace cohort::detail::capi
