#include <cuda_fp16.h>
#include <gtest/gtest.h>

#include <cmath>
#include <cstdint>
#include <vector>

#include "device/support.hpp"

namespace {

using namespace support;  // NOLINT(google-build-using-namespace)

template <class Out, class T, class Op, class... Options>
Out run(const std::vector<T>& values, Op op, Options... options) {
  co::buffer<Out> out(1);
  co::device::reduce(co::buffer{values}, out, op, options...);
  return out.to_host()[0];
}

template <class T, class Out, class Op, class... Options>
void matches_serial_loop(int rounds, int most_bits, Op op, Out init, Options... options) {
  for (int seed = 0; seed < seeds(rounds); ++seed) {
    support::random source(seed);
    const auto size = random_size(source, most_bits);
    const auto skipped = between(source, 0, 3);
    const auto values = random_values<T>(source, size + skipped);
    const co::buffer memory{values};
    co::buffer<Out> out(1);
    co::device::reduce(co::view{memory.data() + skipped, size}, out, op, options...);
    ASSERT_EQ(out.to_host(), reduce_segments(values, std::vector{skipped, size + skipped}, op, init))
        << "seed " << seed;
  }
}

struct tiny_tiles {
  constexpr co::reduce_policy operator()(co::problem /*p*/) const {
    return {.block_threads = 32, .items_per_thread = 3, .tiles_per_block = 2};
  }
};

TEST(Reduce, SumsFloats) { matches_serial_loop<float>(40, 20, co::plus, 0.0F); }

TEST(Reduce, KeepsOperandsInOrderAndFoldsInitFirst) {
  matches_serial_loop<affine>(30, 18, compose{}, affine{3, 5}, co::init{affine{3, 5}});
  matches_serial_loop<affine>(30, 15, compose{}, affine{3, 5}, co::init{affine{3, 5}}, co::tune{tiny_tiles{}});
}

TEST(Reduce, WidensNarrowInput) { matches_serial_loop<std::uint8_t>(20, 18, co::plus, std::uint64_t{0}); }

TEST(Reduce, TakesUserTypes) {
  matches_serial_loop<twenty_four_bytes>(12, 14, compose_records{}, twenty_four_bytes{7},
                                         co::init{twenty_four_bytes{7}});
}

TEST(Reduce, ConvertsInitToTheAccumulator) {
  EXPECT_EQ(run<float>(std::vector{0.5F, 0.25F}, co::plus, co::init{0}), 0.75F);
}

TEST(Reduce, ComputesInTheTypeAskedFor) {
  EXPECT_EQ(run<float>(std::vector{1e8F, 1.0F, -1e8F}, co::plus, co::accumulate<double>), 1.0F);
}

TEST(Reduce, SumsHalvesInFloat) {
  EXPECT_EQ(static_cast<float>(run<__half>(std::vector(6000, __half{1.0F}), co::plus)), 6000.0F);
}

TEST(Reduce, KnowsInfinityAndNaN) {
  EXPECT_EQ(run<float>(std::vector{INFINITY}, co::minimum), INFINITY);
  EXPECT_EQ(run<float>(std::vector<float>{}, co::minimum), INFINITY);
  EXPECT_TRUE(std::isnan(run<float>(std::vector{1.0F, NAN, 2.0F}, co::minimum)));
}

}  // namespace
