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

void run_plan(const cell& each, const cohort_arguments& given, std::size_t columns) {
  constexpr cohort_algorithm algorithms[]{COHORT_REDUCE, COHORT_INCLUSIVE_SCAN, COHORT_EXCLUSIVE_SCAN,
                                          COHORT_ARGMIN, COHORT_ARGMAX,         COHORT_HISTOGRAM};
  constexpr cohort_segments forms[]{COHORT_NO_SEGMENTS, COHORT_OFFSETS, COHORT_OFFSETS, COHORT_FIXED_SIZE,
                                    COHORT_BOUNDS};
  const std::string source = std::string{own_operators_text} + "\nusing T = " + spelling_of(each.result()) +
                             ";\n__device__ T apply_own(T first, T then) { return own(first, then); }";
  cohort_description wanted{};
  wanted.algorithm = algorithms[static_cast<int>(each.call)];
  wanted.segments = forms[static_cast<int>(each.form)];
  wanted.input_type = kind_of(each.type);
  wanted.output_type = kind_of(each.result());
  wanted.custom_size = each.type.bytes;
  wanted.custom_alignment = each.type.word_bytes;
  if (each.form != form::whole && each.form != form::fixed_size) wanted.offset_type = kind_of(each.offset());
  if (each.op < op::own) wanted.op.kind = static_cast<cohort_operator_kind>(each.op);
  if (each.op == op::mean) wanted.op.kind = COHORT_MEAN;
  if (each.op == op::own) wanted.op = {COHORT_SOURCE, "apply_own", source.c_str(), 0};
  if (each.op == op::even || each.op == op::edges) {
    wanted.bins = each.op == op::even ? COHORT_EVEN : COHORT_EDGES;
    wanted.edge_type = kind_of(each.edge());
  }
  wanted.columns = each.has_columns ? columns : 0;
  wanted.has_init = each.has_init;
  wanted.reverse = each.reverse;
  wanted.reproducible = each.is_reproducible;
  wanted.back_end = support::on_simulator ? COHORT_ON_SIMULATOR : COHORT_ON_GPU;

  cohort_plan* plan = nullptr;
  must(cohort_build(&wanted, &plan));
  const std::unique_ptr<cohort_plan, void (*)(cohort_plan*)> owner{plan, cohort_destroy};
  must(cohort_run(plan, &given));
}

[[maybe_unused]] const bool added = [] {
  // Another sample than the compiled one, so that a run covers two.
  const cell_list list = sample(~chosen_sample().seed, true);
  for (int i = 0; i < std::min(list.size, chosen_sample().size); ++i) {
    runners().push_back({list.cells[i], std::bind_front(run_plan, list.cells[i]), true});
  }
  return true;
}();

}  // namespace
}  // namespace matrix
