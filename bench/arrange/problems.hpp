// The rearrangements that are timed, each as a serial round. Items are random words, from which a round makes its keys,
// flags and lengths. It stirs its results back in, so the next round's data is as random, and results are exact.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstring>
#include <functional>
#include <numeric>
#include <span>
#include <type_traits>
#include <vector>

#include <cohort/coop.hpp>

namespace bench::arrange {

// One instruction.
template <class T>
__host__ __device__ unsigned stir(unsigned word, T result) {
  unsigned bits = 0;
  memcpy(&bits, &result, sizeof bits);
  return word * 0x9e3779b1U + bits;
}

// Floats are spread evenly on both sides of zero.
template <class Key>
__host__ __device__ Key key_of(unsigned word) {
  return static_cast<Key>(static_cast<int>(word));
}

template <int Threads, int Items, int GroupThreads = Threads>
struct words {
  using item = unsigned;
  using tile = cohort::items<unsigned, Items>;
  static constexpr int threads = Threads, items = Items, group_threads = GroupThreads;

  __device__ static unsigned make(unsigned bits) { return bits; }

  template <class Key>
  __device__ static auto keys_of(const tile& x) {
    return cohort::transform(x, [](unsigned word) { return key_of<Key>(word); });
  }

  template <class Results>
  __device__ static void stir_each(tile& x, const Results& results) {
    for (int i = 0; i < Items; ++i) x[i] = stir(x[i], results[i]);
  }

  // For results that are unspecified from position `count` on.
  template <class Results>
  __device__ static void stir_first(tile& x, const Results& results, int count) {
    const int own = count - static_cast<int>(threadIdx.x) * Items;
    for (int i = 0; i < Items; ++i) x[i] = stir(x[i], i < own ? results[i] : 1);
  }

  template <class T>
  static void stir_serially(std::span<unsigned> x, std::span<const T> results) {
    for (std::size_t i = 0; i < x.size(); ++i) x[i] = stir(x[i], i < results.size() ? results[i] : 1);
  }
};

// From blocked to striped.
struct exchanging : words<256, 8> {
  static void serial(std::span<unsigned> x) {
    const std::vector<unsigned> before{x.begin(), x.end()};
    for (std::size_t i = 0; i < x.size(); ++i) x[i] = before[i % items * threads + i / items];
  }
};

struct differencing : words<256, 8> {
  static void serial(std::span<unsigned> x) { std::adjacent_difference(x.begin(), x.end(), x.begin()); }
};

template <class Key, class Words>
struct sorting : Words {
  using key = Key;

  static void serial(std::span<unsigned> x) {
    std::vector<Key> keys(x.size());
    std::ranges::transform(x, keys.begin(), key_of<Key>);
    std::ranges::sort(keys);
    Words::template stir_serially<Key>(x, keys);
  }
};

// The words are the values.
struct sorting_pairs : words<256, 8> {
  static void serial(std::span<unsigned> x) {
    std::ranges::stable_sort(x, {}, key_of<float>);
    for (unsigned& word : x) word = stir(word, key_of<float>(word));
  }
};

// By a word's top bits. A thread's words stand in the sequence as Layout says.
template <int Bits, class Layout, int Items>
struct ranking : words<256, Items> {
  using layout = Layout;
  static constexpr int bits = Bits;

  static void serial(std::span<unsigned> x) {
    std::vector<int> next((1 << Bits) + 1);
    for (const unsigned word : x) ++next[(word >> (32 - Bits)) + 1];
    std::partial_sum(next.begin(), next.end(), next.begin());
    for (std::size_t i = 0; i < x.size(); ++i) {
      const std::size_t thread = i / (32 * Items) * 32 + i % 32;
      unsigned& word = x[std::is_same_v<Layout, cohort::blocked> ? i : thread * Items + i / 32 % Items];
      word = stir(word, next[word >> (32 - Bits)]++);
    }
  }
};

struct selecting : words<256, 16> {
  static constexpr int k = 50;

  static void serial(std::span<unsigned> x) {
    std::vector<float> keys(x.size());
    std::ranges::transform(x, keys.begin(), key_of<float>);
    std::ranges::partial_sort(keys, keys.begin() + k, std::greater{});
    stir_serially<float>(x, {keys.data(), k});
  }
};

// Half of the items stay.
struct compacting : words<256, 8> {
  __host__ __device__ static bool stays(unsigned word) { return word >> 31 != 0; }

  static void serial(std::span<unsigned> x) {
    std::vector<unsigned> kept;
    std::ranges::copy_if(x, std::back_inserter(kept), stays);
    stir_serially<unsigned>(x, kept);
  }
};

// One item in 16 is a head. The floats are small whole numbers, so their sums are exact in any order.
struct restarting : words<256, 8> {
  __host__ __device__ static bool is_head(unsigned word) { return (word & 0xf00000) == 0; }
  __host__ __device__ static float value_of(unsigned word) { return static_cast<float>(word >> 24); }

  static void serial(std::span<unsigned> x) {
    float total = 0;
    for (unsigned& word : x) {
      total = (is_head(word) ? 0 : total) + value_of(word);
      word = stir(word, total);
    }
  }
};

// A round reads all windows. Runs have 1 to 4 items, because CUB allows empty ones only at the end.
struct decoding : words<128, 4> {
  static constexpr int window = threads * items;

  __host__ __device__ static unsigned length_of(unsigned word) { return (word >> 30) + 1; }

  static void serial(std::span<unsigned> x) {
    std::vector<unsigned> all;
    for (const unsigned word : x) all.insert(all.end(), length_of(word), word);
    for (std::size_t first = 0; first < all.size(); first += window) {
      stir_serially<unsigned>(x, std::span{all}.subspan(first));
    }
  }
};

struct less_than {
  __device__ bool operator()(float a, float b) const { return a < b; }
};

}  // namespace bench::arrange
