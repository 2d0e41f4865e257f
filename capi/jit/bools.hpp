// Arrays of bools as other languages keep them, where any byte but 0 is true. C++ may assume that a bool is 0 or 1.
#pragma once

#include <cohort/core/config.hpp>
#include <cohort/core/iterators.hpp>

namespace cohort::detail {
namespace capi {

struct is_set {
  COHORT_DEVICE bool operator()(unsigned char byte) const { return byte != 0; }
};

// Kernels move the memory beneath a map in wide accesses.
using bool_array = mapped<const unsigned char*, is_set>;

}  // namespace capi

// This map takes no room, so that the array has the layout of its stand-in. With [[no_unique_address]] it would take
// none in sizeof, but would still move the later members of a kernel's parameter.
template <>
struct mapped<const unsigned char*, capi::is_set> {
  const unsigned char* source;
  static constexpr capi::is_set function{};

  COHORT_DEVICE bool operator[](index i) const { return capi::is_set{}(source[i]); }
  COHORT_DEVICE mapped operator+(index i) const { return {source + i}; }
};

static_assert(sizeof(capi::bool_array) == sizeof(void*));

}  // namespace cohort::detail
