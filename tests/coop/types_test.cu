// Each kind of type and each built-in operator.
#include <cuda_bf16.h>
#include <cuda_fp16.h>
#include <gtest/gtest.h>

#include <cmath>
#include <cstdint>
#include <functional>
#include <limits>

#include "folds.hpp"
#include "support/results.hpp"

namespace {

using namespace folds;

// A partial warp, and members of several lanes.
using group = co::block<300>;

template <class T, class Op>
void reduce_and_scan(Op op, T identity) {
  check<group, reduce | valid, 2, T>(op, identity);
  check<group, exclusive | valid | aggregate, 2, T>(op, identity);
}

TEST(Types, Integers) {
  reduce_and_scan<std::int8_t>(co::plus, 0);
  reduce_and_scan<std::uint16_t>(co::multiplies, 1);
  reduce_and_scan<std::int16_t>(co::maximum, -32768);
  reduce_and_scan<std::uint32_t>(co::minimum, 0xffffffff);
  reduce_and_scan<std::int64_t>(co::plus, 0);
  reduce_and_scan<bool>(co::bit_xor, false);
}

TEST(Types, Floats) {
  reduce_and_scan<double>(co::plus, 0);
  reduce_and_scan<float>(co::minimum, INFINITY);
}

TEST(Types, SixteenBitFloatsAreSummedInFloat) {
  check<group, inclusive | valid | aggregate, 2, __half>(co::plus, 0.0F);
  check<group, reduce | valid, 2, __nv_bfloat16>(co::plus, 0.0F);
}

TEST(Types, WideAccumulator) { check<group, reduce | valid | init, 2, std::uint8_t, std::uint64_t>(co::plus, 0); }

template <class Record>
void fold_records() {
  check<group, reduce | valid | init, 2, Record>(support::compose_records{});
  check<group, exclusive | valid | init | aggregate, 2, Record>(support::compose_records{});
}

TEST(Types, UserTypes) {
  fold_records<support::three_bytes>();
  fold_records<support::twenty_four_bytes>();
  fold_records<support::over_aligned>();
  check<co::grid, inclusive | aggregate, 1, support::three_bytes>(support::compose_records{});
  check<co::cluster, inclusive | aggregate, 1, support::over_aligned>(support::compose_records{});
}

// A whole warp reduces most of these in one instruction. With no items, it gives the identity.
template <class T>
__global__ void each_operator(T* out, const T* in, int count) {
  const auto warp = co::this_warp();
  const T x = in[warp.rank()];
  const co::valid some{count};
  const co::items<T, 7> results{co::sum(warp, x, some),
                                co::reduce(warp, x, co::multiplies, some),
                                co::reduce(warp, x, co::minimum, some),
                                co::reduce(warp, x, co::maximum, some),
                                co::reduce(warp, x, co::bit_and, some),
                                co::reduce(warp, x, co::bit_or, some),
                                co::reduce(warp, x, co::bit_xor, some)};
  if (warp.rank() == 31) co::store(co::this_thread(), out, results);
}

template <class T>
void check_each_operator() {
  support::random source{sizeof(T)};
  const auto values = support::random_values<T>(source, 32);
  const co::buffer<T> in{values};
  std::vector<T> right{0, 1, std::numeric_limits<T>::max(), std::numeric_limits<T>::min(), static_cast<T>(-1), 0, 0};
  for (int count = 0; count < 32; ++count) {
    if (support::results(7, {.block = 32}, each_operator<T>, in.data(), count) != right) FAIL() << count << " items";
    const T x = values[count];
    const auto apply = [&](int i, auto op) {
      right[i] = static_cast<T>(op(static_cast<std::uint64_t>(right[i]), static_cast<std::uint64_t>(x)));
    };
    apply(0, std::plus{});
    apply(1, std::multiplies{});
    right[2] = std::min(right[2], x);
    right[3] = std::max(right[3], x);
    apply(4, std::bit_and{});
    apply(5, std::bit_or{});
    apply(6, std::bit_xor{});
  }
}

TEST(Operators, OnEveryInteger) {
  check_each_operator<std::int8_t>();
  check_each_operator<std::uint8_t>();
  check_each_operator<std::int16_t>();
  check_each_operator<std::uint16_t>();
  check_each_operator<std::int32_t>();
  check_each_operator<std::uint32_t>();
  check_each_operator<std::int64_t>();
  check_each_operator<std::uint64_t>();
}

template <class T>
__global__ void extremes(float* out, float odd_one, int place) {
  const auto block = co::this_block<64>();
  const auto x = static_cast<T>(block.rank() == place ? odd_one : static_cast<float>(block.rank() - 40));
  const co::items<T, 4> results{co::reduce(block, x, co::minimum), co::reduce(block, x, co::maximum),
                                co::inclusive_scan(block, x, co::minimum), co::inclusive_scan(block, x, co::maximum)};
  if (block.rank() == 63) co::store(co::this_thread(), out, results);
}

template <class T>
void check_extremes() {
  for (const int place : {1, 37}) {
    const auto with = [&](float odd_one) { return support::results(4, {.block = 64}, extremes<T>, odd_one, place); };
    for (const float result : with(NAN)) EXPECT_TRUE(std::isnan(result));
    for (const float result : with(-NAN)) EXPECT_TRUE(std::isnan(result));
    EXPECT_EQ(with(-INFINITY), (std::vector<float>{-INFINITY, 23, -INFINITY, 23}));
    EXPECT_EQ(with(INFINITY), (std::vector<float>{-40, INFINITY, -40, INFINITY}));
  }
}

TEST(Operators, ExtremesPropagateNaN) {
  check_extremes<float>();
  check_extremes<double>();
  check_extremes<__half>();
  check_extremes<__nv_bfloat16>();
}

__global__ void sum_pairs(float* out) {
  const auto block = co::this_block<40>();
  const __half2 x = __floats2half2_rn(1, static_cast<float>(block.rank()));
  const __half2 total = co::sum(block, x);
  const __half2 before = co::exclusive_sum(block, x);
  const co::items<__half, 4> results{total.x, total.y, before.x, before.y};
  co::store(block, out, results);
}

TEST(Types, PairsOfHalves) {
  std::vector<float> right;
  for (float r = 0; right.size() < 160; ++r) right.insert(right.end(), {40, 780, r, r * (r - 1) / 2});
  EXPECT_EQ(support::results(160, {.block = 40}, sum_pairs), right);
}

template <class Pair>
__global__ void extremes_of_pairs(float* out) {
  const auto warp = co::this_warp();
  using Half = decltype(Pair::x);
  const Pair x{static_cast<Half>(warp.rank()), static_cast<Half>(9 - warp.rank())};
  const Pair least = co::reduce(warp, x, co::minimum);
  const Pair most = co::reduce(warp, x, co::maximum);
  if (warp.rank() == 0) co::store(co::this_thread(), out, co::items<Half, 4>{least.x, least.y, most.x, most.y});
}

TEST(Types, ExtremesOfPairsAreThoseOfEachHalf) {
  const std::vector<float> right{0, -22, 31, 9};
  EXPECT_EQ(support::results(4, {.block = 32}, extremes_of_pairs<__half2>), right);
  EXPECT_EQ(support::results(4, {.block = 32}, extremes_of_pairs<__nv_bfloat162>), right);
}

__global__ void sum_volatile(int* out) {
  const volatile int x = 2;
  co::store(co::this_warp(), out, co::sum(co::this_warp(), x));
}

TEST(Types, VolatilePayload) { EXPECT_EQ(support::results(32, {.block = 32}, sum_volatile), std::vector(32, 64)); }

__global__ void sum_negative_zeros(float* out, int count) {
  const auto block = co::this_block();
  co::store(block, out, co::items<float, 2>{co::sum(block, -0.0F, co::valid{count}), co::inclusive_sum(block, -0.0F)});
}

TEST(Operators, NoZeroIsAddedToASum) {
  for (const float sum : support::results(600, {.block = 300}, sum_negative_zeros, 290)) EXPECT_TRUE(std::signbit(sum));
}

}  // namespace
