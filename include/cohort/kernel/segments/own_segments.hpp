// Lets a segmented reduction take only some of the segments that the host planned for. Only the device knows which.
#pragma once

#include <cohort/core/config.hpp>
#include <cohort/core/traits.hpp>

namespace cohort::detail {

struct own_segments {
  index count;
  index first_result;  // in the output
};

// The recipe's address, unless it is null, is that of an own_segments.
template <class Recipe>
struct choosing_recipe : Recipe {
  static constexpr bool chooses_segments = true;
};

template <class Call>
inline constexpr bool chooses_segments = requires { Call::recipe_type::chooses_segments; };

// A step at the start of a kernel. Gives whether any segment is left.
template <class Call>
COHORT_DEVICE bool keep_own_segments([[maybe_unused]] Call& call) {
  if constexpr (chooses_segments<Call>) {
    if (const auto* own = static_cast<const own_segments*>(call.recipe.address)) {
      call.segments.count = own->count;
      call.out = call.out + own->first_result;
      return own->count > 0;
    }
  }
  return true;
}

}  // namespace cohort::detail
