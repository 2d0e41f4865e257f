#include "parts/operators.hpp"

#include <algorithm>
#include <array>

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace cohort::detail::capi {
namespace {

constexpr std::array<std::string_view, 7> built_in_operators{"plus",    "multiplies", "minimum", "maximum",
                                                             "bit_and", "bit_or",     "bit_xor"};

}  // namespace

void take_type_from(description& plan, std::string_view whose, std::string_view type, const item_type& custom) {
  std::string lines = fmt::format(R"(using {3} = {2};
static_assert(sizeof({3}) == {0}, "cohort: the {4}'s type does not have the {0} bytes of the items");
static_assert(alignof({3}) <= {1}, "cohort: the {4}'s type needs more than the items' alignment of {1}");
)",
                                  custom.bytes, custom.alignment, type, custom.spelling, whose);
  if (!custom.field_shapes.empty()) {
    plan.include("jit/fields.hpp");
    lines += fmt::format(R"(static_assert(may_have_fields<{}, {}>(),
              "cohort: the {}'s type has other fields than the items, which hold {}");
)",
                         custom.spelling, fmt::join(custom.field_shapes, ", "), whose, custom.field_names);
  }
  plan.define_custom(custom, lines);
}

void define_operator(description& plan, const function& op, const item_type& values, std::string_view operand_type) {
  if (op.is_built_in()) {
    const bool is_common = std::ranges::count(built_in_operators, op.name) > 0;
    if (!is_common && !op.is_default) {
      fail(plan.name, "it has no built-in operator '", op.name, "', and op has no source or LTO-IR");
    }
    plan.require(values.family != family::custom, "a custom type needs an operator of its own");
    return plan.alias("operation", is_common ? op.name + "_operator" : op.name);
  }
  plan.link(op);
  if (op.has_source && values.family == family::custom) {
    take_type_from(plan, "operator", fmt::format("decltype(result_of(::{}))", op.name), values);
  }
  const std::string body = op.has_source
                               ? fmt::format("return ::{}(left, right);", op.name)
                               : fmt::format("auto result = blank<{}>(); ::{}(&left, &right, &result); return result;",
                                             operand_type, op.name);
  plan.define(
      fmt::format("struct operation {{\n  COHORT_DEVICE {0} operator()({0} left, {0} right) const {{ {1} }}\n}};",
                  operand_type, body));
}

function take_test(description& plan, std::string_view role) {
  function test = plan.take_function(role, role);
  if (test.is_built_in() && !test.is_default) {
    fail(plan.name, "it has no built-in ", role == "less" ? "comparator" : "function", " '", test.name, "', and ", role,
         " has no source or LTO-IR");
  }
  return test;
}

void define_test(description& plan, std::string_view name, std::string_view whose, const function& test,
                 const item_type& items, int arity) {
  if (items.family == family::complex)
    fail(plan.name, "complex numbers take no ", whose, "; give them as a custom type");
  plan.link(test, arity);
  if (test.has_source && items.family == family::custom) {
    take_type_from(plan, whose, fmt::format("decltype(operand_of(::{}))", test.name), items);
  }
  const auto list = [&](std::string_view prefix) {
    return arity == 1 ? fmt::format("{}item", prefix) : fmt::format("{0}left, {0}right", prefix);
  };
  const std::string body =
      test.has_source ? fmt::format("return ::{}({});", test.name, list(""))
                      : fmt::format("bool result = false; ::{}({}, &result); return result;", test.name, list("&"));
  plan.define(fmt::format(R"(struct {} {{
  using key = widened<{}>;
  COHORT_DEVICE bool operator()({}) const {{ {} }}
}};)",
                          name, items.spelling, list("const key& "), body));
}

bool is_bitwise(const function& op) { return op.is_built_in() && op.name.starts_with("bit_"); }

bool are_alike(const item_type& a, const item_type& b) {
  return a.is_real() ? b.is_real() : a.family == family::complex ? b.family == a.family : a == b;
}

}  // namespace cohort::detail::capi
