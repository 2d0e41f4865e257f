#include <gtest/gtest.h>

#include <cstddef>
#include <cstdint>
#include <vector>

#include "device/support.hpp"
#include "stress/placed.hpp"

namespace {

using namespace support;  // NOLINT(google-build-using-namespace)

TEST(AdjacentDifference, TurnsOffsetsIntoLengths) {
  // [lengths]
  co::buffer<int> offsets{std::vector{0, 1, 1, 4}};
  co::buffer<int> out(4);
  co::device::adjacent_difference(offsets, out);  // 0, 1, 0, 3
  // [lengths]
  EXPECT_EQ(out.to_host(), (std::vector{0, 1, 0, 3}));
  co::device::adjacent_difference(offsets, out, co::reverse);
  EXPECT_EQ(out.to_host(), (std::vector{-1, 0, -3, 4}));
}

struct odd_tiles {
  constexpr co::adjacent_difference_policy operator()(co::problem /*p*/) const { return {32, 3, 1024}; }
};

template <class T, bool Reverse, bool HasColumns, class Op, class... Options>
void follows_a_loop(Op op, Options... options) {
  for (int seed = 0; seed < seeds(12); ++seed) {
    support::random source(seed);
    const std::int64_t columns = HasColumns ? 1 + random_size(source, 8) : 1;
    const auto values = random_values<T>(source, random_size(source, 14) / columns * columns);
    auto expected = values;
    for (std::int64_t i = 0; i < std::ssize(values); ++i) {
      const std::int64_t other = Reverse ? i + columns : i - columns;
      if (other >= 0 && other < std::ssize(values)) expected[i] = op(values[i], values[other]);
    }
    stress::placed in{source, values}, out{source, random_values<T>(source, values.size())};
    co::device::adjacent_difference(in.view(), out.view(), op, co::detail::option_if<Reverse>(co::reverse),
                                    co::detail::option_if<HasColumns>(co::columns{columns}), options...);
    ASSERT_TRUE(same(out.to_host(), expected)) << "seed " << seed;
  }
}

TEST(AdjacentDifference, KeepsOperandsInOrder) {
  follows_a_loop<affine, false, false>(compose{});
  follows_a_loop<affine, true, true>(compose{}, co::tune{odd_tiles{}});
  follows_a_loop<three_bytes, true, false>(compose_records{});
  follows_a_loop<over_aligned, false, true>(compose_records{});
}

// Notes operands that are not neighbours among 1, 2, 3 and so on.
struct checks_operands {
  int* wrong;

  __device__ long long operator()(long long item, long long before) const {
    if (before < 1 || item != before + 1) *wrong = 1;
    return item + before;
  }
};

struct from_one {
  __device__ long long operator()(long long i) const { return i + 1; }
};

TEST(AdjacentDifference, ShowsTheOperatorOnlyRealNeighbours) {
  co::buffer wrong{std::vector{0}};
  co::buffer<short> out(1001);
  co::device::adjacent_difference(co::tabulated(1001, from_one{}), out, checks_operands{wrong.data()});
  EXPECT_EQ(wrong.to_host()[0], 0);
  const auto sums = out.to_host();
  for (int i = 0; i < 1001; ++i) ASSERT_EQ(sums[i], 2 * i + 1);
}

TEST(AdjacentDifference, ComputesInTheWiderType) {
  const co::buffer bytes{std::vector<unsigned char>{200, 10}};
  co::buffer<int> out(2);
  co::device::adjacent_difference(bytes, out);
  EXPECT_EQ(out.to_host(), (std::vector{200, -190}));
  co::device::adjacent_difference(bytes, out, co::accumulate<unsigned char>);
  EXPECT_EQ(out.to_host(), (std::vector{200, 66}));
}

TEST(AdjacentDifference, RefusesBadArrays) {
  co::buffer<int> four(4), three(3);
  EXPECT_EQ(refusal([&] { co::device::adjacent_difference(four, three); }),
            "cohort: adjacent_difference: out has 3 items, but values has 4");
  EXPECT_EQ(refusal([&] { co::device::adjacent_difference(four, four); }),
            "cohort: adjacent_difference: the output overlaps values");
}

}  // namespace
