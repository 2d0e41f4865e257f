// Mixes of segment lengths, and the serial loops that device-wide results are held against.
#pragma once

#include <gtest/gtest.h>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <string>
#include <vector>

#include "support/values.hpp"

namespace support {

// Offsets from `first` to `last`, in stretches of empty, short, tile-sized and giant segments.
template <class Offset = int>
std::vector<Offset> random_offsets(random& source, std::int64_t first, std::int64_t last) {
  std::vector<Offset> offsets{static_cast<Offset>(first)};
  const std::int64_t longest[] = {0, 1, 3, 16, 70, 600, 4096, 9000, last - first};
  for (std::int64_t at = first; at < last || between(source, 0, 2) == 0;) {
    const std::int64_t most = longest[between(source, 0, 8)];
    const std::int64_t least = between(source, 0, 1) * most;
    for (auto count = between(source, 1, std::min<std::int64_t>(last - first, 20000) / (most + 4) + 2); count > 0;
         --count) {
      at = std::min(at + between(source, least, most), last);
      offsets.push_back(static_cast<Offset>(at));
    }
  }
  return offsets;
}

// Sizes from 0 to `most`, with every magnitude as likely, and often beside a power of two.
inline std::int64_t random_size(random& source, int most_bits) {
  const std::int64_t power = std::int64_t{1} << between(source, 0, most_bits);
  return between(source, 0, 2) == 0 ? power + between(source, -1, 1) : between(source, 0, power);
}

template <class Out, class T, class Offset, class Op>
std::vector<Out> reduce_segments(const std::vector<T>& values, const std::vector<Offset>& offsets, Op op, Out init) {
  std::vector<Out> totals;
  for (std::size_t s = 0; s + 1 < offsets.size(); ++s) {
    Out total = init;
    for (auto i = offsets[s]; i < offsets[s + 1]; ++i) total = op(total, static_cast<Out>(values[i]));
    totals.push_back(total);
  }
  return totals;
}

// Segments that may lie anywhere.
struct ranges {
  std::vector<int> begins, ends;

  static ranges between_offsets(const std::vector<int>& offsets) {
    return {{offsets.begin(), offsets.end() - 1}, {offsets.begin() + 1, offsets.end()}};
  }
};

// Segments of mixed lengths in any order, with gaps and overlaps.
inline ranges random_ranges(random& source, int size) {
  auto all = ranges::between_offsets(random_offsets(source, 0, size));
  for (std::size_t s = 0; s < all.begins.size(); ++s) {
    const int length = all.ends[s] - all.begins[s];
    all.begins[s] = static_cast<int>(between(source, 0, size - length));
    all.ends[s] = all.begins[s] + length;
  }
  for (auto extra = between(source, 0, 3); extra > 0; --extra) {
    all.begins.push_back(0);
    all.ends.push_back(size);
  }
  return all;
}

template <class T, class Op>
std::vector<T> reduce_ranges(const std::vector<T>& values, const ranges& all, int columns, Op op, T init) {
  std::vector<T> totals(all.begins.size() * columns, init);
  for (std::size_t i = 0; i < totals.size(); ++i) {
    for (int row = all.begins[i / columns]; row < all.ends[i / columns]; ++row) {
      totals[i] = op(totals[i], values[static_cast<std::size_t>(row) * columns + i % columns]);
    }
  }
  return totals;
}

// Overwrites some of the offsets or bounds with values of every bad kind.
inline void corrupt(random& source, std::vector<int>& offsets, std::int64_t size) {
  const auto kinds = between(source, 1, 4);
  for (auto faults = random_size(source, 12) + 1; faults > 0 && !offsets.empty(); --faults) {
    const int bad[] = {static_cast<int>(between(source, -size, 2 * size)), static_cast<int>(source()),
                       std::numeric_limits<int>::min(), std::numeric_limits<int>::max()};
    offsets[source() % offsets.size()] = bad[source() % kinds];
  }
}

// Whether call(out) leaves the items on both sides of an output of `size` numbers alone.
template <class T = int, class Call>
bool stays_inside(std::size_t size, Call call) {
  co::buffer out{std::vector(size + 2, T{77})};
  call(co::view{out.data() + 1, size});
  const auto found = out.to_host();
  return found.front() == 77 && found.back() == 77;
}

// Small tiles bring small inputs to the paths of large ones.
struct tiny_segmented_tiles {
  constexpr co::segmented_reduce_policy operator()(co::problem /*p*/) const {
    return {.block_threads = 32, .items_per_thread = 3, .segments_per_thread = 2, .tiles_per_block = 1};
  }
};

// Names the first difference, where EXPECT_EQ would print only the first items.
template <class T>
testing::AssertionResult same(const std::vector<T>& found, const std::vector<T>& expected) {
  if (found.size() != expected.size()) {
    return testing::AssertionFailure() << found.size() << " items, but " << expected.size() << " were expected";
  }
  const auto [got, wanted] = std::mismatch(found.begin(), found.end(), expected.begin());
  if (got == found.end()) return testing::AssertionSuccess();
  return testing::AssertionFailure() << "item " << got - found.begin() << " of " << found.size() << " is "
                                     << testing::PrintToString(*got) << ", not " << testing::PrintToString(*wanted);
}

// An array that is never read. Those in different places lie apart.
template <class T = int>
co::view<T*> imagined(long long place, long long count) {
  return {reinterpret_cast<T*>(place << 44), count};  // NOLINT(performance-no-int-to-ptr)
}

// The message of the co::error that `call` throws.
template <class Call>
std::string refusal(Call call) {
  try {
    call();
  } catch (const co::error& failure) {
    return failure.what();
  }
  return "nothing was thrown";
}

}  // namespace support
