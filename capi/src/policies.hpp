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
  std::string_view name;
  bool is_flag = false;
  schema::enumeration enumeration{};  // null but for a field of such a type
};

template <class Struct>
std::vector<field_info> fields_of() {
  std::vector<field_info> list;
  Struct value;
  for_each_field(fields{}, value, [&]<class T>(const char* name, T member) {
    list.push_back({name, is_same<T, bool>});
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

// A flag is set if its value is above 0, and reads as 0 or 1.
struct field_value {
  std::string name;
  int value = 0;
};

// The source of a selector: the default, then the tuning file's choice, if any, and then the caller's settings.
// A refusal of a setting starts with `algorithm`.
std::string selector_source(const policy_info& policy, std::string_view algorithm, const char* tuning,
                            std::span<const field_value> settings);

// Every field of the policy among a kernel's facts, in order.
std::vector<field_value> read_policy(const policy_info& policy, const fact_list& facts);

// The fields of a cohort_policy that are not 0, and the way back, which leaves out the fields that it lacks.
std::vector<field_value> settings_of(const cohort_policy& given);
cohort_policy as_c_policy(const policy_info& policy, std::span<const field_value> values);

}  // namespace cohort::detail::capi
