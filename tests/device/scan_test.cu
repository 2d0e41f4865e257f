#include <gtest/gtest.h>

#include <cstdint>
#include <cstring>
#include <numeric>
#include <optional>
#include <vector>

#include "device/support.hpp"

namespace {

using namespace support;  // NOLINT(google-build-using-namespace)

struct manner {
  bool exclusive = false;
  bool reverse = false;
  int columns = 1;
};

// Items outside the segments keep their value.
template <class T, class Op>
std::vector<T> scan_segments(std::vector<T> x, const std::vector<int>& offsets, Op op, std::optional<T> init,
                             manner how) {
  for (std::size_t s = 0; s + 1 < offsets.size(); ++s) {
    for (int column = 0; column < how.columns; ++column) {
      auto running = init;
      for (int step = 0; step < offsets[s + 1] - offsets[s]; ++step) {
        T& item = x[(how.reverse ? offsets[s + 1] - 1 - step : offsets[s] + step) * how.columns + column];
        const T through = running ? op(*running, item) : item;
        item = how.exclusive ? running.value() : through;
        running = through;
      }
    }
  }
  return x;
}

// scan(values, offsets, out) runs in place for half of the seeds, and on unaligned arrays for most.
template <class T, class Op, class Scan>
void matches_serial_loop(int rounds, int most_bits, bool segmented, Op op, std::optional<T> init, manner how,
                         Scan scan) {
  for (int seed = 0; seed < seeds(rounds); ++seed) {
    support::random source(seed);
    const auto rows = static_cast<int>(seed == 0 ? 1 << most_bits : random_size(source, most_bits));
    const auto size = rows * how.columns;
    const auto skipped = between(source, 0, 3);
    auto values = random_values<T>(source, size + skipped);
    co::buffer in{values};
    co::buffer other{values};
    auto& out = seed % 2 == 0 ? in : other;
    const auto offsets =
        segmented ? random_offsets(source, seed % 3 * rows / 5, rows - seed % 4 * rows / 7) : std::vector{0, rows};
    scan(co::view{in.data() + skipped, size}, co::buffer{offsets}, co::view{out.data() + skipped, size});
    auto found = out.to_host();
    found.erase(found.begin(), found.begin() + skipped);
    values.erase(values.begin(), values.begin() + skipped);
    ASSERT_TRUE(same(found, scan_segments(values, offsets, op, init, how))) << "seed " << seed;
  }
}

// So many tiles that they fill several batches.
struct tiny_tiles {
  constexpr co::scan_policy operator()(co::problem /*p*/) const { return {.block_threads = 32, .items_per_thread = 2}; }
};

constexpr affine start{3, 5};
const co::tune tiny{tiny_tiles{}};

TEST(Scan, SumsFloats) {
  matches_serial_loop<float>(20, 20, false, co::plus, {}, {},
                             [](auto in, const auto&, auto out) { co::device::inclusive_scan(in, out, co::plus); });
}

TEST(Scan, KeepsOperandsInOrderAcrossBatches) {
  matches_serial_loop<affine>(20, 17, false, compose{}, start, {}, [](auto in, const auto&, auto out) {
    co::device::inclusive_scan(in, out, compose{}, co::init{start}, tiny);
  });
}

TEST(Scan, RunsInReverse) {
  matches_serial_loop<affine>(20, 17, false, compose{}, start, {.exclusive = true, .reverse = true},
                              [](auto in, const auto&, auto out) {
                                co::device::exclusive_scan(in, out, compose{}, co::init{start}, co::reverse);
                              });
}

TEST(Scan, TakesUserTypes) {
  matches_serial_loop<three_bytes>(8, 16, false, compose_records{}, {}, {}, [](auto in, const auto&, auto out) {
    co::device::inclusive_scan(in, out, compose_records{});
  });
  matches_serial_loop<over_aligned>(8, 12, true, compose_records{}, {}, {}, [](auto in, const auto& offsets, auto out) {
    co::device::segmented_inclusive_scan(in, offsets, out, compose_records{});
  });
}

TEST(SegmentedScan, StartsEachSegmentFromTheIdentity) {
  matches_serial_loop<int>(30, 18, true, co::plus, 0, {.exclusive = true}, [](auto in, const auto& offsets, auto out) {
    co::device::segmented_exclusive_scan(in, offsets, out, co::plus);
  });
}

TEST(SegmentedScan, KeepsOperandsInOrderInEachColumn) {
  matches_serial_loop<affine>(
      30, 14, true, compose{}, start, {.columns = 3}, [](auto in, const auto& offsets, auto out) {
        co::device::segmented_inclusive_scan(in, offsets, out, compose{}, co::init{start}, co::columns{3}, tiny);
      });
}

TEST(SegmentedScan, RunsInReverse) {
  matches_serial_loop<affine>(
      40, 15, true, compose{}, start, {.exclusive = true, .reverse = true}, [](auto in, const auto& offsets, auto out) {
        co::device::segmented_exclusive_scan(in, offsets, out, compose{}, co::init{start}, co::reverse, tiny);
      });
}

void scan_tabulated_ones() {
  co::buffer<double> out(30000);
  co::device::segmented_inclusive_scan(co::tabulated(30000, [] __device__(long long) { return 1.0F; }),
                                       co::fixed_size{300}, out, co::plus);
  std::vector<double> expected(30000);
  for (std::size_t i = 0; i < expected.size(); ++i) expected[i] = static_cast<double>(i % 300 + 1);
  EXPECT_TRUE(same(out.to_host(), expected));
}

TEST(SegmentedScan, TakesAFixedSizeAndTabulatedValues) { scan_tabulated_ones(); }

// Some segments are left out, and the rest come in any order.
TEST(SegmentedScan, TakesBoundsWithGapsInPlace) {
  for (int seed = 0; seed < seeds(20); ++seed) {
    support::random source(seed);
    const auto rows = random_size(source, 14);
    auto expected = random_values<affine>(source, 2 * rows);
    co::buffer values{expected};
    const auto offsets = random_offsets(source, 0, rows);
    ranges kept;
    for (auto s = offsets.size() - 1; s > 0; s -= std::min<std::size_t>(s, 1 + source() % 2)) {
      kept.begins.push_back(offsets[s - 1]);
      kept.ends.push_back(offsets[s]);
      expected =
          scan_segments<affine>(std::move(expected), {offsets[s - 1], offsets[s]}, compose{}, {}, {.columns = 2});
    }
    co::device::segmented_inclusive_scan(values, co::bounds{co::buffer{kept.begins}, co::buffer{kept.ends}}, values,
                                         compose{}, co::columns{2});
    ASSERT_TRUE(same(values.to_host(), expected)) << "seed " << seed;
  }
}

TEST(SegmentedScan, StaysInsideItsArraysWithBadOffsets) {
  for (int seed = 0; seed < seeds(30); ++seed) {
    support::random source(seed);
    const auto size = random_size(source, 17);
    auto offsets = random_offsets(source, 0, size);
    corrupt(source, offsets, size);
    ASSERT_TRUE(stays_inside(size,
                             [&](auto out) {
                               co::device::segmented_exclusive_scan(co::buffer<int>(size), co::buffer{offsets}, out,
                                                                    co::plus);
                             }))
        << "seed " << seed;
  }
}

TEST(Scan, WidensNarrowInput) {
  for (const std::size_t size : {1000, 50000}) {
    co::buffer<std::uint64_t> out(size);
    co::device::inclusive_scan(co::buffer{std::vector<std::uint8_t>(size, 255)}, out, co::plus);
    std::vector<std::uint64_t> expected(size, 255);
    std::partial_sum(expected.begin(), expected.end(), expected.begin());
    EXPECT_TRUE(same(out.to_host(), expected));
  }
}

template <class... Options>
void gives_the_same_bits(std::size_t size, int runs, Options... options) {
  support::random source(1);
  std::vector<float> values(size);
  for (float& x : values) x = std::uniform_real_distribution<float>{-1, 1}(source);
  const co::buffer in{values};
  co::buffer<float> out(size);
  for (int run = 0; run < runs; ++run) {
    co::device::inclusive_scan(in, out, co::plus, options...);
    if (run == 0) values = out.to_host();
    ASSERT_EQ(std::memcmp(out.to_host().data(), values.data(), size * sizeof(float)), 0) << "run " << run;
  }
}

TEST(Scan, GivesFloatsTheSameBitsOnEveryLargeRun) {
  if (on_simulator) {
    gives_the_same_bits(1 << 15, 5, tiny);
  } else {
    gives_the_same_bits(1 << 26, 20);
  }
}

}  // namespace
