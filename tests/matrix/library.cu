// The sample as plans of libcohort, whose kernels NVRTC compiles, or on the simulator the host's compiler.
#include <cohort/cohort.h>

#include <algorithm>
#include <bit>
#include <functional>
#include <list>
#include <memory>
#include <stdexcept>
#include <string>

#include "matrix/gather_sample.hpp"
#include "matrix/own_operators.hpp"
#include "matrix/runner.hpp"
#include "matrix/sample.hpp"
#include "support/values.hpp"

namespace matrix {
namespace {

cohort_type_kind kind_of(type of) {
  const int order = std::countr_zero(static_cast<unsigned>(of.bytes));
  switch (of.kind) {
    case kind::boolean: return COHORT_BOOL;
    case kind::signed_integer: return static_cast<cohort_type_kind>(COHORT_INT8 + 2 * order);
    case kind::unsigned_integer: return static_cast<cohort_type_kind>(COHORT_UINT8 + 2 * order);
    case kind::floating: return of.bytes == 2 ? COHORT_FLOAT16 : of.bytes == 4 ? COHORT_FLOAT32 : COHORT_FLOAT64;
    case kind::bfloat: return COHORT_BFLOAT16;
    default: return COHORT_CUSTOM;
  }
}

// Of the accumulator.
std::string spelling_of(type of) {
  if (of.kind == kind::boolean) return "bool";
  if (of.is_float()) return of.bytes == 8 ? "double" : "float";
  const char* const sizes[]{" char", " short", " int", " long long"};
  const std::string word = (of.kind == kind::signed_integer ? "signed" : "unsigned") +
                           std::string{sizes[std::countr_zero(static_cast<unsigned>(of.word_bytes))]};
  return of.kind == kind::record ? "record<" + word + ", " + std::to_string(of.bytes / of.word_bytes) + ">" : word;
}

void must(cohort_status status) {
  if (status != COHORT_OK) throw std::runtime_error{cohort_message()};
}

cohort_operand operand(const char* name, type of) {
  const auto custom = [&](int size) { return static_cast<std::size_t>(of.kind == kind::record ? size : 0); };
  return {name, kind_of(of), custom(of.bytes), custom(of.word_bytes), nullptr};
}

// A signature, and one call of its plan.
class request {
 public:
  void input(const char* name, type of, cohort_input items) {
    wanted_.inputs[inputs_] = operand(name, of);
    call_.inputs[inputs_++] = items;
  }
  void output(const char* name, type of, cohort_output items) {
    wanted_.outputs[outputs_] = operand(name, of);
    call_.outputs[outputs_++] = items;
  }
  void scalar(const char* name, type of, const void* item) {
    wanted_.scalars[scalars_] = operand(name, of);
    call_.scalars[scalars_++] = item;
  }
  void option(const char* name, std::size_t value = 1) {
    wanted_.options[options_++] = {name, static_cast<long long>(value)};
  }
  void built_in_function(const char* role, const char* name) {
    wanted_.functions[functions_++] = {role, name, nullptr, nullptr, 0};
  }

  // `called` is a function of own_operators.hpp.
  void own_function(const char* role, const std::string& called, type operands, type result = {kind::boolean},
                    int arity = 2) {
    const std::string item = spelling_of(operands);
    const std::string& name = names_.emplace_back("apply_" + called);
    source_ += "\n__device__ " + spelling_of(result) + ' ' + name + '(' + item + " a";
    source_ += arity == 1 ? ") { return " + called + "(a); }" : ", " + item + " b) { return " + called + "(a, b); }";
    wanted_.functions[functions_++] = {role, name.c_str(), own_operators_text, nullptr, 0};
  }

  void run(const std::string& algorithm) {
    for (cohort_function& each : wanted_.functions) {
      if (each.source != nullptr) each.source = source_.c_str();
    }
    wanted_.algorithm = algorithm.c_str();
    wanted_.back_end = support::on_simulator ? COHORT_ON_SIMULATOR : COHORT_ON_GPU;
    cohort_plan* plan = nullptr;
    must(cohort_compile(&wanted_, &plan));
    const std::unique_ptr<cohort_plan, void (*)(cohort_plan*)> owner{plan, cohort_destroy};
    must(cohort_launch(plan, &call_));
  }

 private:
  cohort_signature wanted_{};
  cohort_call call_{};
  int inputs_ = 0, outputs_ = 0, scalars_ = 0, options_ = 0, functions_ = 0;
  std::list<std::string> names_;
  std::string source_ = own_operators_text;  // of all functions, which must share one text
};

void add_segments(request& plan, const cell& each, const arguments& given) {
  if (each.form == form::offsets || each.form == form::long_offsets || each.form == form::grouped)
    plan.input("offsets", each.offset(), given.offsets);
  if (each.form == form::grouped) plan.input("order", each.pick, given.order);
  if (each.form == form::bounds) plan.input("begins", each.offset(), given.offsets);
  if (each.form == form::bounds) plan.input("ends", each.offset(), given.ends);
  if (each.form == form::fixed_size) plan.scalar("segment_size", int64, &given.segment_size);
  if (each.form == form::runs) plan.input(each.is_scan() ? "runs" : "keys", each.key, given.keys);
  if (each.has_own_equal) plan.own_function("equal", "own_equal", each.key);
}

void add_fold(request& plan, const cell& each, const arguments& given) {
  constexpr const char* operators[]{
      "plus",     "multiplies",         "minimum",  "maximum", "bit_and", "bit_or", "bit_xor", nullptr, "mean",
      "variance", "standard_deviation", "logsumexp"};
  if (each.call != call::segment_ids) plan.input(each.takes_factors() ? "b" : "values", each.type, given.values);
  plan.output("out", each.result(), given.out);
  if (each.op == op::edges) plan.input("edges", each.edge(), given.edges);
  if (each.op == op::even) plan.scalar("low", each.edge(), given.range);
  if (each.op == op::even) plan.scalar("high", each.edge(), static_cast<const char*>(given.range) + each.edge().bytes);
  if (each.has_init) plan.scalar("init", each.result(), given.init);
  if (each.op == op::own) {
    plan.own_function("op", "own", each.result(), each.result());
  } else if (each.op < op::none) {
    plan.built_in_function("op", operators[static_cast<int>(each.op)]);
  }
  if (each.has_columns) plan.option("columns", given.columns);
  if (each.reverse) plan.option("reverse");
  if (each.is_reproducible) plan.option("reproducible");
}

void add_order(request& plan, const cell& each, const arguments& given) {
  const bool merges = each.call == call::merge, selects = each.call == call::top_k, by_key = each.value_bytes > 0;
  const bool gives_indices = each.is_search() || each.call == call::argsort;
  plan.input(merges ? "a" : each.is_search() ? "sorted" : "keys", each.type, given.values);
  if (merges || each.is_search()) plan.input(merges ? "b" : "needles", each.type, given.other_keys);
  if (by_key) plan.input(merges ? "a_values" : "values", each.second_result(), given.carried);
  if (by_key && merges) plan.input("b_values", each.second_result(), given.other_carried);
  plan.output(gives_indices ? "indices" : by_key || selects ? "keys_out" : "out", each.result(), given.out);
  if (by_key || selects) plan.output(selects ? "indices" : "values_out", each.second_result(), given.second_out);
  if (selects) plan.scalar("k", int64, &given.k);
  if (each.has_init) plan.scalar("fill", each.type, given.init);
  if (each.has_key_bits) plan.scalar("begin_bit", int64, &given.first_bit);
  if (each.has_key_bits) plan.scalar("end_bit", int64, &given.end_bit);
  if (each.op == op::own) plan.own_function("less", "own_less", each.type);
  if (each.reverse) plan.option(selects ? "ascending" : "descending");
}

void add_selection(request& plan, const cell& each, const arguments& given) {
  plan.input("values", each.type, given.values);
  plan.output("out", each.type, given.out);
  plan.output("count", each.count(), given.count);
  if (each.op == op::own) {
    plan.own_function("keep", "own_keeps", each.type, {kind::boolean}, 1);
  } else {
    plan.input("keep", each.key, given.keys);
  }
  if (each.has_columns) plan.option("columns", given.columns);
}

void add_list_of_runs(request& plan, const cell& each, const arguments& given) {
  plan.output(each.call == call::unique ? "out" : "keys_out", each.key, given.second_out);
  plan.output("count", each.count(), given.count);
  if (each.call == call::run_length_encode) plan.output("lengths", each.result(), given.out);
  if (each.is_fold()) add_fold(plan, each, given);
}

void add_groups(request& plan, const cell& each, const arguments& given) {
  plan.input("ids", each.type, given.values);
  plan.output("order", each.result(), given.out);
  plan.output("offsets", each.count(), given.second_out);
}

void add_gather(request& plan, const cell& each, const arguments& given) {
  add_fold(plan, each, given);
  if (each.call == call::scatter_reduce) plan.input("ids", each.id, given.ids);
  if (each.has_indices) plan.input("indices", each.pick, given.indices);
  if (each.has_weights) plan.input(each.takes_factors() ? "a" : "weights", each.weight, given.weights);
  if (each.has_where) plan.input("where", each.key, given.keys);
  if (each.has_if_empty) plan.scalar("if_empty", each.result(), given.if_empty);
  if (each.takes_ddof()) plan.scalar("ddof", float64, &given.ddof);
}

auto adder_of(const cell& each) {
  if (each.is_gather) return add_gather;
  if (each.orders_keys()) return add_order;
  if (each.filters()) return add_selection;
  if (each.lists_runs()) return add_list_of_runs;
  return each.call == call::group_by ? add_groups : add_fold;
}

void run_plan(const cell& each, const arguments& given) {
  request plan;
  adder_of(each)(plan, each, given);
  add_segments(plan, each, given);
  const bool has_prefix = each.is_segmented() && each.call != call::expand && each.call != call::segment_ids;
  plan.run(std::string{has_prefix ? "segmented_" : ""} + call_names[static_cast<int>(each.call)] +
           (each.value_bytes > 0 ? "_by_key" : ""));
}

[[maybe_unused]] const bool added = [] {
  // Another sample than the compiled one, so that a run covers two.
  const auto [seed, size, has_only_gathers] = chosen_sample();
  const cell_list first = has_only_gathers ? cell_list{} : sample(~seed, true), gathers = gather_sample(~seed);
  for (int i = 0; i < std::min(first.size + gathers.size, size); ++i) {
    cell each = i < first.size ? first.cells[i] : gathers.cells[i - first.size];
    each.has_key_bits = each.has_key_bits && each.is_sort();  // In C, only the sorts take them.
    runners().push_back({each, std::bind_front(run_plan, each), true});
  }
  return true;
}();

}  // namespace
}  // namespace matrix
