#include "types.hpp"

#include <bit>

#include <fmt/format.h>

#include <cohort/host/error.hpp>

namespace cohort::detail::capi {
namespace {

void read_fields(item_type& custom, const cohort_type_kind* kinds, std::string_view where) {
  for (; *kinds != COHORT_DEFAULT_TYPE; ++kinds) {
    checked_size(static_cast<int>(*kinds), where, "the type of a field", 0, COHORT_COMPLEX128);
    const item_type field = type_of(*kinds);
    const int parts = field.family == family::complex ? 2 : 1;
    custom.field_shapes.insert(custom.field_shapes.end(), parts,
                               (field.is_integral() ? 1 : -1) * static_cast<int>(field.bytes) / parts);
    custom.field_names.append(custom.field_names.empty() ? "" : ", ").append(field.spelling);
    if (custom.field_shapes.size() > most_fields) return custom.field_shapes.clear();
  }
}

}  // namespace

std::string item_type::input_spelling() const {
  return family == family::boolean ? "bool_array" : "const " + spelling + "*";
}

item_type type_of(cohort_type_kind kind) {
  switch (kind) {
    case COHORT_DEFAULT_TYPE: break;
    case COHORT_BOOL: return {family::boolean, 1, 1, "bool"};
    case COHORT_INT8: return {family::signed_integer, 1, 1, "signed char"};
    case COHORT_UINT8: return {family::unsigned_integer, 1, 1, "unsigned char"};
    case COHORT_INT16: return {family::signed_integer, 2, 2, "short"};
    case COHORT_UINT16: return {family::unsigned_integer, 2, 2, "unsigned short"};
    case COHORT_INT32: return {family::signed_integer, 4, 4, "int"};
    case COHORT_UINT32: return {family::unsigned_integer, 4, 4, "unsigned"};
    case COHORT_INT64: return {family::signed_integer, 8, 8, "long long"};
    case COHORT_UINT64: return {family::unsigned_integer, 8, 8, "unsigned long long"};
    case COHORT_FLOAT16: return {family::floating, 2, 2, "__half"};
    case COHORT_BFLOAT16: return {family::floating, 2, 2, "__nv_bfloat16"};
    case COHORT_FLOAT32: return {family::floating, 4, 4, "float"};
    case COHORT_FLOAT64: return {family::floating, 8, 8, "double"};
    case COHORT_COMPLEX64: return {family::complex, 8, 4, "complex<float>"};
    case COHORT_COMPLEX128: return {family::complex, 16, 8, "complex<double>"};
    case COHORT_CUSTOM: return {family::custom, 0, 1, "custom"};
  }
  return {};
}

item_type unsigned_like(const item_type& integral) {
  constexpr cohort_type_kind kinds[]{COHORT_UINT8, COHORT_UINT16, COHORT_UINT32, COHORT_UINT64};
  return type_of(kinds[std::countr_zero(integral.bytes)]);
}

item_type checked_type(long long kind, std::string_view where, std::string_view name) {
  return type_of(static_cast<cohort_type_kind>(checked_size(kind, where, name, 0, COHORT_CUSTOM)));
}

item_type checked_type(const cohort_operand& operand, std::string_view where, std::size_t most_bytes) {
  const std::string name = operand.name;
  item_type type = checked_type(static_cast<int>(operand.type), where, "the type of " + name);
  if (type.family != family::custom) {
    if (operand.size != 0 || operand.alignment != 0 || operand.fields != nullptr) {
      fail(where, name, " has a size, alignment or fields, but its type is not COHORT_CUSTOM");
    }
    return type;
  }
  check_custom_type(operand.size, operand.alignment, where, name + ".", most_bytes);
  type.bytes = operand.size;
  type.alignment = operand.alignment;
  type.spelling = fmt::format("custom_{}_{}", type.bytes, type.alignment);
  if (operand.fields != nullptr) read_fields(type, operand.fields, where);
  return type;
}

void check_custom_type(std::size_t size, std::size_t alignment, std::string_view where, const std::string& prefix,
                       std::size_t most_bytes) {
  checked_size(size, where, prefix + "size", 1, static_cast<index>(most_bytes));
  checked_size(alignment, where, prefix + "alignment", 1, 128);
  if (!std::has_single_bit(alignment) || size % alignment != 0) {
    fail(where, prefix, "alignment is ", alignment, ", but must be a power of two that divides ", size);
  }
}

}  // namespace cohort::detail::capi
