#include "signature.hpp"

#include <algorithm>
#include <cctype>

#include <fmt/format.h>

#include "reserved.hpp"

namespace cohort::detail::capi {
namespace {

const char* name_of(const cohort_function& entry) { return entry.role; }
const char* name_of(const auto& entry) { return entry.name; }

// The first entry of this name, or null.
template <class Entry, std::size_t N>
const Entry* find(const Entry (&list)[N], std::string_view wanted) {
  const Entry* found =
      std::ranges::find_if(list, [&](const Entry& entry) { return name_of(entry) && name_of(entry) == wanted; });
  return found == list + N ? nullptr : found;
}

// Calls f(list, kind, entry) for each entry that has a name, in the lists that an algorithm takes from.
void for_each_entry(const cohort_signature& given, auto f) {
  const auto go_through = [&](const auto& list, std::string_view kind) {
    for (const auto& entry : list) {
      if (name_of(entry) != nullptr) f(list, kind, entry);
    }
  };
  go_through(given.inputs, "input");
  go_through(given.outputs, "output");
  go_through(given.scalars, "scalar");
  go_through(given.functions, "function");
  go_through(given.options, "option");
}

bool is_identifier(std::string_view text) {
  const auto fits = [](unsigned char c) { return c < 128 && (std::isalnum(c) != 0 || c == '_'); };
  return !text.empty() && std::ranges::all_of(text, fits) && std::isdigit(text.front()) == 0;
}

}  // namespace

signature_reader::signature_reader(const cohort_signature& given) : name(given.algorithm), given_(given) {
  require_unused(name, given.reserved);
  for_each_entry(given, [&](const auto& list, std::string_view kind, const auto& entry) {
    if (find(list, name_of(entry)) != &entry) fail(name, "the ", kind, " '", name_of(entry), "' is given twice");
  });
  for (const cohort_function& entry : given.functions) {
    require(entry.role != nullptr || (entry.name == nullptr && entry.source == nullptr && entry.lto_ir == nullptr),
            "a function has no role");
  }
  for (int i = 0; i < COHORT_MOST_OPERANDS; ++i) {
    operands.inputs[i].name = fmt::format("inputs[{}]", i);
    operands.outputs[i].name = fmt::format("outputs[{}]", i);
    operands.scalars[i].name = fmt::format("scalars[{}]", i);
  }
}

void signature_reader::require(bool holds, std::string_view cause) const {
  if (!holds) fail(name, cause);
}

void signature_reader::require_type_of(const operand& model, const operand& other) const {
  if (other.type != model.type) fail(name, other.name, " must have the type of ", model.name);
}

bool signature_reader::has_input(std::string_view wanted) const { return find(given_.inputs, wanted) != nullptr; }

bool signature_reader::has_scalar(std::string_view wanted) const { return find(given_.scalars, wanted) != nullptr; }

bool signature_reader::has_option(std::string_view wanted) const { return find(given_.options, wanted) != nullptr; }

template <class Entry, std::size_t N>
const Entry* signature_reader::take(const Entry (&list)[N], std::string_view wanted) {
  const Entry* found = find(list, wanted);
  taken_.insert(found);
  return found;
}

operand signature_reader::take_operand(const cohort_operand (&list)[COHORT_MOST_OPERANDS], std::string_view kind,
                                       std::string_view wanted, const item_type& usual, std::size_t most_bytes) {
  const cohort_operand* found = take(list, wanted);
  if (found == nullptr) fail(name, "the ", kind, " '", wanted, "' is missing");
  item_type type = checked_type(*found, name, most_bytes);
  if (!type.is_given()) type = usual;
  if (!type.is_given()) fail(name, "the ", kind, " '", wanted, "' has no type");
  has_narrow_floats_ |= type.is_narrow_float();
  return {std::string{wanted}, type, static_cast<int>(found - list)};
}

operand signature_reader::place_input(std::string_view wanted, std::size_t most_bytes) {
  const operand found = take_operand(given_.inputs, "input", wanted, {}, most_bytes);
  return operands.inputs[found.place] = found;
}

operand signature_reader::place_output(std::string_view wanted, const item_type& usual, std::size_t most_bytes) {
  const operand found = take_operand(given_.outputs, "output", wanted, usual, most_bytes);
  return operands.outputs[found.place] = found;
}

scalar_operand signature_reader::take_scalar(std::string_view wanted, const item_type& usual) {
  const operand found = take_operand(given_.scalars, "scalar", wanted, usual);
  return {operands.scalars[found.place] = found};
}

count_operand signature_reader::take_count(std::string_view wanted) {
  const scalar_operand found = take_scalar(wanted, type_of(COHORT_INT64));
  if (!found.type.is_integer()) fail(name, "the type of ", wanted, " must be an integer");
  return {found};
}

index signature_reader::take_number(std::string_view wanted, index most) {
  const cohort_setting* found = take(given_.options, wanted);
  return found == nullptr ? 0 : checked_size(found->value, name, wanted, 0, most);
}

item_type signature_reader::take_type(std::string_view wanted) {
  item_type type = type_of(static_cast<cohort_type_kind>(take_number(wanted, COHORT_CUSTOM)));
  has_narrow_floats_ |= type.is_narrow_float();
  return type;
}

function signature_reader::take_function(std::string_view role, std::string_view usual) {
  const cohort_function* found = take(given_.functions, role);
  if (found == nullptr) return {std::string{usual}, true};
  if (found->name == nullptr || !is_identifier(found->name)) fail(name, "the name of ", role, " must be an identifier");
  if ((found->lto_ir == nullptr) != (found->lto_ir_bytes == 0)) fail(name, "the LTO-IR of ", role, " has no code");
  if (found->source != nullptr && found->lto_ir != nullptr) fail(name, role, " has both source and LTO-IR");
  function taken{found->name};
  taken.has_source = found->source != nullptr;
  if (taken.has_source) taken.source = found->source;
  if (found->lto_ir != nullptr) taken.lto_ir.assign(static_cast<const char*>(found->lto_ir), found->lto_ir_bytes);
  taken.is_default = taken.is_built_in() && taken.name == usual;
  return taken;
}

void signature_reader::refuse_the_rest() const {
  for_each_entry(given_, [&](const auto& /*list*/, std::string_view kind, const auto& entry) {
    if (taken_.contains(&entry)) return;
    throw unknown_name{name_of(entry),
                       fmt::format("cohort: {}: it has no use for the {} '{}'", name, kind, name_of(entry))};
  });
}

}  // namespace cohort::detail::capi
