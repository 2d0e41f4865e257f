// The sharded reductions, scans and histogram.
#include <algorithm>
#include <memory>

#include <cohort/device/argmin.hpp>
#include <cohort/sharded/folds.hpp>
#include <cohort/tuning/histogram.hpp>
#include <cohort/tuning/scan.hpp>
#include <cohort/tuning/scatter_reduce.hpp>
#include <cohort/tuning/segmented_reduce.hpp>

#include "parts/folds.hpp"
#include "parts/layouts.hpp"
#include "parts/shards.hpp"

namespace cohort::detail::capi {
namespace {

// The stand-in for the arrays whose partials are joined. A join takes only the types of their recipe.
struct partial_arrays {
  using recipe_type = recipe;
};

constexpr const char* picked_values = "picked<input, plan_picks>";

// Makes a described reduction of this Input write partials, and declares the kernel that joins them.
template <bool Finishes>
void stop_early(description& plan, const std::string& input) {
  plan.include("cohort/kernel/recipes/partial.hpp");
  plan.wrap_alias("recipe", "partial_recipe");
  plan.wrap_alias("wide_recipe", "partial_recipe");
  kernel_group& group = plan.kernels();
  group.include("cohort/kernel/sharded/join.hpp");
  group.alias("partial_arrays", "arrays<" + input + ", output, recipe>");
  group.constant("Finishes", Finishes);
  COHORT_KERNEL(group, join_ranks_entry<partial_arrays, Finishes>);
  // The last kernel with a policy shows the plan's, which is not the join's.
  std::ranges::rotate(group.kernels, group.kernels.end() - 1);
}

template <bool Finishes = true>
auto joiner_of(const plan_launcher& launcher, const recipe_source& recipe_of, const cohort_call& call) {
  return rank_joiner<partial_arrays, Finishes>{launcher, recipe_of ? recipe_of(call) : recipe{}};
}

// The call, with its partials in the place of its output.
cohort_call writing(cohort_call call, const operand& out, void* partials, index count) {
  call.outputs[out.place] = {partials, static_cast<std::size_t>(count)};
  return call;
}

// A plan of its own for the step that writes partials, where that is not the call's main work.
class partial_plan {
 public:
  template <class Describe>
  partial_plan(description& main, bool takes_policy, Describe describe) {
    cohort_signature signature = main.signature();
    if (!takes_policy) {
      signature.tuning = nullptr;
      std::ranges::fill(signature.policy, cohort_setting{});
    }
    plan_ = inner_plan(main, signature, [&](description& own) {
      own.stops_early = true;
      describe(own);
      recipe_of_ = own.recipe_of;
    });
  }

  void run(plan_launcher& launcher, const cohort_call& call) const {
    launcher.on(launcher.machine().with(*plan_), [&] { plan_->run(launcher, call); });
  }

  // Its kernel lies in this plan too.
  template <bool Finishes>
  struct joiner : rank_joiner<partial_arrays, Finishes> {
    const plan* own;

    void start(plan_launcher& launcher, const join_shape& shape) const {
      launcher.on(launcher.machine().with(*own),
                  [&] { rank_joiner<partial_arrays, Finishes>::start(launcher, shape); });
    }
  };

  template <bool Finishes>
  [[nodiscard]] joiner<Finishes> joiner_for(const plan_launcher& launcher, const cohort_call& call) const {
    return {joiner_of<Finishes>(plan_launcher{launcher.machine().with(*plan_)}, recipe_of_, call), plan_.get()};
  }

 private:
  std::shared_ptr<const plan> plan_;
  recipe_source recipe_of_;
};

index columns_of(description& plan) { return std::max(take_columns(plan), index{1}); }

// `own` is the host code of any reduction whose results every rank has a part of.
void join_everywhere(description& plan, const host_code& own, const std::string& input, index columns,
                     bool has_positions) {
  stop_early<true>(plan, input);
  if (has_positions) declare_starts(plan.kernels());
  plan.run = [=, values = input_named(plan, "values"), out = output_named(plan, "out"), recipe_of = plan.recipe_of,
              is_reproducible = !has_positions && plan.take_flag("reproducible")](plan_launcher& launcher,
                                                                                  const cohort_call& call) {
    peers& ranks = ranks_with_rows(launcher, values, call, columns, is_reproducible);
    const plain_output results = plain_output_of(out, call);
    if (has_positions)
      require_index_room(launcher.name(), ranks.all_rows(),
                         {out.type.bytes, out.type.family == family::signed_integer});
    // The plain call's checks see the real output. Partials may be of another size, and overlap nothing.
    if (launcher.rehearses()) launcher.for_a_while([&] { own(launcher, call); });
    reduce_shards(launcher, ranks, joiner_of(launcher, recipe_of, call), results, has_positions,
                  [&](void* partials) { own(launcher, writing(call, out, partials, results.size)); });
  };
}

template <bool HasPositions>
void describe_reduction(description& plan) {
  const host_code own = describe_shard(plan);
  join_everywhere(plan, own, picked_values, columns_of(plan), HasPositions);
}

void describe_segmented_reduction(description& plan) {
  const host_code own = describe_shard(plan);
  plan.include("cohort/kernel/segments/own_segments.hpp");
  plan.wrap_alias("recipe", "choosing_recipe");
  kernel_group& group = plan.kernels();
  declare_starts(group);
  group.include("cohort/kernel/sharded/segments.hpp");
  COHORT_KERNEL(group, divide_shard_entry<offset_array>);
  const partial_plan parts{plan, true, [](description& for_parts) {
                             describe_shard(for_parts);
                             stop_early<true>(for_parts, picked_values);
                           }};

  plan.run = [=, values = input_named(plan, "values"),
              offsets = input_operand<offset_array>{input_named(plan, "offsets")},
              out = output_operand<output>{output_named(plan, "out")}, columns = columns_of(plan),
              is_reproducible = plan.take_flag("reproducible")](plan_launcher& launcher, const cohort_call& call) {
    peers& ranks = ranks_with_rows(launcher, values, call, columns, is_reproducible);
    const auto by_offsets = [&](cohort_call changed, const void* memory, std::size_t count) {
      changed.inputs[offsets.place] = {memory, count};
      return changed;
    };
    const auto [memory, count] = call.inputs[offsets.place];
    reduce_shard_segments(
        launcher, ranks, parts.joiner_for<true>(launcher, call), offsets(call), {memory, offsets.type.bytes}, out(call),
        plain_output_of(out, call), columns,
        [&, all = count](const void* whole, const own_segments* which) {
          own(launcher, by_offsets(passing_address(call, which), whole, all));
        },
        [&](const void* part, void* partials) {
          parts.run(launcher, by_offsets(writing(call, out, partials, columns), part, 2));
        });
  };
}

void describe_scan(description& plan) {
  const host_code own = describe_shard(plan);
  const bool reverses = plan.take_flag("reverse");
  plan.include("cohort/kernel/recipes/partial.hpp");
  plan.wrap_alias("recipe", "continuing_recipe", ", accumulator");
  const partial_plan totals{plan, false, [](description& for_totals) {
                              describe_shard(for_totals, "reduce");
                              stop_early<false>(for_totals, picked_values);
                            }};

  plan.run = [=, values = input_named(plan, "values"), out = output_named(plan, "out"), columns = columns_of(plan)](
                 plan_launcher& launcher, const cohort_call& call) {
    scan_shards(
        launcher, ranks_with_rows(launcher, values, call, columns), totals.joiner_for<false>(launcher, call), columns,
        reverses, [&](void* partials) { totals.run(launcher, writing(call, out, partials, columns)); },
        [&](const void* before) { own(launcher, passing_address(call, before)); });
  };
}

void describe_histogram(description& plan) {
  const host_code own = describe_shard(plan);
  if (plan.has_input("weights")) return join_everywhere(plan, own, "addend_array", 1, false);
  plan.run = [=, out = output_named(plan, "out")](plan_launcher& launcher, const cohort_call& call) {
    count_shards(launcher, *launcher.machine().ranks, plain_output_of(out, call), [&] { own(launcher, call); });
  };
}

const table_row rows[]{
    {"sharded_reduce", policy_info_of<reduce_policy>(), describe_reduction<false>},
    {"sharded_argmin", policy_info_of<reduce_policy>(), describe_reduction<true>},
    {"sharded_argmax", policy_info_of<reduce_policy>(), describe_reduction<true>},
    {"sharded_scatter_reduce", policy_info_of<scatter_reduce_policy>(), describe_reduction<false>},
    {"sharded_segmented_reduce", policy_info_of<segmented_reduce_policy>(), describe_segmented_reduction},
    {"sharded_inclusive_scan", policy_info_of<scan_policy>(), describe_scan},
    {"sharded_exclusive_scan", policy_info_of<scan_policy>(), describe_scan},
    {"sharded_histogram", policy_info_of<histogram_policy>(), describe_histogram,
     &policy_info_of<scatter_reduce_policy>()},
};

}  // namespace
}  // namespace cohort::detail::capi
