// The call being tuned, which the macros TUNE_* describe, and the list of the policies that compete for it.
#pragma once

#include <cuda_bf16.h>
#include <cuda_fp16.h>

#include <cstddef>
#include <cstdint>
#include <map>

#include <cohort/cohort.hpp>

namespace co = cohort;

namespace tuner {

enum class family : unsigned char { reduce, argmax, scan, histogram };

using input = TUNE_INPUT;
using output = TUNE_OUTPUT;
using offset = TUNE_OFFSET;
inline constexpr auto kind = family::TUNE_FAMILY;
inline constexpr auto segments = co::segment_kind::TUNE_SEGMENTS;
inline constexpr auto op = co::TUNE_OP;
inline constexpr int fixed_size = TUNE_FIXED_SIZE;
inline constexpr int columns = TUNE_COLUMNS;

struct arrays {
  co::view<const input*> values;
  co::view<const offset*> offsets;
  co::view<output*> out;
};

// Gives f(algorithm, arguments...).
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

template <class F, class... Options>
auto with_call(F f, const arrays& all, Options... options) {
  namespace device = co::device;
  if constexpr (kind == family::histogram) {
    return f(device::histogram, all.values, all.out, options...);
  } else if constexpr (kind == family::argmax) {
    return with_segments(f, all, device::argmax, device::segmented_argmax, options...);
  } else if constexpr (kind == family::scan) {
    return with_segments(f, all, device::inclusive_scan, device::segmented_inclusive_scan, op, options...);
  } else if constexpr (TUNE_REPRODUCIBLE) {
    return with_segments(f, all, device::reduce, device::segmented_reduce, op, co::reproducible, options...);
  } else {
    return with_segments(f, all, device::reduce, device::segmented_reduce, op, co::init{0}, options...);
  }
}

template <class Selector, class F>
auto with_tuned_call(F f, const arrays& all) {
  if constexpr (columns > 1) {
    return with_call(f, all, co::tune{Selector{}}, co::columns{columns});
  } else {
    return with_call(f, all, co::tune{Selector{}});
  }
}

struct candidate {
  std::size_t (*workspace)(const arrays&);
  void (*run)(const arrays&, co::workspace);
};

inline std::map<int, candidate> candidates;

template <class Selector>
bool enter(int number) {
  candidates[number] = {[](const arrays& all) {
                          return with_tuned_call<Selector>(
                              [](const auto&... call) { return co::device::required_workspace(call...); }, all);
                        },
                        [](const arrays& all, co::workspace memory) {
                          with_tuned_call<Selector>(
                              [&](const auto& algorithm, const auto&... call) { algorithm(call..., memory); }, all);
                        }};
  return true;
}

}  // namespace tuner
