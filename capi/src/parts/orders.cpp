#include "parts/orders.hpp"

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

}  // namespace

key_bits order::bits(std::string_view where, const cohort_call& call) const {
  return begin_bit ? key_bits{begin_bit(where, call), end_bit(where, call)} : key_bits{0, 8 * key_bytes};
}

void order::define_before(definitions& to, std::string_view directing, std::string_view natural) const {
  to.alias("before", fmt::format("{}<{}, {}>", directing, descends, has_comparator ? "comparator" : natural));
}

order take_order(description& plan, const item_type& keys, bool descends_by_default) {
  order taken{keys.bytes, take_direction(plan, descends_by_default)};
  const function less = take_test(plan, "less");
  taken.has_comparator = !less.is_default || !keys.is_real();
  if (!taken.has_comparator) return taken;
  plan.include("jit/orders.hpp");
  if (less.is_default) {
    plan.require(keys.family == family::complex, "keys of a custom type need the function 'less'");
    plan.alias("comparator", fmt::format("complex_order<{}>", plan.take_flag("equal_nan")));
  } else {
    define_test(plan, "comparator", "comparator", less, keys, 2);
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
