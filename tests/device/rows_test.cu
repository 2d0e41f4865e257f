// Reductions and scans over rows: every width, alignment and form of segments, against a serial loop.
#include <gtest/gtest.h>

#include <algorithm>
#include <cstdint>
#include <numeric>
#include <vector>

#include "device/support.hpp"

namespace {

using namespace support;  // NOLINT(google-build-using-namespace)

struct usual_tiles {};

// Its threads are no power of two, and a small input is many of its tiles.
template <class Policy>
struct tiny_tiles {
  constexpr Policy operator()(co::problem /*p*/) const { return {.block_threads = 96, .items_per_thread = 2}; }
};

template <class Policy, bool IsTiny>
auto tiles_for() {
  if constexpr (IsTiny) {
    return co::tune{tiny_tiles<Policy>{}};
  } else {
    return co::on{nullptr};
  }
}

// A matrix of any proportions, which starts some items past an aligned address.
template <class T>
struct matrix {
  int columns, rows;
  std::vector<T> values;
  int skipped;
  co::buffer<T> memory;

  matrix(support::random& source, int most_bits)
      : columns(static_cast<int>(random_size(source, most_bits - 4) + 1)),
        rows(static_cast<int>(between(source, 0, 1 << most_bits) / columns)),
        values(random_values<T>(source, static_cast<std::size_t>(rows) * columns)),
        skipped(static_cast<int>(between(source, 0, 1) * between(source, 0, 15))),
        memory(behind(skipped, values, source)) {}

  template <class U>
  static std::vector<U> behind(int count, const std::vector<U>& items, support::random& source) {
    auto all = random_values<U>(source, count);
    all.insert(all.end(), items.begin(), items.end());
    return all;
  }

  auto view() { return co::view{memory.data() + skipped, values.size()}; }
};

ranges equal_ranges(int size, int rows) {
  ranges all;
  for (int begin = 0; begin < rows; begin += size) all.begins.push_back(begin), all.ends.push_back(begin + size);
  return all;
}

int random_divisor(support::random& source, int rows) {
  auto size = static_cast<int>(std::max<std::int64_t>(random_size(source, 10), 1));
  while (rows % size != 0) --size;
  return size;
}

// Segments in any order, with gaps between them.
ranges shuffled_ranges(support::random& source, int rows) {
  const auto offsets = random_offsets(source, 0, rows);
  std::vector<std::size_t> order(offsets.size() - 1);
  std::iota(order.begin(), order.end(), 0);
  std::ranges::shuffle(order, source);
  ranges all;
  for (const std::size_t s : order) {
    all.begins.push_back(offsets[s]);
    all.ends.push_back(s % 5 == 0 ? (offsets[s] + offsets[s + 1]) / 2 : offsets[s + 1]);
  }
  return all;
}

// Calls check(the segments as a call takes them, their ranges) for one of the forms.
template <class Check>
void with_segments(support::random& source, int rows, int form, Check check) {
  if (form == 0) {
    const auto offsets =
        random_offsets(source, between(source, 0, 1) * rows / 5, rows - between(source, 0, 1) * rows / 7);
    check(co::buffer{offsets}, ranges::between_offsets(offsets));
  } else if (form == 1) {
    const int size = random_divisor(source, rows);
    check(co::fixed_size{size}, equal_ranges(size, rows));
  } else {
    const ranges all = shuffled_ranges(source, rows);
    const co::buffer begins{all.begins};
    const co::buffer ends{all.ends};
    check(co::bounds{begins, ends}, all);
  }
}

template <class Out, class T>
std::vector<Out> converted(const std::vector<T>& values) {
  return {values.begin(), values.end()};
}

template <class T, bool IsTiny, class Out, class Op>
void check_reductions(int rounds, int most_bits, Op op, Out init) {
  for (int seed = 0; seed < seeds(rounds) && !testing::Test::HasFailure(); ++seed) {
    SCOPED_TRACE(seed);
    support::random source(seed);
    matrix<T> in{source, most_bits};
    with_segments(source, in.rows, seed % 3, [&](const auto& segments, const ranges& all) {
      co::buffer<Out> out(all.begins.size() * in.columns);
      co::device::segmented_reduce(in.view(), segments, out, op, co::init{init}, co::columns{in.columns},
                                   tiles_for<co::segmented_reduce_policy, IsTiny>());
      ASSERT_TRUE(same(out.to_host(), reduce_ranges(converted<Out>(in.values), all, in.columns, op, init)));
    });
  }
}

TEST(RowReduce, KeepsOperandsInOrder) { check_reductions<affine, true>(150, 14, compose{}, affine{3, 5}); }

TEST(RowReduce, WidensBytes) { check_reductions<std::int8_t, false>(90, 18, co::plus, 7LL); }

TEST(RowReduce, TakesItemsThatDivideNoPiece) {
  check_reductions<three_bytes, true>(60, 14, compose_records{}, three_bytes{7});
}

TEST(RowReduce, FindsTheFirstGreatest) {
  for (int seed = 0; seed < seeds(90) && !HasFailure(); ++seed) {
    SCOPED_TRACE(seed);
    support::random source(seed);
    matrix<float> in{source, 17};
    with_segments(source, in.rows, seed % 3, [&](const auto& segments, const ranges& all) {
      std::vector expected(all.begins.size() * in.columns, -1);
      for (std::size_t i = 0; i < expected.size(); ++i) {
        const auto at = [&](int row) { return in.values[static_cast<std::size_t>(row) * in.columns + i % in.columns]; };
        for (int row = all.begins[i / in.columns]; row < all.ends[i / in.columns]; ++row) {
          if (expected[i] < 0 || at(row) > at(expected[i])) expected[i] = row;
        }
      }
      co::buffer<int> out(expected.size());
      co::device::segmented_argmax(in.view(), segments, out, co::columns{in.columns});
      ASSERT_TRUE(same(out.to_host(), expected));
    });
  }
}

// `out` holds what rows in no segment must keep.
template <bool Exclusive, bool Reverse, class T, class Out, class Op>
std::vector<Out> scan_ranges(const std::vector<T>& values, std::vector<Out> out, const ranges& all, int columns, Op op,
                             Out init) {
  for (std::size_t s = 0; s < all.begins.size(); ++s) {
    std::vector running(columns, init);
    for (int step = 0; step < all.ends[s] - all.begins[s]; ++step) {
      const std::size_t row = Reverse ? all.ends[s] - 1 - step : all.begins[s] + step;
      for (int column = 0; column < columns; ++column) {
        const Out through = op(running[column], static_cast<Out>(values[row * columns + column]));
        out[row * columns + column] = Exclusive ? running[column] : through;
        running[column] = through;
      }
    }
  }
  return out;
}

template <class T, bool IsTiny, bool Exclusive, bool Reverse, class Out, class Op>
void check_scans(int rounds, int most_bits, Op op, Out init) {
  for (int seed = 0; seed < seeds(rounds) && !testing::Test::HasFailure(); ++seed) {
    SCOPED_TRACE(seed);
    support::random source(seed);
    matrix<T> in{source, most_bits};
    const auto skipped = static_cast<int>(seed % 2 == 0 ? in.skipped : between(source, 0, 3));
    auto before = random_values<Out>(source, in.values.size());
    co::buffer memory{in.behind(skipped, before, source)};
    co::view out{memory.data() + skipped, before.size()};
    bool in_place = false;
    if constexpr (std::is_same_v<T, Out>) {
      in_place = seed % 4 == 0;
      if (in_place) out = in.view(), before = in.values;
    }
    with_segments(source, in.rows, seed % 3, [&](const auto& segments, const ranges& all) {
      const auto scan = [&](auto algorithm, auto... options) {
        algorithm(in.view(), segments, out, op, co::init{init}, co::columns{in.columns},
                  tiles_for<co::scan_policy, IsTiny>(), options...);
      };
      if constexpr (Exclusive) {
        static_assert(Reverse);
        scan(co::device::segmented_exclusive_scan, co::reverse);
      } else {
        scan(co::device::segmented_inclusive_scan);
      }
      auto found = memory.to_host();
      if constexpr (std::is_same_v<T, Out>) {
        if (in_place) found = in.memory.to_host();
      }
      found.erase(found.begin(), found.begin() + skipped);
      ASSERT_TRUE(same(found, scan_ranges<Exclusive, Reverse>(in.values, before, all, in.columns, op, init)));
    });
  }
}

TEST(RowScan, KeepsOperandsInOrder) { check_scans<affine, true, false, false>(150, 14, compose{}, affine{3, 5}); }

TEST(RowScan, GoesBackwardsOverItemsThatDivideNoPiece) {
  check_scans<three_bytes, true, true, true>(90, 14, compose_records{}, three_bytes{7});
}

TEST(RowScan, WidensBytes) { check_scans<std::uint8_t, false, false, false>(90, 17, co::plus, 7ULL); }

// The last size is far below 1% of the input, and leaves room for the chains of only a few columns.
TEST(RowScan, TakesSmallerWorkspaces) {
  support::random source(1);
  const int rows = 12'000;
  for (const int columns : {5, 31}) {
    const auto values = random_values<std::uint8_t>(source, std::size_t{rows} * columns);
    const co::buffer in{values};
    const auto expected = scan_ranges<false, false>(values, std::vector<std::uint64_t>(values.size()), {{0}, {rows}},
                                                    columns, co::plus, std::uint64_t{0});
    for (const std::size_t bytes : {values.size() / 100, std::size_t{512}}) {
      co::buffer<std::uint64_t> out(values.size());
      co::buffer<char> memory(bytes);
      ASSERT_GT(co::device::required_workspace(co::device::inclusive_scan, in, out, co::plus, co::columns{columns}),
                bytes);
      co::device::inclusive_scan(in, out, co::plus, co::columns{columns}, co::workspace{memory.data(), bytes});
      EXPECT_TRUE(same(out.to_host(), expected)) << columns << " columns, " << bytes << " bytes";
    }
  }
}

TEST(RowScan, RefusesAWorkspaceThatNoTileFits) {
  const co::buffer in{std::vector<std::uint8_t>(20)};
  const co::buffer ends{std::vector{10}};
  const co::buffer begins{std::vector{0}};
  co::buffer<unsigned long long> out(in.size());
  co::buffer<char> memory(8);
  EXPECT_THROW(co::device::segmented_inclusive_scan(in, co::bounds{begins, ends}, out, co::plus, co::init{7ULL},
                                                    co::columns{2}, co::workspace{memory.data(), memory.size()}),
               co::error);
}

TEST(RowReduce, TakesSmallerWorkspaces) {
  const int columns = 5;
  std::vector offsets(3000, 0);
  offsets.back() = 1;
  const co::buffer in{std::vector<std::int8_t>{1, 2, 3, 4, 5}};
  std::vector expected((offsets.size() - 2) * columns, 7LL);
  expected.insert(expected.end(), {8, 9, 10, 11, 12});
  for (const std::size_t bytes : {0, 1500}) {
    co::buffer<long long> out(expected.size());
    co::buffer<char> memory(bytes);
    co::device::segmented_reduce(in, co::buffer{offsets}, out, co::plus, co::init{7LL}, co::columns{columns},
                                 co::workspace{memory.data(), bytes});
    EXPECT_TRUE(same(out.to_host(), expected)) << bytes;
  }
}

}  // namespace
