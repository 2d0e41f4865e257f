// Any policy at run time: its fields by name, and the source of a selector that sets them.
#pragma once

#include <cohort/cohort.h>

#include <span>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

#include <cohort/tuning/policy.hpp>

#include <jit/layout.hpp>

namespace cohort::detail::capi {

// A field of a policy or of co::problem.
struct field_info {
  const char* name;
  bool is_flag = false;
  int declared_value = 0;
  schema::enumeration enumeration{};  // null but for a field of such a type
};

template <class Struct>
std::vector<field_info> fields_of() {
  std::vector<field_info> list;
  Struct value;
  for_each_field(fields{}, value, [&]<class T>(const char* name, T member) {
    list.push_back({name, is_same<T, bool>, static_cast<int>(member)});
    if constexpr (std::is_enum_v<T>) list.back().enumeration = enumeration_of(fields{}, member);
  });
  return list;
}

struct policy_info {
  std::string_view name;
  std::vector<field_info> fields;
};

template <class Policy>
const policy_info& policy_info_of() {
  static const policy_info& info = *new policy_info{policy_name<Policy>, fields_of<Policy>()};
  return info;
}

// The source of a selector: the default, then the tuning file's choice, if any, and then the caller's settings.
// A refusal of a setting starts with `algorithm`.
std::string selector_source(const policy_info& policy, std::string_view algorithm, const char* tuning,
                            std::span<const cohort_setting> settings);

// Every field in order, and then one with no name. The values are among a kernel's facts, or else the declared ones.
std::vector<cohort_field> list_fields(const policy_info& policy, const fact_list* facts = nullptr);

}  // namespace cohort::detail::capi
