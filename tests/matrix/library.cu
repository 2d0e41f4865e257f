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

void run_plan(const cell& each, const arguments& given) {
  constexpr const char* operators[]{"plus",   "multiplies", "minimum",   "maximum", "bit_and",
                                    "bit_or", "bit_xor",    "apply_own", "mean"};
  const std::string name =
      std::string{each.form == form::whole ? "" : "segmented_"} + call_names[static_cast<int>(each.call)];
  const std::string source = std::string{own_operators_text} + "\nusing T = " + spelling_of(each.result()) +
                             ";\n__device__ T apply_own(T first, T then) { return own(first, then); }";
  cohort_signature wanted{};
  cohort_call launched{};
  int inputs = 0, scalars = 0;
  const auto add_input = [&](const char* role, type of, cohort_input items) {
    wanted.inputs[inputs] = operand(role, of);
    launched.inputs[inputs++] = items;
  };
  const auto add_scalar = [&](const char* role, type of, const void* item) {
    wanted.scalars[scalars] = operand(role, of);
    launched.scalars[scalars++] = item;
  };
  add_input("values", each.type, given.values);
  if (each.form == form::offsets || each.form == form::long_offsets) add_input("offsets", each.offset(), given.offsets);
  if (each.form == form::bounds) add_input("begins", each.offset(), given.offsets);
  if (each.form == form::bounds) add_input("ends", each.offset(), given.ends);
  if (each.form == form::fixed_size) add_scalar("segment_size", int64, &given.segment_size);
  if (each.op == op::edges) add_input("edges", each.edge(), given.edges);
  if (each.op == op::even) add_scalar("low", each.edge(), given.range);
  if (each.op == op::even) add_scalar("high", each.edge(), static_cast<const char*>(given.range) + each.edge().bytes);
  if (each.has_init) add_scalar("init", each.result(), given.init);
  wanted.algorithm = name.c_str();
  wanted.outputs[0] = operand("out", each.result());
  launched.outputs[0] = given.out;
  if (each.op <= op::mean) {
    wanted.functions[0] = {"op", operators[static_cast<int>(each.op)], each.op == op::own ? source.c_str() : nullptr,
                           nullptr, 0};
  }
  if (each.has_columns) wanted.options[0] = {"columns", static_cast<long long>(given.columns)};
  if (each.reverse) wanted.options[1] = {"reverse", 1};
  if (each.is_reproducible) wanted.options[2] = {"reproducible", 1};
  wanted.back_end = support::on_simulator ? COHORT_ON_SIMULATOR : COHORT_ON_GPU;

  cohort_plan* plan = nullptr;
  must(cohort_compile(&wanted, &plan));
  const std::unique_ptr<cohort_plan, void (*)(cohort_plan*)> owner{plan, cohort_destroy};
  must(cohort_launch(plan, &launched));
}

[[maybe_unused]] const bool added = [] {
  // Another sample than the compiled one, so that a run covers two.
  const cell_list list = sample(~chosen_sample().seed, true);
  for (int i = 0; i < std::min(list.size, chosen_sample().size); ++i) {
    if (!list.cells[i].orders_keys())
      runners().push_back({list.cells[i], std::bind_front(run_plan, list.cells[i]), true});
  }
  return true;
}();

}  // namespace
}  // namespace matrix
