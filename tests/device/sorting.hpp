// Keys that are hard to sort, and the serial loop that the sorts are held against.
#pragma once

#include <cuda_bf16.h>
#include <cuda_fp16.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <numeric>
#include <vector>

#include "device/support.hpp"

namespace support {

// Tiles of 96 and 128 items and 8 buckets, so that a few thousand keys take several passes.
struct tiny_sort_tiles {
  constexpr co::sort_policy operator()(co::problem /*p*/) const { return {32, 3, 1024, 4, 1024, 3}; }
};

// Two warps, and tiles large enough for keys to crowd their bins.
struct small_sort_tiles {
  constexpr co::sort_policy operator()(co::problem /*p*/) const { return {64, 9, 1024, 5, 1024, 5}; }
};

// An odd number of warps, and more buckets than one has lanes.
struct odd_sort_tiles {
  constexpr co::sort_policy operator()(co::problem /*p*/) const { return {96, 5, 1024, 7, 1024, 6}; }
};

template <class T>
T with_bits(std::uint64_t bits) {
  if constexpr (std::is_same_v<T, bool>) {
    return bits % 2 == 1;
  } else {
    return co::detail::from_bytes<T>(bits);
  }
}

template <class T>
std::uint64_t raw_bits(const T& key) {
  std::uint64_t bits = 0;
  std::memcpy(&bits, &key, sizeof key);
  return bits;
}

// Stretches of uniform, narrow, skewed, repeated, ordered and special keys, and of evenly spread floats, with some
// outliers.
template <class T>
std::vector<T> hard_keys(random& source, std::int64_t count) {
  constexpr int width = 8 * sizeof(T);
  constexpr std::uint64_t sign = 1ULL << (width - 1);
  const bool is_mixed = between(source, 0, 3) == 0;
  const std::int64_t outlier_every = between(source, 0, 2) == 0 ? between(source, 2, 2000) : 0;
  std::vector<T> keys;
  while (std::ssize(keys) < count) {
    const auto kind = between(source, 0, 9);
    const std::uint64_t base = source() * between(source, 0, 1);
    const auto shift = between(source, 0, width - 1);
    const std::uint64_t few = 1 + random_size(source, 7);
    const std::uint64_t special[] = {0, sign, 0, sign, sign - 1, ~0ULL, sign - 2, 1, sign + 1, base};
    const std::int64_t end = is_mixed ? between(source, std::ssize(keys) + 1, count) : count;
    for (std::uint64_t i = 0; std::ssize(keys) < end; ++i) {
      const std::uint64_t any = source();
      [[maybe_unused]] const double real =
          std::ldexp(static_cast<double>(any % 2001) - static_cast<double>(base % 1000), static_cast<int>(shift) - 20);
      if constexpr (co::detail::floating<T>) {
        if (kind >= 8) {
          keys.push_back(static_cast<T>(static_cast<co::detail::widened<T>>(real)));
          continue;
        }
      }
      const std::uint64_t kinds[] = {any,
                                     base + (any >> (63 - shift)),
                                     any >> (64 - width) >> source() % width,
                                     base + any % few,
                                     (any % few) * (base | 0x9e3779b97f4a7c15),
                                     base + (i / few << shift / 2),
                                     base - i,
                                     special[any % 10]};
      keys.push_back(with_bits<T>(outlier_every > 0 && source() % outlier_every == 0 ? any : kinds[kind % 8]));
    }
  }
  return keys;
}

// Copies of a key crowd a bin, with up to 2^near_bits other keys on either side of them.
template <class T>
std::vector<T> frequent_among_rare(random& source, int near_bits) {
  std::vector<T> keys(between(source, 0, 500));
  for (T& key : keys) key = static_cast<T>(source());
  for (auto frequent = between(source, 1, 6); frequent > 0; --frequent) {
    const auto key = static_cast<T>(source());
    keys.insert(keys.end(), random_size(source, 9), key);
    for (auto near = random_size(source, near_bits); near > 0; --near)
      keys.push_back(key + static_cast<T>(between(source, -50, 50)));
  }
  std::ranges::shuffle(keys, source);
  return keys;
}

// a < b, with NaNs equal and greatest.
struct nan_last {
  template <class T>
  bool operator()(const T& a, const T& b) const {
    if constexpr (co::detail::floating<T>) {
      using Wide = co::detail::widened<T>;
      return !std::isnan(static_cast<Wide>(a)) && !(static_cast<Wide>(a) >= static_cast<Wide>(b));
    } else {
      return a < b;
    }
  }
};

// For each place, the position of the key that belongs there, or -1 outside the segments.
template <class T, class Less = nan_last>
std::vector<int> stable_order(const std::vector<T>& keys, const ranges& segments, bool descending = false,
                              Less less = {}) {
  std::vector<int> order(keys.size(), -1);
  for (std::size_t s = 0; s < segments.begins.size(); ++s) {
    const auto first = order.begin() + segments.begins[s];
    const auto last = order.begin() + segments.ends[s];
    std::iota(first, last, segments.begins[s]);
    std::stable_sort(first, last, [&](int a, int b) {
      return descending ? less(static_cast<T>(keys[b]), static_cast<T>(keys[a]))
                        : less(static_cast<T>(keys[a]), static_cast<T>(keys[b]));
    });
  }
  return order;
}

inline ranges one_segment(std::size_t size) { return {{0}, {static_cast<int>(size)}}; }

// `others`, with the rows of `items` that `order` picks.
template <class T>
std::vector<T> picked(const std::vector<T>& items, const std::vector<int>& order, std::vector<T> others) {
  const std::size_t columns = order.empty() ? 1 : items.size() / order.size();
  for (std::size_t i = 0; i < items.size(); ++i) {
    if (order[i / columns] >= 0) others[i] = items[order[i / columns] * columns + i % columns];
  }
  return others;
}

// Tells -0 from 0, and one NaN from another.
template <class T>
testing::AssertionResult same_bits(const std::vector<T>& found, const std::vector<T>& expected) {
  const auto bits = [](const std::vector<T>& keys) {
    std::vector<std::uint64_t> all;
    all.reserve(keys.size());
    for (const T& key : keys) all.push_back(raw_bits(key));
    return all;
  };
  return same(bits(found), bits(expected));
}

inline std::vector<int> counting(std::size_t size) {
  std::vector<int> positions(size);
  std::iota(positions.begin(), positions.end(), 0);
  return positions;
}

}  // namespace support
