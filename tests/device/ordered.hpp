// Keys and comparators for the tests of merging, searching and sorting by comparison.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <vector>

#include "device/support.hpp"

namespace support {

// Only a key's rank counts. Its tag tells it from equal keys, and a real one has a tag that its seal confirms.
struct tagged_key {
  std::int32_t rank;
  std::uint32_t tag, seal;

  __host__ __device__ tagged_key(std::int32_t its_rank, std::uint32_t its_tag)
      : rank(its_rank), tag(its_tag), seal(~its_tag) {}

  __host__ __device__ bool is_real() const { return seal == ~tag; }
  friend bool operator==(const tagged_key&, const tagged_key&) = default;
};

inline constexpr std::uint64_t strict = 0;

// Compares ranks, and raises a flag if it sees a key that is not real. With any other whim than `strict` it is no
// order: 1 always says yes, 2 is <=, and the rest answer at random. Its call operator is not const.
struct by_rank {
  int* saw_unreal = nullptr;
  std::uint64_t whim = strict;

  __host__ __device__ bool operator()(const tagged_key& a, const tagged_key& b) {
    if (saw_unreal != nullptr && !(a.is_real() && b.is_real())) *saw_unreal = 1;
    if (whim == strict) return a.rank < b.rank;
    if (whim <= 2) return whim == 1 || a.rank <= b.rank;
    return ((a.tag * 0x9e3779b1ULL + b.tag + whim) * 0xd6e8feb86659fd93ULL >> 40 & 1) != 0;
  }
};

// Numbers from 0 to `most`: with few or many ties, and scattered, ascending, descending or in clumps.
inline std::vector<std::int32_t> random_ranks(random& source, std::int64_t count, std::int64_t most = 1 << 30) {
  const std::int64_t spread = std::min(random_size(source, 20), most);
  const std::int64_t least = between(source, 0, 1) * between(source, 0, std::min(spread, most - spread));
  std::vector<std::int32_t> ranks(count);
  for (auto& rank : ranks) rank = static_cast<std::int32_t>(least + between(source, 0, spread));
  const auto shape = between(source, 0, 5);
  if (shape == 0) std::ranges::sort(ranks);
  if (shape == 1) std::ranges::sort(ranks, std::greater{});
  for (std::int64_t at = 0; shape == 2 && at < count;) {
    const std::int64_t end = std::min(at + 1 + random_size(source, 11), count);
    std::sort(ranks.begin() + at, ranks.begin() + end);
    at = end;
  }
  return ranks;
}

inline std::vector<tagged_key> random_keys(random& source, std::int64_t count, std::uint32_t first_tag = 0) {
  std::vector<tagged_key> keys;
  keys.reserve(count);
  for (const auto rank : random_ranks(source, count)) keys.emplace_back(rank, first_tag++);
  return keys;
}

template <class T, class Less = std::less<>>
std::vector<T> sorted(std::vector<T> items, Less less = {}) {
  std::stable_sort(items.begin(), items.end(), less);
  return items;
}

template <class T, class F>
auto each_of(const std::vector<T>& items, F f) {
  std::vector<decltype(f(items[0]))> results;
  results.reserve(items.size());
  for (const T& item : items) results.push_back(f(item));
  return results;
}

}  // namespace support
