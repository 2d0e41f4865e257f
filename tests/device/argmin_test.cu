#include <gtest/gtest.h>

#include <cmath>
#include <cstdint>
#include <vector>

#include "device/support.hpp"

namespace {

using namespace support;  // NOLINT(google-build-using-namespace)

// The row of the first NaN, or else of the first best value.
template <class Index, class T>
std::vector<Index> best_rows(const std::vector<T>& values, const ranges& all, int columns, bool greatest) {
  std::vector<Index> rows(all.begins.size() * columns, -1);
  for (std::size_t i = 0; i < rows.size(); ++i) {
    const auto at = [&](Index row) { return values[row * columns + i % columns]; };
    for (int row = all.begins[i / columns]; row < all.ends[i / columns]; ++row) {
      if (rows[i] >= 0 && std::isnan(at(rows[i]))) break;
      if (rows[i] < 0 || std::isnan(at(row)) || (greatest ? at(row) > at(rows[i]) : at(row) < at(rows[i])))
        rows[i] = row;
    }
  }
  return rows;
}

// Floats with many ties, and for some seeds a few NaNs and infinities.
std::vector<float> awkward_floats(support::random& source, std::int64_t size) {
  auto values = random_values<float>(source, size);
  for (auto count = between(source, -5, 5); count > 0 && size > 0; --count) {
    const float odd[] = {NAN, INFINITY, -INFINITY};
    values[source() % size] = odd[source() % 3];
  }
  return values;
}

TEST(Argmin, FindsTheFirstBestFloat) {
  for (int seed = 0; seed < seeds(40); ++seed) {
    support::random source(seed);
    const auto size = static_cast<int>(random_size(source, 18));
    const auto values = awkward_floats(source, size);
    co::buffer<int> out(1);
    co::device::argmax(co::buffer{values}, out);
    ASSERT_EQ(out.to_host(), best_rows<int>(values, {{0}, {size}}, 1, true)) << "seed " << seed;
  }
}

TEST(Argmin, WritesWideIndices) {
  for (int seed = 0; seed < seeds(20); ++seed) {
    support::random source(seed);
    const auto size = static_cast<int>(random_size(source, 18));
    const auto values = random_values<short>(source, size);
    co::buffer<long long> out(1);
    co::device::argmin(co::buffer{values}, out);
    ASSERT_EQ(out.to_host(), best_rows<long long>(values, {{0}, {size}}, 1, false)) << "seed " << seed;
  }
}

TEST(Argmin, CountsFromTheStartOfTheValuesAndGivesMinusOneToEmptySegments) {
  for (int seed = 0; seed < seeds(40); ++seed) {
    support::random source(seed);
    const auto size = random_size(source, 17);
    const auto values = awkward_floats(source, size);
    const auto offsets = random_offsets(source, size / 7, size);
    co::buffer<int> out(offsets.size() - 1);
    co::device::segmented_argmin(co::buffer{values}, co::buffer{offsets}, out);
    ASSERT_TRUE(same(out.to_host(), best_rows<int>(values, ranges::between_offsets(offsets), 1, false)))
        << "seed " << seed;
  }
}

TEST(Argmin, GivesTheRowInEachColumnOfBounds) {
  for (int seed = 0; seed < seeds(12); ++seed) {
    support::random source(seed);
    const auto rows = static_cast<int>(random_size(source, 11));
    const auto columns = static_cast<int>(between(source, 1, 9));
    const auto values = awkward_floats(source, std::int64_t{rows} * columns);
    const auto all = random_ranges(source, rows);
    const co::buffer begins{all.begins};
    const co::buffer ends{all.ends};
    co::buffer<int> out(all.begins.size() * columns);
    co::device::segmented_argmax(co::buffer{values}, co::bounds{begins, ends}, out, co::columns{columns});
    ASSERT_TRUE(same(out.to_host(), best_rows<int>(values, all, columns, true))) << "seed " << seed;
  }
}

TEST(Argmin, RefusesAnOutputTooNarrowForItsIndices) {
  co::buffer<signed char> out(1);
  co::device::argmax(co::buffer{std::vector(128, 1.0F)}, out);
  EXPECT_EQ(refusal([&] { co::device::argmax(co::buffer<float>(129), out); }),
            "cohort: argmax: an index may be as large as 128, but the items of out hold at most 127");
  EXPECT_EQ(out.to_host()[0], 0);
}

}  // namespace
