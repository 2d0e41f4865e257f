// Segments as fixed_size or bounds, and columns.
#include <gtest/gtest.h>

#include <vector>

#include "device/support.hpp"

namespace {

using namespace support;  // NOLINT(google-build-using-namespace)
using co::device::segmented_reduce;

constexpr affine start{3, 5};

int random_columns(support::random& source) { return static_cast<int>(random_size(source, 8) + 1); }

TEST(FixedSize, MatchesASerialLoop) {
  for (int seed = 0; seed < seeds(40); ++seed) {
    support::random source(seed);
    const auto each = random_size(source, 14) + 1;
    const auto count = random_size(source, 17) / each + seed % 2;
    const auto values = random_values<affine>(source, each * count);
    std::vector<std::int64_t> offsets;
    for (int s = 0; s <= count; ++s) offsets.push_back(s * each);
    co::buffer<affine> out(count);
    segmented_reduce(co::buffer{values}, co::fixed_size{each}, out, compose{}, co::init{start});
    ASSERT_TRUE(same(out.to_host(), reduce_segments(values, offsets, compose{}, start))) << "seed " << seed;
  }
}

TEST(Bounds, MayLeaveGapsAndOverlap) {
  for (int seed = 0; seed < seeds(40); ++seed) {
    support::random source(seed);
    const auto size = static_cast<int>(random_size(source, 16));
    const auto values = random_values<affine>(source, size);
    const auto all = random_ranges(source, size);
    const co::buffer begins{all.begins};
    const co::buffer ends{all.ends};
    co::buffer<affine> out(all.begins.size());
    segmented_reduce(co::buffer{values}, co::bounds{begins, ends}, out, compose{}, co::init{start}, co::checked);
    ASSERT_TRUE(same(out.to_host(), reduce_ranges(values, all, 1, compose{}, start))) << "seed " << seed;
  }
}

TEST(Columns, MatchASerialLoopWithOffsets) {
  for (int seed = 0; seed < seeds(60); ++seed) {
    support::random source(seed);
    const int columns = random_columns(source);
    const auto rows = random_size(source, 17) / columns;
    const auto values = random_values<affine>(source, rows * columns);
    const auto offsets = random_offsets(source, seed % 2 * rows / 5, rows - seed % 3 * rows / 5);
    co::buffer<affine> out((offsets.size() - 1) * columns);
    segmented_reduce(co::buffer{values}, co::buffer{offsets}, out, compose{}, co::init{start}, co::columns{columns});
    ASSERT_TRUE(same(out.to_host(), reduce_ranges(values, ranges::between_offsets(offsets), columns, compose{}, start)))
        << "seed " << seed;
  }
}

TEST(Columns, MatchASerialLoopWithBounds) {
  for (int seed = 0; seed < seeds(30); ++seed) {
    support::random source(seed);
    const int columns = random_columns(source);
    const auto rows = static_cast<int>(random_size(source, 16) / columns);
    const auto values = random_values<affine>(source, static_cast<std::size_t>(rows) * columns);
    const auto all = random_ranges(source, rows);
    const co::buffer begins{all.begins};
    const co::buffer ends{all.ends};
    co::buffer<affine> out(all.begins.size() * columns);
    segmented_reduce(co::buffer{values}, co::bounds{begins, ends}, out, compose{}, co::init{start},
                     co::columns{columns});
    ASSERT_TRUE(same(out.to_host(), reduce_ranges(values, all, columns, compose{}, start))) << "seed " << seed;
  }
}

void reduce_mapped_columns() {
  for (int seed = 0; seed < seeds(20); ++seed) {
    support::random source(seed);
    const int columns = random_columns(source);
    const auto rows = static_cast<int>(random_size(source, 17) / columns);
    const auto values = random_values<int>(source, static_cast<std::size_t>(rows) * columns);
    const co::buffer memory{values};
    co::buffer<int> out(columns);
    co::device::reduce(co::transformed(memory, [] __device__(int x) -> int { return ~x; }), out, co::minimum,
                       co::columns{columns});
    auto expected = reduce_ranges(values, {{0}, {rows}}, columns, co::maximum, std::numeric_limits<int>::min());
    for (int& x : expected) x = ~x;
    ASSERT_TRUE(same(out.to_host(), expected)) << "seed " << seed;
  }
}

TEST(Columns, AreEachReducedToOneResult) { reduce_mapped_columns(); }

TEST(BadSegments, StayInsideTheArrays) {
  for (int seed = 0; seed < seeds(30); ++seed) {
    support::random source(seed);
    const int columns = 1 + seed % 8;
    const auto rows = static_cast<int>(random_size(source, 10));
    auto offsets = random_offsets(source, 0, rows);
    corrupt(source, offsets, rows);
    const auto count = offsets.size() - 1;
    const co::buffer bad{offsets};
    const co::bounds all{co::view{bad.data(), count}, co::view{bad.data() + 1, count}};
    const co::buffer<int> values(rows * columns);
    ASSERT_TRUE(stays_inside(count * columns,
                             [&](auto out) { segmented_reduce(values, bad, out, co::plus, co::columns{columns}); }));
    ASSERT_TRUE(stays_inside(count, [&](auto out) { segmented_reduce(values, all, out, co::plus); }));
  }
}

}  // namespace
