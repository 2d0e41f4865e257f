// What all policies share: each knows its name and its default, prints itself, and can be held to its limits.
#pragma once

#include <cohort/core/traits.hpp>
#include <cohort/tuning/problem.hpp>
#include <cohort/tuning/schema.hpp>

namespace cohort::detail {

template <class Policy>
inline constexpr const char* policy_name = Policy::_name();

// The selector that a call takes without co::tune.
template <class Policy>
struct default_selector_for {
  constexpr Policy operator()(problem p) const { return Policy::_default(p); }
};

// Whether holds(limit, number) for each field but the flags.
template <class Policy, class Test>
constexpr bool all_numbers(Policy policy, Test holds) {
  bool all = true;
  schema::visit(policy, [&]<class T>(const schema::field& field, T value) {
    if constexpr (!is_same<T, bool>) all = all && holds(field.limit, value);
  });
  return all;
}

template <class Policy>
constexpr bool all_positive(Policy policy) {
  return all_numbers(policy, [](schema::limit /*limit*/, int value) { return value >= 1; });
}

template <class Policy>
constexpr bool keeps_limits(Policy policy) {
  return all_numbers(policy, [](schema::limit limit, int value) { return limit.admits(value); });
}

// As keeps_limits, for just the fields that have this limit.
template <class Policy>
constexpr bool keeps_limit(Policy policy, schema::limit wanted) {
  return all_numbers(policy, [&](schema::limit limit, int value) { return limit != wanted || limit.admits(value); });
}

template <class Stream>
concept output_stream = requires { typename Stream::char_type; };

// Prints {.name = value, ...}, which is also the policy's initialiser.
template <class Stream, class Policy>
Stream& print_policy(Stream& out, Policy policy) {
  const char* separator = "{.";
  for_each_field(fields{}, policy, [&]<class T>(const char* name, T value) {
    out << separator << name << " = ";
    if constexpr (is_same<T, bool>) {
      out << (value ? "true" : "false");
    } else {
      out << value;
    }
    separator = ", .";
  });
  out << "}";
  return out;
}

}  // namespace cohort::detail

// The first line of a policy, whose fields are ints and bools. default_<type>(problem) follows it in namespace cohort.
// The headers that the autotuner of 0.1 wrote give a later field its declared value, so that must suit any policy.
#define COHORT_POLICY(type)                                    \
  static constexpr const char* _name() { return #type; }       \
  template <class Problem>                                     \
  static constexpr type _default(Problem p) {                  \
    return default_##type(p);                                  \
  }                                                            \
  template <::cohort::detail::output_stream Stream>            \
  friend Stream& operator<<(Stream& out, const type& policy) { \
    return ::cohort::detail::print_policy(out, policy);        \
  }                                                            \
  COHORT_FIELDS(type)
