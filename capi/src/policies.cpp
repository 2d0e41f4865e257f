#include "policies.hpp"

#include <algorithm>
#include <limits>
#include <vector>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <cohort/host/error.hpp>
#include <cohort/tuning/problem.hpp>

namespace cohort::detail::capi {
namespace {

using nlohmann::json;

constexpr int tuning_version = 1;

const field_info* find_field(const std::vector<field_info>& list, std::string_view name) {
  const auto found = std::ranges::find(list, name, &field_info::name);
  return found == list.end() ? nullptr : &*found;
}

// The cause quotes the file, which may hold any bytes, so it is cut to one short line of plain text.
template <class... Parts>
[[noreturn]] void refuse_file(const Parts&... parts) {
  constexpr std::size_t longest = 300;
  std::string cause = (fmt::to_string(parts) + ...);
  if (cause.size() > longest) cause.replace(longest, std::string::npos, "...");
  std::ranges::replace_if(cause, [](unsigned char byte) { return byte < ' ' || byte > '~'; }, '?');
  fail("the tuning file", cause);
}

bool is_enumerator(const std::string& name, const schema::enumeration& type) {
  return name.find(',') == std::string::npos &&
         fmt::format(", {},", type.enumerators).find(", " + name + ",") != std::string::npos;
}

// Only a number, a flag or a known name comes out of the file, so none of its text is compiled.
std::string spell(const json& value, const field_info& field) {
  if (field.enumeration.name != nullptr) {
    const auto name = value.get<std::string>();
    if (!is_enumerator(name, field.enumeration)) refuse_file("'", field.name, "' cannot be '", name, "'");
    return fmt::format("{}::{}", field.enumeration.name, name);
  }
  constexpr json::number_unsigned_t most = std::numeric_limits<int>::max();
  const bool fits =
      field.is_flag ? value.is_boolean() : value.is_number_unsigned() && value.get<json::number_unsigned_t>() <= most;
  if (!fits) refuse_file("'", field.name, "' cannot be ", value.is_primitive() ? value.dump() : value.type_name());
  return value.dump();
}

// Statements that give `variable` the members of a section. One that the file lacks keeps the value that it has.
std::string assignments(const json& file, const char* section, const std::vector<field_info>& known,
                        std::string_view variable) {
  const json& members = file.at(section);
  if (!members.is_object()) refuse_file("'", section, "' cannot be ", members.type_name());
  std::string source;
  for (const auto& [name, value] : members.items()) {
    const field_info* field = find_field(known, name);
    if (field == nullptr) refuse_file("'", section, "' has a member that this release does not know: '", name, "'");
    source += fmt::format("    {}.{} = {};\n", variable, field->name, spell(value, *field));
  }
  return source;
}

std::string tuned_choice(const policy_info& policy, const char* text) try {
  const json file = json::parse(text);
  if (!file.is_object() || file.value("format", "") != "cohort-tuning") refuse_file("'format' is not 'cohort-tuning'");
  if (const auto version = spell(file.at("version"), {"version"}); version != std::to_string(tuning_version)) {
    refuse_file("'version' is ", version, ", but this release reads ", tuning_version);
  }
  if (const auto type = file.at("policy_type").get<std::string>(); type != policy.name) {
    refuse_file("it holds a ", type, ", but this algorithm takes a ", policy.name);
  }
  const std::string tuned = assignments(file, "problem", fields_of<problem>(), "tuned");
  return fmt::format("    problem tuned;\n{}    if (p == tuned) {{\n{}    }}\n", tuned,
                     assignments(file, "best", policy.fields, "policy"));
} catch (const json::exception& error) {
  refuse_file(error.what());
}

}  // namespace

std::string selector_source(const policy_info& policy, std::string_view algorithm, const char* tuning,
                            std::span<const cohort_setting> settings) {
  std::string changes = tuning != nullptr ? tuned_choice(policy, tuning) : "";
  for (const auto& [name, value] : settings) {
    if (name == nullptr) continue;
    const field_info* field = find_field(policy.fields, name);
    if (field == nullptr) fail(algorithm, "a ", policy.name, " has no ", name);
    changes += fmt::format("    policy.{} = {};\n", field->name,
                           field->is_flag ? checked_size(value, algorithm, name, 0, 1)
                                          : checked_size(value, algorithm, name, 1, std::numeric_limits<int>::max()));
  }
  return fmt::format(R"(struct selector {{
  constexpr {0} operator()(problem p) const {{
    auto policy = default_{0}(p);
{1}    return policy;
  }}
}};
)",
                     policy.name, changes);
}

std::vector<cohort_field> list_fields(const policy_info& policy, const fact_list* facts) {
  std::vector<cohort_field> list(policy.fields.size() + 1);
  for (int i = 0; const field_info& field : policy.fields) {
    const int value = facts != nullptr ? static_cast<int>((*facts)[size_facts + i]) : field.declared_value;
    list[i++] = {field.name, value, field.is_flag ? 1 : 0};
  }
  return list;
}

}  // namespace cohort::detail::capi
