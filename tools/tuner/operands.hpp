// What an algorithm's file in algorithms/ builds its call from. call.hpp has named the types and constants by now.
#pragma once

#include <type_traits>
#include <vector>

#include <cohort/cohort.hpp>

#include "support/data.hpp"
#include "support/serial.hpp"

namespace co = cohort;

namespace tuner {

// The type in which serial loops compute with a T.
template <class T>
using wide = std::conditional_t<std::is_arithmetic_v<T>, T, float>;
using accumulator = std::common_type_t<wide<input>, wide<output>>;

// A value whose sums are exact in any order.
__host__ __device__ inline auto small_number(unsigned bits) {
  return bench::small_number<std::conditional_t<std::is_integral_v<input>, input, float>>{}(bits);
}

struct arrays {
  co::view<const input*> values;
  co::view<const offset*> offsets;
  co::view<output*> out;
};

// Gives f(algorithm, arguments...), for the plain or the segmented form.
template <class F, class... Options>
auto with_segments(F f, const arrays& all, const auto& plain, const auto& segmented, Options... options) {
  const auto count = all.offsets.size() - 1;
  if constexpr (segments == co::segment_kind::none) {
    return f(plain, all.values, all.out, options...);
  } else if constexpr (segments == co::segment_kind::by_offsets) {
    return f(segmented, all.values, all.offsets, all.out, options...);
  } else if constexpr (segments == co::segment_kind::by_size) {
    return f(segmented, all.values, co::fixed_size{fixed_size}, all.out, options...);
  } else {
    const co::bounds bounds{co::view{all.offsets.begin(), count}, co::view{all.offsets.begin() + 1, count}};
    return f(segmented, all.values, bounds, all.out, options...);
  }
}

}  // namespace tuner
