#include "policies.hpp"

#include <algorithm>
#include <limits>
#include <map>
#include <vector>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <cohort/host/error.hpp>
#include <cohort/tuning/histogram.hpp>
#include <cohort/tuning/reduce.hpp>
#include <cohort/tuning/scan.hpp>
#include <cohort/tuning/segmented_reduce.hpp>

namespace cohort::detail::capi {
namespace {

using nlohmann::json;

constexpr int tuning_version = 1;

const std::map<std::string_view, int cohort_policy::*> c_members{
    {"block_threads", &cohort_policy::block_threads},
    {"items_per_thread", &cohort_policy::items_per_thread},
    {"resident_threads", &cohort_policy::resident_threads},
    {"tiles_per_block", &cohort_policy::tiles_per_block},
    {"segments_per_thread", &cohort_policy::segments_per_thread},
    {"most_passes", &cohort_policy::most_passes},
    {"evicts_input", &cohort_policy::evicts_input}};

struct field {
  std::string_view name;
  bool is_flag = false;
};

struct policy_kind {
  std::string_view name;
  std::vector<field> members{};

  template <class Policy>
  policy_kind(std::string_view type, Policy policy) : name(type) {
    for_each_field(fields{}, policy,
                   [&]<class T>(const char* member, T) { members.push_back({member, is_same<T, bool>}); });
  }
};

policy_kind kind_for(const description& plan) {
  if (plan.algorithm == COHORT_HISTOGRAM) return {"histogram_policy", histogram_policy{}};
  if (plan.is_scan()) return {"scan_policy", scan_policy{}};
  if (plan.segments == COHORT_NO_SEGMENTS && plan.columns == 0) return {"reduce_policy", reduce_policy{}};
  return {"segmented_reduce_policy", segmented_reduce_policy{}};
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

// Only a number, a flag or a known name comes out of the file, so none of its text is compiled.
std::string spell(const json& section, const field& member) {
  const json& value = section.at(member.name);
  constexpr json::number_unsigned_t most = std::numeric_limits<int>::max();
  const bool fits =
      member.is_flag ? value.is_boolean() : value.is_number_unsigned() && value.get<json::number_unsigned_t>() <= most;
  if (!fits) refuse_file("'", member.name, "' cannot be ", value.is_primitive() ? value.dump() : value.type_name());
  return value.dump();
}

std::string spell(const json& section, std::string_view member, const std::vector<std::string>& names) {
  const auto name = section.at(member).get<std::string>();
  if (std::ranges::find(names, name) == names.end()) refuse_file("'", member, "' cannot be '", name, "'");
  return name;
}

std::string tuned_choice(const policy_kind& kind, const char* text) try {
  const json file = json::parse(text);
  if (!file.is_object() || file.value("format", "") != "cohort-tuning") refuse_file("'format' is not 'cohort-tuning'");
  if (const auto version = spell(file, {"version"}); version != std::to_string(tuning_version)) {
    refuse_file("'version' is ", version, ", but this release reads ", tuning_version);
  }
  if (const auto type = file.at("policy_type").get<std::string>(); type != kind.name) {
    refuse_file("it holds a ", type, ", but this algorithm takes a ", kind.name);
  }
  const json& tuned = file.at("problem");
  std::string source = "    if (p == problem{";
  for (const char* size : {"arch", "input_bytes", "accumulator_bytes", "output_bytes", "offset_bytes"}) {
    source += spell(tuned, {size}) + ", ";
  }
  source += fmt::format("operator_kind::{}, segment_kind::{}, {}, {}}}) policy = {{",
                        spell(tuned, "op", {"other", "addition", "multiplication", "extremum", "bitwise"}),
                        spell(tuned, "segments", {"none", "by_offsets", "by_size", "by_bounds"}),
                        spell(tuned, {"by_rows", true}), spell(tuned, {"is_reproducible", true}));
  for (const field& member : kind.members) source += spell(file.at("best"), member) + ", ";
  return source + "};\n";
} catch (const json::exception& error) {
  refuse_file(error.what());
}

}  // namespace

std::string selector_source(const description& plan, const char* tuning, const cohort_policy& policy) {
  const policy_kind kind = kind_for(plan);
  std::string changes = tuning != nullptr ? tuned_choice(kind, tuning) : "";
  for (const auto& [name, c_member] : c_members) {
    const int value = policy.*c_member;
    if (value == 0) continue;
    const auto member = std::ranges::find(kind.members, name, &field::name);
    if (member == kind.members.end()) fail(plan.name, "a ", kind.name, " has no ", name);
    changes += fmt::format("    policy.{} = {};\n", name,
                           member->is_flag ? int{value > 0} : checked_size(value, plan.name, name, 1));
  }
  return fmt::format(R"(struct selector {{
  constexpr {0} operator()(problem p) const {{
    auto policy = default_{0}(p);
{1}    return policy;
  }}
}};
)",
                     kind.name, changes);
}

cohort_policy read_policy(const description& plan, const fact_list& facts) {
  cohort_policy policy{};
  int next = size_facts;
  for (const policy_kind kind = kind_for(plan); const field& member : kind.members) {
    const auto value = static_cast<int>(facts[next++]);
    policy.*c_members.at(member.name) = member.is_flag && value == 0 ? -1 : value;
  }
  return policy;
}

}  // namespace cohort::detail::capi
