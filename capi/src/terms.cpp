#include "terms.hpp"

#include <functional>
#include <set>
#include <span>
#include <string_view>

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace cohort::detail::capi {
namespace {

// A signature lists its entries in any order, so their lines are sorted. line_of(entry) may be empty.
std::string lines_of(const auto& entries, auto line_of) {
  std::set<std::string> lines;
  for (const auto& each : entries) lines.insert(line_of(each));
  return fmt::format("{}", fmt::join(lines, ""));
}

std::string type_line(const operand& each) {
  if (!each) return {};
  return fmt::format(
      "the type of {}\t{}\n", each.name,
      each.type.family == family::custom ? fmt::format("{} bytes", each.type.bytes) : each.type.spelling);
}

// LTO-IR differs with the GPU that it is for, and its name with the compiler that wrote it.
std::string function_line(const cohort_function& each) {
  if (each.role == nullptr) return {};
  if (each.lto_ir != nullptr) return fmt::format("{}\tits own\n", each.role);
  if (each.source == nullptr) return fmt::format("{}\t{}\n", each.role, each.name);
  return fmt::format("{}\t{} in a source with the hash {:x}\n", each.role, each.name,
                     std::hash<std::string_view>{}(each.source));
}

std::string option_line(const cohort_setting& each) {
  return each.name != nullptr && each.value != 0 ? fmt::format("{}\t{}\n", each.name, each.value) : "";
}

std::string value_of(const scalar_operand& scalar, const cohort_call& call) {
  const item_type& type = scalar.type;
  if (type == type_of(COHORT_FLOAT32)) return fmt::to_string(scalar.value_or(0.0F, call));
  if (type == type_of(COHORT_FLOAT64)) return fmt::to_string(scalar.value_or(0.0, call));
  if (!type.is_integral()) {
    const std::span bytes{static_cast<const unsigned char*>(call.scalars[scalar.place]), type.bytes};
    return fmt::format("the bytes {:02x}", fmt::join(bytes, " "));
  }
  const unsigned long long bits = scalar.value_or(0ULL, call);
  return type.family == family::signed_integer ? fmt::to_string(scalar.sign_extended(bits)) : fmt::to_string(bits);
}

}  // namespace

// A difference is reported by its first line, and the inputs' types decide many of the others.
std::string terms_of(const cohort_signature& given, const operand_lists& operands) {
  return lines_of(operands.inputs, type_line) + lines_of(given.functions, function_line) +
         lines_of(operands.outputs, type_line) + lines_of(operands.scalars, type_line) +
         lines_of(given.options, option_line);
}

std::string terms_of(const cohort_call& call, const operand_lists& operands) {
  return lines_of(operands.scalars, [&](const operand& each) {
    const bool is_told = each && each.type.family != family::custom && call.scalars[each.place] != nullptr;
    return is_told ? fmt::format("{}\t{}\n", each.name, value_of({each}, call)) : "";
  });
}

}  // namespace cohort::detail::capi
