// Seeded splits of a sequence, and the way in which the tests make a call. Every rank draws the whole sequence alike.
#pragma once

#include <gtest/gtest.h>

#include <algorithm>
#include <cstddef>
#include <cstdlib>
#include <cstring>
#include <functional>
#include <limits>
#include <numeric>
#include <string>
#include <vector>

#include <cohort/sharded.hpp>

#include "ranks.hpp"
#include "support/values.hpp"

namespace support {

struct split {
  std::vector<std::size_t> starts;  // of each shard, and then the total
  std::size_t rank;

  [[nodiscard]] std::size_t rows() const { return starts.back(); }
  [[nodiscard]] std::size_t own_rows() const { return starts[rank + 1] - starts[rank]; }

  template <class T>
  [[nodiscard]] std::vector<T> own(const std::vector<T>& whole, std::size_t columns = 1) const {
    return {whole.begin() + starts[rank] * columns, whole.begin() + starts[rank + 1] * columns};
  }
};

inline split split_of(const communicator& ranks, const std::function<std::int64_t(int)>& rows_of) {
  split made{{0}, static_cast<std::size_t>(ranks.rank())};
  for (int rank = 0; rank < ranks.size(); ++rank) made.starts.push_back(made.rows() + rows_of(rank));
  return made;
}

// Calls test(split, source) for splits of up to about `most` rows, with empty shards at each place. COHORT_SHARDED_SEED
// chooses others.
inline void for_each_split(const communicator& ranks, int most,
                           const std::function<void(const split&, random&)>& test) {
  const char* seed = std::getenv("COHORT_SHARDED_SEED");
  random source{(seed != nullptr ? std::stoull(seed) : 1) * 1000 + ranks.size()};
  const int last = ranks.size() - 1;
  const int each = most / ranks.size() + 1;
  const std::function<std::int64_t(int)> shapes[]{
      [](int) { return 0; },
      [&](int) { return between(source, 0, 2); },
      [&](int rank) { return rank == last / 2 ? between(source, 1, 300) : 0; },
      [&](int rank) { return rank == 0 || rank == last ? between(source, 1, 100) : 0; },
      [&](int) { return between(source, 0, 2) == 0 ? 0 : between(source, 1, each); },
      [&](int) { return between(source, each / 2, each); }};
  for (const auto& shape : shapes) {
    const split shards = split_of(ranks, shape);
    SCOPED_TRACE("shards from " + testing::PrintToString(shards.starts));
    test(shards, source);
  }
}

// Makes the call in a workspace of just the size that it asks for, at an odd address and with stale contents.
template <class Algorithm, class... Arguments>
void call(Algorithm algorithm, const communicator& ranks, Arguments&&... arguments) {
  constexpr std::size_t guard = 257;
  co::on stream{own_stream()};
  co::workspace room{nullptr, 0};
  const std::size_t bytes = co::sharded::required_workspace(algorithm, ranks, arguments..., stream, room);
  co::buffer<char> memory{std::vector<char>(bytes + 2 * guard, 'z')};
  room = {memory.data() + guard, bytes};
  algorithm(ranks, arguments..., stream, room);
  const std::vector<char> after = memory.to_host();
  EXPECT_EQ(std::string(after.begin(), after.begin() + guard) + std::string(after.end() - guard, after.end()),
            std::string(2 * guard, 'z'));
}

// An output whose bytes are all stale.
template <class T>
co::buffer<T> stale(std::size_t count) {
  std::vector<T> items(count);
  if (count > 0) std::memset(static_cast<void*>(items.data()), 0x5a, count * sizeof(T));
  return co::buffer<T>{items};
}

template <class T>
testing::AssertionResult has_bits(const co::buffer<T>& found, const std::vector<T>& expected) {
  const std::vector<T> items = found.to_host();
  if (items.size() != expected.size()) return testing::AssertionFailure() << "the sizes differ";
  for (std::size_t i = 0; i < items.size(); ++i) {
    if (std::memcmp(static_cast<const void*>(&items[i]), static_cast<const void*>(&expected[i]), sizeof(T)) != 0)
      return testing::AssertionFailure() << "item " << i << " is " << items[i] << ", not " << expected[i];
  }
  return testing::AssertionSuccess();
}

// It does not commute, has no identity that the library knows, and can count its calls.
struct then {
  unsigned* calls = nullptr;

  __device__ affine operator()(affine first, affine second) const {
    if (calls != nullptr) atomicAdd(calls, 1U);
    return compose{}(first, second);
  }
};

// No identity, so a result shows how often it was folded in.
inline constexpr affine first_map{3, 7};

// The serial fold of one column of the rows [begin, end).
inline affine fold_of(const std::vector<affine>& maps, std::size_t begin, std::size_t end, std::size_t columns = 1,
                      std::size_t column = 0) {
  affine total = first_map;
  for (std::size_t row = begin; row < end; ++row) total = compose{}(total, maps[row * columns + column]);
  return total;
}

template <class T>
std::vector<T> drawn(random& source, std::size_t count, std::int64_t low, std::int64_t high) {
  std::vector<T> items(count);
  for (T& item : items) item = static_cast<T>(between(source, low, high));
  return items;
}

// Few values, with zeros of both signs. Half of the sequences also have NaNs of both signs.
inline std::vector<float> tied_floats(random& source, std::size_t count) {
  std::vector<float> items = random_values<float>(source, count);
  const bool has_nans = between(source, 0, 1) == 0;
  for (float& item : items) {
    if (has_nans && between(source, 0, static_cast<std::int64_t>(count) / 4) == 0)
      item = std::numeric_limits<float>::quiet_NaN();
    if (between(source, 0, 1) == 0) item = -item;
  }
  return items;
}

// Segments that end at borders between shards, are empty there, or span any number of them. Rows at either end may lie
// in none.
inline std::vector<int> offsets_over(const split& shards, random& source) {
  const auto rows = static_cast<std::int64_t>(shards.rows());
  const std::int64_t counts[]{0, 1, 3, 20, rows / 8};
  std::vector<int> offsets = drawn<int>(source, counts[between(source, 0, 4)], 0, rows);
  const std::int64_t odds = between(source, 1, 6);
  for (const std::size_t border : shards.starts) {
    if (between(source, 1, odds) == 1) offsets.insert(offsets.end(), between(source, 1, 3), static_cast<int>(border));
  }
  if (offsets.empty() || between(source, 0, 1) == 0) offsets.insert(offsets.end(), {0, static_cast<int>(rows)});
  std::ranges::sort(offsets);
  return offsets;
}

// What the call throws.
inline std::string refusal(const std::function<void()>& attempt) {
  try {
    attempt();
  } catch (const std::exception& failure) {
    return failure.what();
  }
  return "nothing was thrown";
}

}  // namespace support
