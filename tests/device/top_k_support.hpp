// The serial loop that top-k is held against, and keys in the shapes that trouble it.
#pragma once

#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <limits>
#include <numeric>
#include <type_traits>
#include <vector>

#include "device/support.hpp"
#include "stress/placed.hpp"

namespace support {

// A block has tiles of 256 keys and sifts a k up to 128. A warp has tiles of 64, and sifts a k up to 32.
struct small_top_k {
  constexpr co::top_k_policy operator()(co::problem /*p*/) const { return {64, 4, 4, 2, 1024}; }
};

// A block is one warp, and sifts a k up to 48.
struct odd_top_k {
  constexpr co::top_k_policy operator()(co::problem /*p*/) const { return {32, 5, 3, 3, 1024}; }
};

// The natural order, from the greatest on.
struct greatest_first {
  template <class T>
  bool operator()(const T& a, const T& b) const {
    if constexpr (std::is_integral_v<T>) {
      return a > b;
    } else {
      const auto x = static_cast<double>(static_cast<co::detail::widened<T>>(a));
      const auto y = static_cast<double>(static_cast<co::detail::widened<T>>(b));
      return std::isnan(x) ? !std::isnan(y) : x > y;
    }
  }
};

struct least_first {
  template <class T>
  bool operator()(const T& a, const T& b) const {
    return greatest_first{}(b, a);
  }
};

// Noise, few distinct values, one value, trends, a mask, a sawtooth, and outliers in every 64th place. Floats also get
// NaNs and zeros of both signs.
template <class T>
std::vector<T> troubling_keys(random& source, std::int64_t size) {
  const auto shape = between(source, 0, 7);
  const bool has_specials = !std::is_integral_v<T> && between(source, 0, 2) == 0;
  constexpr float infinity = std::numeric_limits<float>::infinity();
  constexpr float nan = std::numeric_limits<float>::quiet_NaN();
  std::vector<T> keys;
  for (std::int64_t i = 0; i < size; ++i) {
    const auto noise = between(source, -30000, 30000);
    const bool is_masked = noise % 97 != 0;
    const std::int64_t shapes[]{noise, noise % 3, 7, i, -i, is_masked ? -40000 : noise, i % 1000, i % 64 == 5 ? i : 0};
    if constexpr (std::is_integral_v<T>) {
      keys.push_back(static_cast<T>(shapes[shape]));
    } else {
      const float specials[]{nan, -nan, 0.0F, -0.0F, infinity, -infinity};
      const float plain = shape == 5 && is_masked ? -infinity : static_cast<float>(shapes[shape]);
      keys.push_back(static_cast<T>(has_specials && noise % 50 == 0 ? specials[source() % 6] : plain));
    }
  }
  return keys;
}

template <class Before, class T>
std::vector<long long> top_positions(const std::vector<T>& keys, const ranges& segments, std::int64_t k,
                                     Before before) {
  std::vector<long long> all;
  for (std::size_t s = 0; s < segments.begins.size(); ++s) {
    std::vector<long long> order(segments.ends[s] - segments.begins[s]);
    std::iota(order.begin(), order.end(), segments.begins[s]);
    std::stable_sort(order.begin(), order.end(), [&](long long a, long long b) { return before(keys[a], keys[b]); });
    order.resize(k, -1);
    all.insert(all.end(), order.begin(), order.end());
  }
  return all;
}

// Whether call(keys, keys_out, indices) gives those positions, the very bits of their keys, and `missing` for the rest.
template <class T, class Before, class Call>
testing::AssertionResult finds_top(random& source, const std::vector<T>& keys, const ranges& segments, std::int64_t k,
                                   Before before, const T& at_first, const T& missing, Call call) {
  const auto expected = top_positions(keys, segments, k, before);
  stress::placed in{source, keys}, out{source, std::vector<T>(expected.size(), at_first)};
  stress::placed indices{source, std::vector<long long>(expected.size(), -7)};
  call(in.view(), out.view(), indices.view());
  auto result = same(indices.to_host(), expected);
  const auto found = out.to_host();
  for (std::size_t i = 0; result && i < expected.size(); ++i) {
    const void* wanted = expected[i] < 0 ? &missing : &keys[expected[i]];
    if (std::memcmp(static_cast<const void*>(&found[i]), wanted, sizeof(T)) != 0) {
      result = testing::AssertionFailure() << "key " << i << " is wrong";
    }
  }
  return result << ", for k = " << k << " of " << keys.size() << " keys in " << segments.begins.size() << " segments";
}

inline ranges rows_of(std::int64_t rows, std::int64_t width) {
  std::vector<int> offsets;
  for (std::int64_t row = 0; row <= rows; ++row) offsets.push_back(static_cast<int>(row * width));
  return ranges::between_offsets(offsets);
}

// Rows of any width, or for one row a plain top-k.
template <class T, class Before, class... Options>
testing::AssertionResult finds_top_of_rows(random& source, const std::vector<T>& keys, std::int64_t rows,
                                           std::int64_t k, Before before, Options... options) {
  const auto width = std::ssize(keys) / rows;
  const T untouched = random_value<T>(source);
  return finds_top(source, keys, rows_of(rows, width), k, before, untouched, untouched,
                   [&](auto in, auto out, auto at) {
                     if (rows == 1) return co::device::top_k(in, k, out, at, options...);
                     co::device::segmented_top_k(in, co::fixed_size{width}, k, out, at, options...);
                   });
}

template <class T, class Before, class... Options>
void rows_follow_a_sort(int rounds, int size_bits, int k_bits, Before before, Options... options) {
  for (int seed = 0; seed < seeds(rounds); ++seed) {
    random source(seed);
    const auto size = random_size(source, size_bits) + (seed % 2 << size_bits) / 2;
    const auto rows = seed % 3 == 0 ? 1 : std::clamp<std::int64_t>(random_size(source, 8), 1, size + 1);
    const auto keys = troubling_keys<T>(source, rows * (size / rows + (rows > 1 ? 1 : 0)));
    const auto k = std::min(random_size(source, k_bits), (std::int64_t{2} << size_bits) / rows);
    ASSERT_TRUE(finds_top_of_rows(source, keys, rows, k, before, options...)) << "seed " << seed;
  }
}

}  // namespace support
