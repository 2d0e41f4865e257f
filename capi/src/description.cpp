#include "description.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cctype>

#include <cohort/host/error.hpp>

#include <jit/layout.hpp>
#include "reserved.hpp"

namespace cohort::detail::capi {
namespace {

constexpr std::array<std::string_view, 6> algorithm_names{"reduce",         "argmin",         "argmax",
                                                          "inclusive_scan", "exclusive_scan", "histogram"};

constexpr std::array<item_type, COHORT_CUSTOM> built_in_types{{
    {},
    {family::boolean, 1, 1, "bool"},
    {family::signed_integer, 1, 1, "signed char"},
    {family::unsigned_integer, 1, 1, "unsigned char"},
    {family::signed_integer, 2, 2, "short"},
    {family::unsigned_integer, 2, 2, "unsigned short"},
    {family::signed_integer, 4, 4, "int"},
    {family::unsigned_integer, 4, 4, "unsigned"},
    {family::signed_integer, 8, 8, "long long"},
    {family::unsigned_integer, 8, 8, "unsigned long long"},
    {family::floating, 2, 2, "__half"},
    {family::floating, 2, 2, "__nv_bfloat16"},
    {family::floating, 4, 4, "float"},
    {family::floating, 8, 8, "double"},
    {family::complex, 8, 4, "complex<float>"},
    {family::complex, 16, 8, "complex<double>"},
}};

template <class Enumeration>
Enumeration known(Enumeration value, Enumeration last, std::string_view name) {
  checked_size(static_cast<int>(value), "cohort_build", name, 0, last);
  return value;
}

item_type type_of(const cohort_description& given, cohort_type_kind kind, std::string_view name) {
  if (known(kind, COHORT_CUSTOM, name) != COHORT_CUSTOM) return built_in_types[kind];
  checked_size(given.custom_size, "cohort_build", "custom_size", 1, largest_item);
  checked_size(given.custom_alignment, "cohort_build", "custom_alignment", 1, 128);
  if (!std::has_single_bit(given.custom_alignment) || given.custom_size % given.custom_alignment != 0) {
    fail("cohort_build", "custom_alignment is ", given.custom_alignment, ", but must be a power of two that divides ",
         given.custom_size);
  }
  return {family::custom, given.custom_size, given.custom_alignment, "custom"};
}

bool is_identifier(std::string_view text) {
  const auto fits = [](unsigned char c) { return c < 128 && (std::isalnum(c) != 0 || c == '_'); };
  return !text.empty() && std::ranges::all_of(text, fits) && std::isdigit(text.front()) == 0;
}

}  // namespace

description::description(const cohort_description& given)
    : algorithm(known(given.algorithm, COHORT_HISTOGRAM, "algorithm")),
      segments(known(given.segments, COHORT_BOUNDS, "segments")),
      bins(known(given.bins, COHORT_STEPS, "bins")),
      input(type_of(given, given.input_type, "input_type")),
      output(type_of(given, given.output_type, "output_type")),
      accumulator(type_of(given, given.accumulator_type, "accumulator_type")),
      offset(type_of(given, given.offset_type, "offset_type")),
      edge(type_of(given, given.edge_type, "edge_type")),
      init(type_of(given, given.init_type, "init_type")),
      op(known(given.op.kind, COHORT_LTO_IR, "op.kind")),
      columns(checked_size(given.columns, "cohort_build", "columns", 0, 1 << 30)),
      has_init(given.has_init != 0),
      reverse(given.reverse != 0),
      reproducible(given.reproducible != 0) {
  name = (segments == COHORT_NO_SEGMENTS ? "" : "segmented_") + std::string{algorithm_names[algorithm]};
  require_unused(name, given.reserved);
  require_unused(name, given.policy.reserved);
  known(given.back_end, COHORT_ON_SIMULATOR, "back_end");
  require(input.is_given(), "input_type is not set");
  if (!output.is_given()) {
    output = !is_fold()                                 ? built_in_types[COHORT_INT64]
             : op == COHORT_MEAN && input.is_integral() ? built_in_types[COHORT_FLOAT64]
                                                        : input;
  }
  if (output.family == family::complex && !accumulator.is_given()) {
    accumulator = output.bytes > input.bytes ? output : input;
  }
  require(has_init || !init.is_given(), "init_type is set, but has_init is not");
  if (!init.is_given()) init = output;
  read_operator(given.op);
  if (given.custom_fields != nullptr) read_fields(given.custom_fields);
  check_options();
  if (is_fold()) check_fold();
  if (algorithm == COHORT_HISTOGRAM) check_histogram();
  if (is_search()) {
    require(input.is_real(), "the values must be real numbers");
    require(output.is_integer(), "the results are indices, so the output's type must be an integer");
  }
}

void description::require(bool holds, std::string_view cause) const {
  if (!holds) fail(name, cause);
}

void description::read_operator(const cohort_operator& given) {
  if (!has_own_operator()) {
    return require(given.name == nullptr && given.code == nullptr,
                   "op has a name or code, so its kind must be COHORT_SOURCE or COHORT_LTO_IR");
  }
  require(given.name != nullptr && is_identifier(given.name), "the operator's name must be an identifier");
  require(given.code != nullptr && (op == COHORT_SOURCE || given.code_bytes > 0), "the operator has no code");
  const auto* code = static_cast<const char*>(given.code);
  op_name = given.name;
  op_code = op == COHORT_SOURCE ? std::string{code} : std::string{code, given.code_bytes};
}

void description::read_fields(const cohort_type_kind* kinds) {
  require(input.family == family::custom, "custom_fields is set, but input_type is not COHORT_CUSTOM");
  for (; *kinds != COHORT_DEFAULT_TYPE; ++kinds) {
    const item_type& type = built_in_types[known(*kinds, COHORT_COMPLEX128, "a type in custom_fields")];
    const int parts = type.family == family::complex ? 2 : 1;
    field_shapes.insert(field_shapes.end(), parts,
                        (type.is_integral() ? 1 : -1) * static_cast<int>(type.bytes) / parts);
    field_names.append(field_names.empty() ? "" : ", ").append(type.spelling);
    if (field_shapes.size() > most_fields) return field_shapes.clear();
  }
}

void description::check_options() const {
  require(is_fold() || (op == COHORT_PLUS && !has_init && (bins == COHORT_STEPS || !accumulator.is_given())),
          "it takes no operator, initial value or accumulator type");
  require(is_scan() || !reverse, "only a scan can be reversed");
  require(algorithm == COHORT_REDUCE || !reproducible, "only a reduce can be made reproducible");
  require(algorithm == COHORT_HISTOGRAM || bins == COHORT_INDICES, "only a histogram has bins");
  require(!reads_offsets() || offset.is_integer(), "the type of offsets or bounds must be an integer");
  require(reads_offsets() || !offset.is_given(),
          "offset_type is set, but segments is not COHORT_OFFSETS or COHORT_BOUNDS");
  require(bins != COHORT_INDICES || !edge.is_given(),
          "edge_type is set, but bins is not COHORT_EVEN, COHORT_EDGES or COHORT_STEPS");
}

void description::check_fold() const {
  const item_type& widest = accumulator.is_given() ? accumulator : input.is_integral() ? output : input;
  const auto like_input = [&](const item_type& type) {
    return type.is_real() ? input.is_real() : type.family == input.family;
  };
  require(like_input(output) && like_input(widest),
          "the input, accumulator and output must all be real, all be complex or all be custom");
  require(like_input(init), "the initial value must be real, complex or custom as the input is");
  require(accumulator.family != family::floating || accumulator.bytes > 2, "an accumulator cannot be a 16-bit float");

  const bool is_sum = op == COHORT_PLUS || op == COHORT_MEAN;
  const bool is_bitwise = op == COHORT_BIT_AND || op == COHORT_BIT_OR || op == COHORT_BIT_XOR;
  require(input.family != family::custom || has_own_operator(), "a custom type needs an operator of its own");
  require(input.family != family::complex || is_sum || op == COHORT_MULTIPLIES,
          "complex numbers take only a sum, a product or a mean");
  require(!is_bitwise || widest.is_integral(), "a bitwise operator needs integers");
  require(!reproducible || (is_sum && widest.family == family::floating), "reproducible is for sums of real floats");
  if (op == COHORT_MEAN) {
    require(algorithm == COHORT_REDUCE && !has_init, "a mean is a reduce with no initial value");
    require(!widest.is_integral() && !output.is_integral(), "a mean's accumulator and output cannot be integers");
  }
  const bool has_identity = !has_own_operator() && (input.is_real() || is_sum);
  require(has_init || has_identity || algorithm == COHORT_INCLUSIVE_SCAN,
          "this operator has no identity, so the call needs an initial value");
}

void description::check_histogram() const {
  require(segments == COHORT_NO_SEGMENTS && columns == 0, "a histogram has no segments or columns");
  require(output.is_integer() && output.bytes >= 4, "the counts must be integers of 32 or 64 bits");
  require(input.is_real(), "the samples must be real numbers");
  require(bins != COHORT_INDICES || input.is_integral(), "without a range or edges, the samples must be integers");
  require(bins != COHORT_EVEN || (edge.is_real() && edge.bytes == 8),
          "the edge_type of a range is COHORT_FLOAT64, COHORT_INT64 or COHORT_UINT64");
  require(bins != COHORT_EDGES || edge.is_real(), "the edges must be real numbers");
  const auto is_ieee = [](const item_type& type) {
    return type.family == family::floating && type != built_in_types[COHORT_BFLOAT16];
  };
  require(bins != COHORT_STEPS || (is_ieee(edge) && is_ieee(accumulator)),
          "the edge_type and accumulator_type of steps are COHORT_FLOAT16, COHORT_FLOAT32 or COHORT_FLOAT64");
}

}  // namespace cohort::detail::capi
