// The sample as plans of libcohort, whose kernels NVRTC compiles, or on the simulator the host's compiler.
#include <cohort/cohort.h>

#include <algorithm>
#include <bit>
#include <functional>
#include <memory>
#include <stdexcept>
#include <string>

#include "matrix/own_operators.hpp"
#include "matrix/runner.hpp"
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
    wanted_.functions[0] = {role, name, nullptr, nullptr, 0};
  }

  // `definition` defines apply_own for the type T.
  void own_function(const char* role, type of, const std::string& definition) {
    source_ = std::string{own_operators_text} + "\nusing T = " + spelling_of(of) + ";\n__device__ " + definition;
    wanted_.functions[0] = {role, "apply_own", source_.c_str(), nullptr, 0};
  }

  void run(const std::string& algorithm) {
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
  int inputs_ = 0, outputs_ = 0, scalars_ = 0, options_ = 0;
  std::string source_;
};

void add_segments(request& plan, const cell& each, const arguments& given) {
  if (each.form == form::offsets || each.form == form::long_offsets)
    plan.input("offsets", each.offset(), given.offsets);
  if (each.form == form::bounds) plan.input("begins", each.offset(), given.offsets);
  if (each.form == form::bounds) plan.input("ends", each.offset(), given.ends);
  if (each.form == form::fixed_size) plan.scalar("segment_size", int64, &given.segment_size);
}

void add_fold(request& plan, const cell& each, const arguments& given) {
  constexpr const char* operators[]{"plus",   "multiplies", "minimum", "maximum", "bit_and",
                                    "bit_or", "bit_xor",    nullptr,   "mean"};
  plan.input("values", each.type, given.values);
  plan.output("out", each.result(), given.out);
  if (each.op == op::edges) plan.input("edges", each.edge(), given.edges);
  if (each.op == op::even) plan.scalar("low", each.edge(), given.range);
  if (each.op == op::even) plan.scalar("high", each.edge(), static_cast<const char*>(given.range) + each.edge().bytes);
  if (each.has_init) plan.scalar("init", each.result(), given.init);
  if (each.op == op::own) {
    plan.own_function("op", each.result(), "T apply_own(T first, T then) { return own(first, then); }");
  } else if (each.op <= op::mean) {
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
  if (each.op == op::own) plan.own_function("less", each.type, "bool apply_own(T a, T b) { return own_less(a, b); }");
  if (each.reverse) plan.option(selects ? "ascending" : "descending");
}

void run_plan(const cell& each, const arguments& given) {
  request plan;
  (each.orders_keys() ? add_order : add_fold)(plan, each, given);
  add_segments(plan, each, given);
  plan.run(std::string{each.form == form::whole ? "" : "segmented_"} + call_names[static_cast<int>(each.call)] +
           (each.value_bytes > 0 ? "_by_key" : ""));
}

[[maybe_unused]] const bool added = [] {
  // Another sample than the compiled one, so that a run covers two.
  const cell_list list = sample(~chosen_sample().seed, true);
  for (int i = 0; i < std::min(list.size, chosen_sample().size); ++i) {
    cell each = list.cells[i];
    each.has_key_bits = each.has_key_bits && each.is_sort();  // In C, only the sorts take them.
    runners().push_back({each, std::bind_front(run_plan, each), true});
  }
  return true;
}();

}  // namespace
}  // namespace matrix
