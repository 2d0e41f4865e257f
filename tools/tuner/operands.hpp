// What an algorithm's file in algorithms/ builds its call from. call.hpp has named the types and constants by now.
#pragma once

#include <algorithm>
#include <bit>
#include <cstddef>
#include <iterator>
#include <numeric>
#include <tuple>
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
  co::view<const input*> others;    // a second input, such as a search's needles
  co::view<const second*> carried;  // what moves with the values
  co::view<second*> second_out;
  co::view<int*> count;  // of the results, where the data decide that
};

// A call's arrays on the host, and what it must write. Without `values`, the device makes them by value_maker.
struct instance {
  std::vector<input> values{}, others{};
  std::vector<second> carried{};
  std::vector<output> expected{};
  std::vector<second> second_expected{};
  std::vector<int> expected_count{};
};

// Keys whose runs are the segments that are not empty.
template <class Key>
std::vector<Key> keys_of_runs(const std::vector<int>& offsets) {
  std::vector<Key> keys;
  for (int s = 1, runs = 0; s < std::ssize(offsets); ++s) {
    if (offsets[s] > offsets[s - 1]) keys.resize(offsets[s], static_cast<Key>(static_cast<wide<Key>>(runs++ % 100)));
  }
  return keys;
}

// The segments as a call takes them.
inline auto segments_of(const arrays& all) {
  const auto count = all.offsets.size() - 1;
  const co::bounds bounds{co::view{all.offsets.begin(), count}, co::view{all.offsets.begin() + 1, count}};
  return std::get<static_cast<int>(segments)>(std::tuple{nullptr, all.offsets, co::fixed_size{fixed_size}, bounds});
}

// Gives f(options...), and adds co::columns if there are several.
template <class F, class... Options>
auto with_columns(F f, Options... options) {
  if constexpr (row_size > 1) {
    return f(options..., co::columns{row_size});
  } else {
    return f(options...);
  }
}

// So many small numbers, from hash(first) on.
inline std::vector<input> small_numbers(std::size_t count, std::size_t first = 0) {
  std::vector<input> numbers(count);
  for (std::size_t i = 0; i < count; ++i) numbers[i] = static_cast<input>(small_number(bench::hash(first + i)));
  return numbers;
}

// Gives f(algorithm, arguments...), for the plain or the segmented form.
template <class F, class... Options>
auto with_segments(F f, const arrays& all, const auto& plain, const auto& segmented, Options... options) {
  if constexpr (segments == co::segment_kind::none) {
    return f(plain, all.values, all.out, options...);
  } else {
    return f(segmented, all.values, segments_of(all), all.out, options...);
  }
}

}  // namespace tuner
