#include "program.hpp"

#include <algorithm>
#include <array>

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace cohort::detail::capi {
namespace {

constexpr std::array<std::string_view, COHORT_MEAN + 1> built_in_operators{
    "plus", "multiplies", "minimum", "maximum", "bit_and", "bit_or", "bit_xor", "plus"};

std::string includes(const description& plan) {
  std::string source = "#include <jit/bools.hpp>\n#include <jit/exports.hpp>\n#include <jit/parts.hpp>\n";
  const auto add = [&](bool needed, std::string_view name) {
    if (needed) source += fmt::format("#include <{}.hpp>\n", name);
  };
  const auto is_narrow = [](const item_type& type) { return type.family == family::floating && type.bytes == 2; };
  const bool reduces = plan.algorithm == COHORT_REDUCE || plan.is_search();
  add(std::ranges::any_of(std::array{plan.input, plan.output, plan.accumulator, plan.edge, plan.init}, is_narrow),
      "jit/narrow_floats");
  add(!plan.field_shapes.empty(), "jit/fields");
  add(plan.bins == COHORT_STEPS, "jit/steps");
  add(reduces, "cohort/kernel/reduce/whole");
  add(reduces, "cohort/kernel/reduce/segmented");
  add(reduces && plan.columns > 0, "cohort/kernel/reduce/columns");
  add(reduces && plan.segments == COHORT_BOUNDS, "cohort/kernel/reduce/bounds");
  add(plan.is_scan() || plan.segments == COHORT_BOUNDS, "cohort/kernel/scan/scan");
  add(plan.is_scan() && plan.segments == COHORT_BOUNDS, "cohort/kernel/segments/rerouted");
  add(plan.algorithm == COHORT_HISTOGRAM, "cohort/kernel/histogram/histogram");
  if (plan.op == COHORT_SOURCE) source += fmt::format("#include <{}>\n", operator_file);
  if (plan.op == COHORT_LTO_IR) {
    source += fmt::format("extern \"C\" __device__ void {}(const void*, const void*, void*);\n", plan.op_name);
  }
  return source;
}

// With an operator in C++, the custom type is the one that it returns.
std::string custom_type(const description& plan) {
  if (plan.input.family != family::custom) return "";
  return fmt::format(fmt::runtime(plan.op == COHORT_LTO_IR ? "using custom = opaque<{0}, {1}>;\n" : R"(
using custom = decltype(result_of(::{2}));
static_assert(sizeof(custom) == {0}, "cohort: the operator's type does not have the {0} bytes of the items");
static_assert(alignof(custom) <= {1}, "cohort: the operator's type needs more than the items' alignment of {1}");
)"),
                     plan.input.bytes, plan.input.alignment, plan.op_name);
}

std::string fields_check(const description& plan) {
  if (plan.op != COHORT_SOURCE || plan.field_shapes.empty()) return "";
  return fmt::format(R"(static_assert(may_have_fields<custom, {}>(),
              "cohort: the operator's type has other fields than the items, which hold {}");
)",
                     fmt::join(plan.field_shapes, ", "), plan.field_names);
}

std::string array_type(const item_type& item) {
  return item.family == family::boolean ? "bool_array" : fmt::format("const {}*", item.spelling);
}

std::string operator_type(const description& plan) {
  if (!plan.has_own_operator()) return fmt::format("using operation = {}_operator;\n", built_in_operators[plan.op]);
  const char* body = plan.op == COHORT_SOURCE
                         ? "return ::{}(left, right);"
                         : "auto result = blank<accumulator>(); ::{}(&left, &right, &result); return result;";
  return fmt::format(R"(struct operation {{
  COHORT_DEVICE accumulator operator()(accumulator left, accumulator right) const {{ {} }}
}};
)",
                     fmt::format(fmt::runtime(body), plan.op_name));
}

std::string recipe_types(const description& plan) {
  if (plan.is_search()) {
    return fmt::format(R"(using recipe = padded<position_recipe<{0}, unsigned>>;
using wide_recipe = padded<position_recipe<{0}, index>>;
)",
                       plan.algorithm == COHORT_ARGMAX);
  }
  if (plan.bins == COHORT_STEPS) {
    return fmt::format("using step_rule = stepped_bins<{}, {}>;\n", plan.edge.spelling, plan.accumulator.spelling);
  }
  if (!plan.is_fold()) return "";
  return fmt::format(R"(using accumulator = accumulator_for<{}, input_item, output_item>;
{}using recipe = padded<{}{}, accumulator>>;
using mean_output = means<output_item, {}, {}>;
)",
                     plan.accumulator.spelling, operator_type(plan),
                     plan.reproducible ? "reproducible_recipe<" : "fold_recipe<operation, ",
                     plan.has_init ? fmt::format("stored_init<{}, accumulator>", plan.init.spelling) : "absent",
                     plan.offset.spelling, plan.columns > 0);
}

// Gives the stand-ins' names their real meanings.
std::string assemble(const description& plan, std::string_view head, std::string_view types,
                     std::span<const entry_name* const> entries) {
  std::string source = fmt::format(R"({}
namespace cohort::detail::capi {{
using offset_array = const {}*;
using edge_array = {};
{})",
                                   head, plan.offset.spelling, array_type(plan.edge), types);
  for (std::size_t i = 0; i < entries.size(); ++i) {
    source += fmt::format("using entry_{} = {};\n", i, entries[i]->spelling);
    if (entries[i]->call_bytes > 0) {
      source += fmt::format("static_assert(sizeof(entry_{}::call) == {});\n", i, entries[i]->call_bytes);
    }
  }
  return source + "}\n";
}

}  // namespace

program write_program(const description& plan, std::string_view selector, std::span<const entry_name* const> entries) {
  const std::string types = fmt::format(R"({}{}using input_item = {};
using output_item = {};
using input = {};
using output = output_item*;
{}{})",
                                        custom_type(plan), fields_check(plan), plan.input.spelling,
                                        plan.output.spelling, array_type(plan.input), recipe_types(plan), selector);
  return {assemble(plan, includes(plan), types, entries), entries.size(), plan.op == COHORT_SOURCE ? plan.op_code : "",
          plan.op == COHORT_LTO_IR ? plan.op_code : ""};
}

program write_check(const description& plan, const entry_name& entry) {
  const char* head = R"(#include <jit/bools.hpp>
#include <jit/exports.hpp>
#include <jit/narrow_floats.hpp>
#include <cohort/kernel/check/find_fault.hpp>
)";
  return {assemble(plan, head, "", std::array{&entry}), 1};
}

}  // namespace cohort::detail::capi
