#include <gtest/gtest.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdint>
#include <limits>
#include <vector>

#include "device/support.hpp"

namespace {

using namespace support;  // NOLINT(google-build-using-namespace)

template <class T>
auto bits(T value) {
  return std::bit_cast<std::conditional_t<sizeof(T) == 4, std::uint32_t, std::uint64_t>>(value);
}

template <class T, class... Options>
T sum(const std::vector<T>& values, Options... options) {
  co::buffer<T> out(1);
  co::device::reduce(co::buffer{values}, out, co::plus, co::reproducible, options...);
  return out.to_host()[0];
}

// Full significands of either sign, with exponents from `low` to `high`. Every standard library gives the same ones.
template <class T>
std::vector<T> spread(support::random& source, std::int64_t size, int low, int high) {
  std::vector<T> values(size);
  for (T& x : values) {
    const auto significand = static_cast<T>(static_cast<std::int64_t>(source()));
    x = std::ldexp(significand, low + static_cast<int>(source() % (high - low + 1)) - 63);
  }
  return values;
}

// Compensated summation in long double, which has far more precision than the bound under test.
template <class T>
long double reference_sum(const std::vector<T>& values) {
  long double total = 0;
  long double lost = 0;
  for (const long double x : values) {
    const long double next = total + x;
    lost += std::abs(total) >= std::abs(x) ? (total - next) + x : (x - next) + total;
    total = next;
  }
  return total + lost;
}

template <class T>
class Reproducible : public testing::Test {};
using Types = testing::Types<float, double>;
TYPED_TEST_SUITE(Reproducible, Types, );

TYPED_TEST(Reproducible, MeetsItsErrorBoundOverTheWholeExponentRange) {
  using T = TypeParam;
  using limits = std::numeric_limits<T>;
  for (int seed = 0; seed < seeds(150); ++seed) {
    support::random source(seed);
    const auto high =
        static_cast<int>(between(source, limits::min_exponent - limits::digits, limits::max_exponent - 14));
    const auto values =
        spread<T>(source, random_size(source, 13), high - static_cast<int>(random_size(source, 8)), high);
    long double largest = 0;
    for (const T x : values) largest = std::max<long double>(largest, std::abs(x));
    const long double exact = reference_sum(values);
    const long double dropped =
        std::ldexp(largest * static_cast<long double>(values.size()), sizeof(T) == 4 ? -66 : -88);
    ASSERT_LE(std::abs(sum(values) - exact), std::abs(exact) * limits::epsilon() * 0.5005L + dropped)
        << "seed " << seed;
  }
}

TYPED_TEST(Reproducible, SurvivesCancellation) {
  using T = TypeParam;
  support::random source(1);
  auto values = spread<T>(source, 20000, 0, 25);
  for (int i = 0; i < 20000; ++i) values.push_back(-values[i]);
  values.push_back(T{0.125});
  std::ranges::shuffle(values, source);
  EXPECT_EQ(sum(values), T{0.125});
}

std::vector<std::uint32_t> bits_in(const co::buffer<float>& sums) {
  std::vector<std::uint32_t> all;
  for (const float each : sums.to_host()) all.push_back(bits(each));
  return all;
}

// Tiles of offsets sum in doubles where that is exact, and bounds never do.
TEST(ReproducibleSegments, HaveTheSameBitsWhetherOrNotATileIsSummedExactly) {
  for (int seed = 0; seed < seeds(24); ++seed) {
    support::random source(seed);
    const int size = is_slow ? 200'000 : 10'000'000;
    const int high = seed % 3 == 0 ? 127 : static_cast<int>(between(source, -120, 120));
    auto values = spread<float>(source, size, high - seed % 8, high);
    for (const float odd : {0.0F, -0.0F, INFINITY, NAN, 1e-42F, 1e30F}) values[source() % size] = odd;
    std::vector offsets{3};
    while (offsets.back() < size - 2000)
      offsets.push_back(offsets.back() + static_cast<int>(random_size(source, source() % 99 == 0 ? 10 : 6)));
    const co::buffer in{values};
    const co::buffer all{offsets};
    const auto count = offsets.size() - 1;
    co::buffer<float> by_offsets(count);
    co::buffer<float> by_bounds(count);
    co::device::segmented_reduce(in, all, by_offsets, co::plus, co::reproducible);
    co::device::segmented_reduce(in, co::bounds{co::view{all.data(), count}, co::view{all.data() + 1, count}},
                                 by_bounds, co::plus, co::reproducible);
    ASSERT_TRUE(same(bits_in(by_offsets), bits_in(by_bounds))) << "seed " << seed;
  }
}

TYPED_TEST(Reproducible, KnowsInfinitiesNaNAndSubnormals) {
  using T = TypeParam;
  using limits = std::numeric_limits<T>;
  const T infinity = limits::infinity();
  const T tiny = limits::denorm_min();
  EXPECT_EQ(sum(std::vector<T>{}), 0);
  EXPECT_EQ(sum(std::vector<T>{1, infinity, 2}), infinity);
  EXPECT_EQ(sum(std::vector<T>{limits::max(), -infinity}), -infinity);
  EXPECT_TRUE(std::isnan(sum(std::vector<T>{infinity, 1, -infinity})));
  EXPECT_TRUE(std::isnan(sum(std::vector<T>{1, limits::quiet_NaN()})));
  EXPECT_EQ(sum(std::vector<T>{limits::max(), limits::max()}), infinity);
  EXPECT_EQ(sum(std::vector<T>{limits::max(), limits::max(), limits::lowest()}), limits::max());
  EXPECT_EQ(sum(std::vector(5000, -tiny)), -5000 * tiny);
  EXPECT_EQ(sum(std::vector<T>{limits::min(), -tiny}), limits::min() - tiny);
}

TYPED_TEST(Reproducible, RoundsOnce) {
  using T = TypeParam;
  const T half_step = std::numeric_limits<T>::epsilon() / 2;
  for (const T sign : {T{1}, T{-1}}) {
    EXPECT_EQ(sum(std::vector<T>{sign, sign * half_step}), sign);
    EXPECT_EQ(sum(std::vector<T>{sign, sign * half_step, sign * half_step / (1 << 30)}), sign * (1 + 2 * half_step));
  }
}

TYPED_TEST(Reproducible, GivesARowTheSameBitsAloneAndInAnyBatch) {
  using T = TypeParam;
  for (int seed = 0; seed < seeds(12); ++seed) {
    support::random source(seed);
    const auto size = random_size(source, 16);
    const auto values = spread<T>(source, size, -90, 10 * seed);
    const auto offsets = random_offsets(source, size / 9, size);
    co::buffer<T> out(offsets.size() - 1);
    co::device::segmented_reduce(co::buffer{values}, co::buffer{offsets}, out, co::plus, co::reproducible);
    const auto found = out.to_host();
    for (std::size_t s = 0; s < found.size(); ++s) {
      if (offsets[s + 1] - offsets[s] < 500 && source() % found.size() > 20) continue;
      std::vector<T> row(values.begin() + offsets[s], values.begin() + offsets[s + 1]);
      std::ranges::shuffle(row, source);
      ASSERT_EQ(bits(found[s]), bits(sum(row))) << "seed " << seed << ", segment " << s;
    }
  }
}

TEST(ReproducibleFloat, DependsOnNoPolicyOrFormOfSegments) {
  support::random source(3);
  const auto values = spread<float>(source, 30000, -100, 40);
  const co::buffer memory{values};
  const co::buffer offsets{std::vector{0, 30000}};
  const co::bounds whole{co::view{offsets.data(), 1}, co::view{offsets.data() + 1, 1}};
  co::buffer<float> out(3);
  const auto result = [&](int i) { return co::view{out.data() + i, 1}; };
  co::device::segmented_reduce(memory, offsets, result(0), co::plus, co::reproducible,
                               co::tune{tiny_segmented_tiles{}});
  co::device::segmented_reduce(memory, whole, result(1), co::plus, co::reproducible);
  co::device::segmented_reduce(memory, whole, result(2), co::plus, co::reproducible, co::columns{1});
  EXPECT_EQ(out.to_host(), std::vector(3, sum(values)));
}

// The large numbers cancel, which leaves just what the kept bins hold. Both back
// ends run this, so they cut at the same place.
TEST(ReproducibleFloat, DropsTheSameBitsOnEveryBackEnd) {
  EXPECT_EQ(sum(std::vector{0x1p30F, 0x1.004002p-25F, -0x1p30F}), 0x1.004p-25F);
  EXPECT_EQ(sum(std::vector{0x1p30, 0x1.0040000001p-40, -0x1p30}), 0x1.004p-40);
}

TEST(ReproducibleFloat, AddsInitExactly) { EXPECT_EQ(sum(std::vector{1e8F, 1.0F}, co::init{-100'000'000}), 1.0F); }

}  // namespace
