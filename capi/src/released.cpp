// The calls of release 0.1. They turn a description into a signature, and arguments into a call.
#include <algorithm>
#include <array>
#include <string>
#include <string_view>
#include <utility>

#include "api.hpp"
#include "call.hpp"
#include "reserved.hpp"

namespace cohort::detail::capi {
namespace {

enum input_place { values_at, offsets_at, ends_at, edges_at };
enum scalar_place { init_value_at, size_at, low_at, high_at };

constexpr std::array algorithm_names{"reduce", "argmin", "argmax", "inclusive_scan", "exclusive_scan", "histogram"};
constexpr std::array operator_names{"plus", "multiplies", "minimum", "maximum", "bit_and", "bit_or", "bit_xor", "mean"};

constexpr std::pair<const char*, int cohort_policy::*> policy_members[]{
    {"block_threads", &cohort_policy::block_threads},
    {"items_per_thread", &cohort_policy::items_per_thread},
    {"resident_threads", &cohort_policy::resident_threads},
    {"tiles_per_block", &cohort_policy::tiles_per_block},
    {"segments_per_thread", &cohort_policy::segments_per_thread},
    {"most_passes", &cohort_policy::most_passes},
    {"evicts_input", &cohort_policy::evicts_input}};

// How these calls refuse a member for which an algorithm has no use.
std::string_view refusal_of(std::string_view unknown) {
  if (unknown == "reverse") return "only a scan can be reversed";
  if (unknown == "reproducible") return "only a reduce can be made reproducible";
  if (unknown == "edges" || unknown == "low") return "only a histogram has bins";
  if (unknown == "columns" || unknown.starts_with("segmented_")) return "a histogram has no segments or columns";
  return "it takes no operator, initial value or accumulator type";
}

template <class Enumeration>
Enumeration known(Enumeration value, Enumeration last, std::string_view name) {
  checked_size(static_cast<int>(value), "cohort_build", name, 0, last);
  return value;
}

class translation {
 public:
  explicit translation(const cohort_description& given)
      : name((known(given.segments, COHORT_BOUNDS, "segments") == COHORT_NO_SEGMENTS ? "" : "segmented_") +
             std::string{algorithm_names[known(given.algorithm, COHORT_HISTOGRAM, "algorithm")]}),
        given_(given) {
    require_unused(name, given.reserved);
    require_unused(name, given.policy.reserved);
    require(given.input_type != COHORT_DEFAULT_TYPE, "input_type is not set");
    signature.algorithm = name.c_str();
    signature.tuning = given.tuning;
    signature.back_end = given.back_end;
    signature.device = given.device;
    signature.inputs[values_at] = operand_of("values", given.input_type);
    signature.outputs[0] = operand_of("out", given.output_type);
    if (given.has_init != 0) signature.scalars[init_value_at] = operand_of("init", given.output_type);
    add_segments();
    add_bins();
    add_operator();
    add_settings();
  }

  const std::string name;
  cohort_signature signature{};

 private:
  void require(bool holds, std::string_view cause) const {
    if (!holds) fail(name, cause);
  }

  [[nodiscard]] cohort_operand operand_of(const char* called, cohort_type_kind type) const {
    if (type != COHORT_CUSTOM) return {called, type, 0, 0, nullptr};
    check_custom_type(given_.custom_size, given_.custom_alignment, "cohort_build", "custom_");
    return {called, type, given_.custom_size, given_.custom_alignment, nullptr};
  }

  void add_segments() {
    const bool has_bounds = given_.segments == COHORT_BOUNDS;
    if (has_bounds || given_.segments == COHORT_OFFSETS) {
      require(given_.offset_type != COHORT_DEFAULT_TYPE, "the type of offsets or bounds must be an integer");
      signature.inputs[offsets_at] = operand_of(has_bounds ? "begins" : "offsets", given_.offset_type);
    } else {
      require(given_.offset_type == COHORT_DEFAULT_TYPE,
              "offset_type is set, but segments is not COHORT_OFFSETS or COHORT_BOUNDS");
    }
    if (has_bounds) signature.inputs[ends_at] = operand_of("ends", given_.offset_type);
    if (given_.segments == COHORT_FIXED_SIZE) signature.scalars[size_at] = operand_of("segment_size", COHORT_UINT64);
  }

  void add_bins() {
    const bool has_edges = known(given_.bins, COHORT_EDGES, "bins") != COHORT_INDICES;
    require(has_edges == (given_.edge_type != COHORT_DEFAULT_TYPE),
            has_edges ? "edge_type is not set" : "edge_type is set, but bins is not COHORT_EVEN or COHORT_EDGES");
    if (given_.bins == COHORT_EDGES) signature.inputs[edges_at] = operand_of("edges", given_.edge_type);
    if (given_.bins == COHORT_EVEN) {
      signature.scalars[low_at] = operand_of("low", given_.edge_type);
      signature.scalars[high_at] = operand_of("high", given_.edge_type);
    }
  }

  void add_operator() {
    const auto [kind, called, code, code_bytes] = given_.op;
    cohort_function& op = signature.functions[0];
    if (known(kind, COHORT_LTO_IR, "op.kind") < COHORT_SOURCE) {
      require(called == nullptr && code == nullptr,
              "op has a name or code, so its kind must be COHORT_SOURCE or COHORT_LTO_IR");
      if (kind != COHORT_PLUS) op = {"op", operator_names[kind], nullptr, nullptr, 0};
      return;
    }
    require(code != nullptr, "the operator has no code");
    op = kind == COHORT_SOURCE ? cohort_function{"op", called, static_cast<const char*>(code), nullptr, 0}
                               : cohort_function{"op", called, nullptr, code, code_bytes};
  }

  void add_settings() {
    const cohort_setting options[]{{"accumulator", given_.accumulator_type},
                                   {"columns", checked_size(given_.columns, "cohort_build", "columns")},
                                   {"reverse", given_.reverse != 0 ? 1 : 0},
                                   {"reproducible", given_.reproducible != 0 ? 1 : 0}};
    std::ranges::copy_if(options, signature.options, [](const cohort_setting& each) { return each.value != 0; });
    for (cohort_setting* next = signature.policy; const auto& [field, member] : policy_members) {
      const int value = given_.policy.*member;
      if (value != 0) *next++ = {field, member == &cohort_policy::evicts_input ? int{value > 0} : value};
    }
  }

  const cohort_description& given_;
};

cohort_plan* build(const cohort_description& given) {
  const translation translated{given};
  try {
    auto* made = new cohort_plan{translated.signature};
    made->is_from_description = true;
    // Refusals name the members of cohort_arguments.
    operand_lists& operands = made->operands;
    if (!operands.inputs[offsets_at]) operands.inputs[offsets_at].name = "offsets";
    operands.inputs[ends_at].name = "ends";
    operands.inputs[edges_at].name = "edges";
    operands.scalars[init_value_at].name = "init";
    operands.scalars[size_at].name = "segment_size";
    operands.scalars[low_at].name = "range";
    return made;
  } catch (const unknown_name& unknown) {
    fail(translated.name, refusal_of(unknown.name));
  }
}

// The call points into the arguments.
cohort_call call_of(const plan& which, const cohort_arguments& given) {
  require_unused(which.name, given.reserved);
  cohort_call call{};
  call.inputs[values_at] = given.values;
  call.inputs[offsets_at] = given.offsets;
  call.inputs[ends_at] = given.ends;
  call.inputs[edges_at] = given.edges;
  call.outputs[0] = given.out;
  call.scalars[init_value_at] = given.init;
  if (given.segment_size != 0) call.scalars[size_at] = &given.segment_size;
  if (given.range != nullptr) {
    call.scalars[low_at] = given.range;
    call.scalars[high_at] = static_cast<const char*>(given.range) + which.operands.scalars[low_at].type.bytes;
  }
  call.stream = given.stream;
  call.workspace = given.workspace;
  call.workspace_bytes = given.workspace_bytes;
  call.check = given.checked != 0 ? COHORT_CHECKED : COHORT_UNCHECKED;
  call.host_arrays = given.host_arrays;
  call.waits = given.waits;
  return call;
}

cohort_policy policy_of(const plan& which) {
  cohort_policy policy{};
  for (const cohort_field* field = which.policy.data(); field->name != nullptr; ++field) {
    for (const auto& [name, member] : policy_members) {
      if (std::string_view{name} != field->name) continue;
      policy.*member = field->is_flag != 0 && field->value == 0 ? -1 : field->value;
    }
  }
  return policy;
}

}  // namespace
}  // namespace cohort::detail::capi

namespace capi = cohort::detail::capi;
using capi::given;
using capi::guarded;

cohort_status cohort_build(const cohort_description* description, cohort_plan** plan) {
  return guarded([&] {
    given(plan, "plan") = nullptr;
    *plan = capi::build(given(description, "description"));
  });
}

cohort_status cohort_required_workspace(const cohort_plan* plan, const cohort_arguments* arguments, size_t* bytes) {
  return guarded([&] {
    const capi::plan& which = capi::given_plan(plan, true);
    given(bytes, "bytes") = capi::required_workspace(which, capi::call_of(which, given(arguments, "arguments")));
  });
}

cohort_status cohort_run(const cohort_plan* plan, const cohort_arguments* arguments) {
  return guarded([&] {
    const capi::plan& which = capi::given_plan(plan, true);
    capi::launch(which, capi::call_of(which, given(arguments, "arguments")));
  });
}

cohort_status cohort_get_policy(const cohort_plan* plan, cohort_policy* policy) {
  return guarded([&] { given(policy, "policy") = capi::policy_of(given(plan, "plan")); });
}
