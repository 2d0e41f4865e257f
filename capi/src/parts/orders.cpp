#include "parts/orders.hpp"

#include <string>

#include <fmt/format.h>

#include "parts/operators.hpp"

namespace cohort::detail::capi {
namespace {

bool take_direction(description& plan, bool by_default) {
  const bool says_up = plan.has_option("ascending"), says_down = plan.has_option("descending");
  const bool up = plan.take_flag("ascending"), down = plan.take_flag("descending");
  plan.require(!(says_up && says_down) || up != down, "the options 'ascending' and 'descending' contradict each other");
  return says_down ? down : says_up ? !up : by_default;
}

// 16-bit floats reach the caller's code as floats, as they do an operator.
void define_own(description& plan, const function& less, const item_type& keys) {
  plan.require(keys.family != family::complex, "complex numbers take no comparator; give them as a custom type");
  plan.link(less);
  if (less.has_source && keys.family == family::custom) {
    take_type_from(plan, "comparator", fmt::format("decltype(operand_of(::{}))", less.name), keys);
  }
  const std::string body =
      less.has_source ? fmt::format("return ::{}(left, right);", less.name)
                      : fmt::format("bool result = false; ::{}(&left, &right, &result); return result;", less.name);
  plan.define(fmt::format(R"(struct comparator {{
  using key = widened<{}>;
  COHORT_DEVICE bool operator()(const key& left, const key& right) const {{ {} }}
}};)",
                          keys.spelling, body));
}

}  // namespace

key_bits order::bits(std::string_view where, const cohort_call& call) const {
  return begin_bit ? key_bits{begin_bit(where, call), end_bit(where, call)} : key_bits{0, 8 * key_bytes};
}

void order::define_before(definitions& to, std::string_view directing, std::string_view natural) const {
  to.alias("before", fmt::format("{}<{}, {}>", directing, descends, has_comparator ? "comparator" : natural));
}

order take_order(description& plan, const item_type& keys, bool descends_by_default) {
  order taken{keys.bytes, take_direction(plan, descends_by_default)};
  const function less = plan.take_function("less", "less");
  if (less.is_built_in() && !less.is_default) {
    fail(plan.name, "it has no built-in comparator '", less.name, "', and less has no source or LTO-IR");
  }
  taken.has_comparator = !less.is_default || !keys.is_real();
  if (!taken.has_comparator) return taken;
  plan.include("jit/orders.hpp");
  if (less.is_default) {
    plan.require(keys.family == family::complex, "keys of a custom type need the function 'less'");
    plan.alias("comparator", "complex_order");
  } else {
    define_own(plan, less, keys);
  }
  return taken;
}

order with_key_bits(description& plan, order taken) {
  if (!plan.has_scalar("begin_bit") && !plan.has_scalar("end_bit")) return taken;
  plan.require(!taken.has_comparator, "a range of bits needs real keys, and no comparator");
  taken.begin_bit = plan.take_count("begin_bit");
  taken.end_bit = plan.take_count("end_bit");
  return taken;
}

}  // namespace cohort::detail::capi
