// Bad input to the calls that take names.
#include <cstring>
#include <vector>

#include "plans.hpp"

namespace {

TEST(NamedRefusals, ANameThatIsUnknownMissingOrRepeated) {
  const auto refused = refusals_from(named_sums);
  refused("algorithm is a null pointer", [](auto& s) { s.algorithm = nullptr; });
  refused("no algorithm 'sum', only", [](auto& s) { s.algorithm = "sum"; });
  refused("reduce: it has no use for the input 'offsets'", [](auto& s) { s.algorithm = "reduce"; });
  refused("the input 'values' is missing", [](auto& s) { s.inputs[0].name = "value"; });
  refused("the output 'out' is missing", [](auto& s) { s.outputs[0] = {}; });
  refused("no use for the output 'count'", [](auto& s) { s.outputs[7] = {"count"}; });
  refused("no use for the scalar 'k'", [](auto& s) { s.scalars[0] = {"k"}; });
  refused("no use for the function 'less'", [](auto& s) { s.functions[3] = {"less", "plus"}; });
  refused("no use for the option 'reverse'", [](auto& s) { s.options[15] = {"reverse", 0}; });
  refused("the input 'values' is given twice", [](auto& s) { s.inputs[2] = s.inputs[0]; });
  refused("needs one of", [](auto& s) { s.inputs[1] = {}; });
  refused("needs one of", [](auto& s) { s.scalars[0] = {"segment_size"}; });
  refused("the input 'ends' is missing", [](auto& s) { s.inputs[1].name = "begins"; });
  refused("no built-in operator 'max'", [](auto& s) { s.functions[0] = {"op", "max"}; });
  refused("a function has no role", [](auto& s) { s.functions[0] = {.name = "maximum"}; });
  refused("has no most_passes", [](auto& s) { s.policy[0] = {"most_passes", 2}; });

  const cohort_field* fields = nullptr;
  EXPECT_TRUE(failed_with(cohort_algorithm_policy("sum", &fields), COHORT_BAD_ARGUMENT, "segmented_reduce"));
}

TEST(NamedRefusals, ATypeOrNumberThatMakesNoSense) {
  const auto refused = refusals_from(named_sums);
  refused("the input 'values' has no type", [](auto& s) { s.inputs[0].type = COHORT_DEFAULT_TYPE; });
  refused("the type of out is -1", [](auto& s) { std::memset(&s.outputs[0].type, 0xff, sizeof(cohort_type_kind)); });
  refused("is not COHORT_CUSTOM", [](auto& s) { s.inputs[0].size = 4; });
  refused("must be an integer", [](auto& s) { s.inputs[1].type = COHORT_FLOAT32; });
  refused("segment_size must be an integer",
          [](auto& s) { s.inputs[1] = {}, s.scalars[0] = {"segment_size", COHORT_BOOL}; });
  refused("one type", [](auto& s) { s.inputs[1].name = "begins", s.inputs[2] = {"ends", COHORT_INT64}; });
  refused("columns is -3", [](auto& s) { s.options[0] = {"columns", -3}; });
  refused("reproducible is 2", [](auto& s) { s.options[0] = {"reproducible", 2}; });
  refused("accumulator is 99", [](auto& s) { s.options[0] = {"accumulator", 99}; });
  refused("all be custom", [](auto& s) { s.options[0] = {"accumulator", COHORT_CUSTOM}; });
  refused("block_threads is 0", [](auto& s) { s.policy[0] = {"block_threads", 0}; });
  refused("block_threads is 4294967328", [](auto& s) { s.policy[0] = {"block_threads", (1LL << 32) + 32}; });
  refused("evicts_input is -1", [](auto& s) { s.policy[0] = {"evicts_input", -1}; });
  refused("reserved", [](auto& s) { s.reserved[7] = 1; });
}

TEST(NamedRefusals, ABadCustomTypeOrOperator) {
  const auto refused = refusals_from(named_affine_scan);
  refused("values.size is 513", [](auto& s) { s.inputs[0].size = 513; });
  refused("power of two", [](auto& s) { s.inputs[0].alignment = 3; });
  refused("all be custom", [](auto& s) { s.outputs[0] = {"out", COHORT_CUSTOM, 16, 4}; });
  refused("operator of its own", [](auto& s) { s.functions[0] = {}; });
  refused("identifier", [](auto& s) { s.functions[0].name = "then(); int x"; });
  refused("identifier", [](auto& s) { s.functions[0].name = nullptr; });
  refused("no code", [](auto& s) { s.functions[0] = {"op", "then", nullptr, "bytes", 0}; });
  refused("both source and LTO-IR", [](auto& s) { s.functions[0] = {"op", "then", "", "bytes", 5}; });
  refused("needs an initial value", [](auto& s) { s.algorithm = "exclusive_scan"; });
}

TEST(NamedRefusals, ABadCallLeavesTheOutputAlone) {
  const auto plan = compile(named_sums);
  std::vector values{1, 2, 3, 4}, out{-1, -1}, offsets{0, 1, 4}, descending{0, 3, 2};
  const cohort_call good{.inputs = {input_of(values), input_of(offsets)},
                         .outputs = {output_of(out)},
                         .check = COHORT_CHECKED,
                         .host_arrays = 1};
  const auto refused = [&](const char* cause, auto change) {
    cohort_call call = good;
    change(call);
    EXPECT_TRUE(failed_with(cohort_launch(plan.get(), &call), COHORT_BAD_ARGUMENT, cause)) << cause;
    EXPECT_EQ(out, (std::vector{-1, -1}));
  };
  refused("out has 2 items", [](auto& call) { call.inputs[1].count = 2; });
  refused("offsets[2]", [&](auto& call) { call.inputs[1] = input_of(descending); });
  refused("offsets is a null pointer", [](auto& call) { call.inputs[1].data = nullptr; });
  refused("out is a null pointer", [](auto& call) { call.outputs[0].data = nullptr; });
  refused("not aligned", [&](auto& call) { call.inputs[0] = {reinterpret_cast<char*>(values.data()) + 1, 3}; });
  refused("overlaps values", [&](auto& call) { call.outputs[0].data = values.data() + 2; });
  refused("overlaps offsets", [&](auto& call) { call.outputs[0].data = offsets.data() + 1; });
  refused("inputs[7] is given", [&](auto& call) { call.inputs[7] = input_of(values); });
  refused("scalars[0] is given", [&](auto& call) { call.scalars[0] = values.data(); });
  refused("may be at most", [](auto& call) { call.inputs[0].count = ~std::size_t{0}; });
  refused("may be at most", [](auto& call) { call.inputs[1].count = std::size_t{1} << 62; });
  refused("check is 3", [](auto& call) { call.check = static_cast<cohort_check>(3); });
  refused("reserved", [](auto& call) { call.reserved[6] = 1; });
  EXPECT_TRUE(failed_with(cohort_launch(plan.get(), nullptr), COHORT_BAD_ARGUMENT, "call is a null pointer"));
  EXPECT_TRUE(failed_with(cohort_launch(nullptr, &good), COHORT_BAD_ARGUMENT, "plan is a null pointer"));

  const cohort_arguments arguments{};
  EXPECT_TRUE(failed_with(cohort_run(plan.get(), &arguments), COHORT_BAD_ARGUMENT, "takes a cohort_call"));
  EXPECT_TRUE(failed_with(cohort_launch(build(segment_sums).get(), &good), COHORT_BAD_ARGUMENT, "cohort_arguments"));
}

}  // namespace
