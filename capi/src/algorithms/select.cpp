// select and partition.
#include <algorithm>

#include <cohort/device/select.hpp>

#include "algorithm.hpp"
#include "parts/counts.hpp"
#include "parts/layouts.hpp"
#include "parts/operators.hpp"
#include "parts/payloads.hpp"

namespace cohort::detail::capi {
namespace {

COHORT_STAND_IN(flag_input);

// The stand-in for the caller's predicate.
struct predicate {};

// The parts that all forms share. Its members describe the forms.
template <bool Partitions>
class selection {
 public:
  explicit selection(description& plan)
      : plan_(plan), count_(take_integers<count_output>(plan, "count")), rest_(Partitions ? padding{} : padding{plan}) {
    plan.fills(count_);
    plan.include("cohort/kernel/select/select.hpp");
    plan.constant("Partitions", Partitions);
  }

  void by_predicate(const function& keep) {
    plan_.require(!plan_.has_option("columns"), "rows are kept by the input 'keep', and not by a function");
    const auto values = plan_.take_input<input>("values");
    const auto out = plan_.take_output<output>("out", values.type);
    plan_.require_type_of(values, out);
    define_test(plan_, "predicate", "predicate", keep, values.type, 1);
    COHORT_ALIAS(plan_, Call, select_call<input, predicate, absent, absent, output, count_output, Partitions>);
    finish<Call>(out, 1, [=](plan_launcher& launcher, const cohort_call& call, const auto& count) {
      select_by_predicate<Partitions>(launcher, values(call), predicate{}, out(call), count, tune{selector{}});
    });
  }

  void positions_by_flags() {
    const auto flags = take_flags();
    const auto out = take_integers<index_output>(plan_, "out");
    COHORT_ALIAS(plan_, Call,
                 select_call<flag_input, detail::is_set, counter, absent, index_output, count_output, Partitions>);
    finish<Call>(out, 1, [=](plan_launcher& launcher, const cohort_call& call, const auto& count) {
      const view<counter> positions{counter{0}, flags(call).size()};
      out.integers(call).require_room(launcher.name(), "out", static_cast<index>(positions.size()) - 1);
      select_by_flags<Partitions>(launcher, positions, flags(call), out(call), count, tune{selector{}});
    });
  }

  void values_by_flags() {
    const auto flags = take_flags();
    const auto values = take_values(plan_, "values");
    const auto out = take_values_out(plan_, values, "out");
    const index width = std::max(take_columns(plan_), index{1});
    const std::size_t parts = define_moved_in_parts(plan_, values.type);
    const auto move = [&]<class Rows>(type_is<Rows>, auto row) {
      COHORT_ALIAS(plan_, Call,
                   select_call<flag_input, detail::is_set, value_input, Rows, value_output, count_output, Partitions>);
      finish<Call>(out, width, [=](plan_launcher& launcher, const cohort_call& call, const auto& count) {
        // A refusal counts the caller's items, not their parts.
        rows_of(launcher.name(), values(call), width);
        room_in(launcher.name(), out(call), "out", width);
        select_by_flags<Partitions>(launcher, in_parts(values(call), parts), flags(call), in_parts(out(call), parts),
                                    count, tune{selector{}}, row);
      });
    };
    const index row_parts = width * static_cast<index>(parts);
    plan_.alias("Rows", row_parts > 1 ? "row_tiling" : "absent");
    row_parts > 1 ? move(type_is<row_tiling>{}, columns{row_parts}) : move(type_is<absent>{}, absent{});
  }

 private:
  // Bools and integers are only told from 0, so their size is all that counts.
  input_operand<flag_input> take_flags() {
    const operand flags = plan_.place_input("keep");
    plan_.require(flags.type.family != family::custom, "the flags in keep must be numbers");
    plan_.alias(flag_input::stand_in_name,
                (flags.type.is_integral() ? unsigned_like(flags.type) : flags.type).input_spelling());
    return {flags};
  }

  // start(launcher, call, count) makes the call.
  template <class Call>
  void finish(const operand& out, index width, const auto& start) {
    kernel_group& group = plan_.kernels();
    if constexpr (Partitions) {
      group.include("cohort/kernel/reduce/whole.hpp");
      COHORT_ALIAS(group, Ones, mapped<decltype(Call::tested), one_if<decltype(Call::keep)>>);
      COHORT_KERNEL(group, reduce_entry<default_selector_for<reduce_policy>, reduce_call<sum_arrays<Ones, index*>>>);
    }
    COHORT_KERNEL(group, clear_chains_entry<>);
    COHORT_KERNEL(group, select_entry<selector, Call>);
    rest_.add(plan_, out, width);
    plan_.run = [start, count = count_, rest = rest_](plan_launcher& launcher, const cohort_call& call) {
      start(launcher, call, count.integers(call));
      rest.start(launcher, call, count);
    };
  }

  description& plan_;
  integer_operand<count_output> count_;
  padding rest_;
};

template <bool Partitions>
void describe(description& plan) {
  const function keep = take_test(plan, "keep");
  plan.require(plan.has_input("keep") == keep.is_default, "it needs one of: the input 'keep', or the function 'keep'");
  selection<Partitions> call{plan};
  if (!keep.is_default) return call.by_predicate(keep);
  plan.has_input("values") ? call.values_by_flags() : call.positions_by_flags();
}

const table_row rows[]{
    {"select", policy_info_of<select_policy>(), describe<false>},
    {"partition", policy_info_of<select_policy>(), describe<true>},
};

}  // namespace
}  // namespace cohort::detail::capi
