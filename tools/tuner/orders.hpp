// What the calls that order keys build their instances from.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstring>
#include <random>
#include <stdexcept>
#include <type_traits>
#include <vector>

#include "operands.hpp"

namespace tuner {

// Integers are uniform over their type, and floats are normal.
template <class Key>
std::vector<Key> random_keys(std::size_t count, unsigned seed = 0) {
  std::mt19937_64 random{seed};
  std::normal_distribution<std::conditional_t<sizeof(Key) == 8, double, float>> normal;
  std::vector<Key> keys(count);
  for (Key& key : keys) key = std::is_integral_v<Key> ? static_cast<Key>(random()) : static_cast<Key>(normal(random));
  return keys;
}

// Also the comparator of a sort that is tuned with one.
struct less_than {
  __host__ __device__ bool operator()(const input& a, const input& b) const {
    return static_cast<wide<input>>(a) < static_cast<wide<input>>(b);
  }
};

// The positions of the keys, in the stable order within each segment.
template <class Before>
std::vector<int> order_of(const std::vector<input>& keys, const std::vector<int>& offsets, Before before) {
  struct entry {
    input key;
    int position;
  };
  std::vector<entry> entries(keys.size());
  for (int i = 0; i < std::ssize(keys); ++i) entries[i] = {keys[i], i};
  for (std::size_t s = 0; s + 1 < offsets.size(); ++s) {
    std::ranges::stable_sort(entries.begin() + offsets[s], entries.begin() + offsets[s + 1], before, &entry::key);
  }
  std::vector<int> order(keys.size());
  std::ranges::transform(entries, order.begin(), &entry::position);
  return order;
}

template <class T>
std::vector<T> gathered(const std::vector<T>& items, const std::vector<int>& from) {
  std::vector<T> out(items.empty() ? 0 : from.size());
  for (std::size_t i = 0; i < out.size(); ++i) out[i] = items[from[i]];
  return out;
}

// Values that tell their positions apart.
template <class T>
std::vector<T> marks(std::size_t count) {
  std::vector<T> values(count);
  for (std::size_t i = 0; i < count; ++i) std::memcpy(&values[i], &i, std::min(sizeof(T), sizeof i));
  return values;
}

}  // namespace tuner
