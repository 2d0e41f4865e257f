#include <gtest/gtest.h>

#include <algorithm>
#include <cstdint>
#include <limits>
#include <type_traits>
#include <utility>
#include <vector>

#include "support/groups.hpp"
#include "support/results.hpp"
#include "support/values.hpp"

namespace {

using support::group_kind;

constexpr int tiles = 3;
constexpr int whole = std::numeric_limits<int>::max();

// Adds up several tiles, with no barrier between them.
template <class Group, int Bins, class Samples, class Counter, bool Partial, class... Options>
__global__ void __launch_bounds__(1024) count_tiles(long long* out, const void* in, int threads, int count) {
  const Group group = group_kind<Group>::make();
  const int thread = support::thread_in_launch();
  const auto counted = [&](int tile) {
    const Samples& samples = static_cast<const Samples*>(in)[tile * threads + thread];
    if constexpr (Partial) {
      return co::histogram<Bins, Counter>(group, samples, co::valid{count}, Options{}...);
    } else {
      return co::histogram<Bins, Counter>(group, samples, Options{}...);
    }
  };
  decltype(counted(0)) total{};
  for (int tile = 0; tile < tiles; ++tile) total += counted(tile);
  for (int i = 0; i < total.size(); ++i) out[thread * total.size() + i] = static_cast<long long>(total[i]);
}

struct description {
  int bins, n, k;
  bool striped, partial;
};

// Samples are spread over the bins, crowded into one, or far out of range.
template <class Sample>
void check_counts(void (*kernel)(long long*, const void*, int, int), description d, const support::launch& shape,
                  const std::vector<support::members>& groups) {
  support::random source{static_cast<unsigned>(shape.threads() + d.bins)};
  std::vector<Sample> samples;
  for (int i = 0; i < tiles * shape.threads() * d.n; ++i) {
    const auto near = static_cast<std::uint64_t>(support::between(source, -2, d.bins + 1));
    const std::uint64_t choices[] = {near, near, near, near + (std::uint64_t{1} << 32), source()};
    samples.push_back(static_cast<Sample>(i < shape.threads() * d.n ? d.bins - 1 : choices[source() % 5]));
  }
  const co::buffer<Sample> in{samples};
  const int some = static_cast<int>(support::between(source, 1, groups[0].size * d.n));
  for (const int count : d.partial ? std::vector{0, some, whole} : std::vector{whole}) {
    std::vector<long long> right(shape.threads() * d.k);
    for (const auto [first, size] : groups) {
      for (int tile = 0; tile < tiles; ++tile) {
        for (int i = 0; i < std::min(count, size * d.n); ++i) {
          const Sample sample =
              samples[(tile * shape.threads() + first) * d.n + (d.striped ? i % size * d.n + i / size : i)];
          if (std::cmp_less(sample, 0) || std::cmp_greater_equal(sample, d.bins)) continue;
          const int bin = static_cast<int>(sample + 0);
          ++right[(first + bin % size) * d.k + bin / size];
        }
      }
    }
    ASSERT_TRUE(support::results(right.size(), shape.config(), kernel, in.data(), shape.threads(), count) == right)
        << shape.name() << " in groups of " << groups[0].size << ", " << d.bins << " bins, valid " << count;
  }
}

// K is the number of counters that each thread should get.
template <class Group, int Bins, int K, class Sample, class Samples, bool Partial = true, class Counter = unsigned,
          class... Options>
void counts(Options... /*options*/) {
  const description d{Bins, sizeof(Samples) / sizeof(Sample), K,
                      std::is_same_v<Samples, co::items<Sample, 3, co::striped>>, Partial};
  for (const auto& shape : group_kind<Group>::launches()) {
    const auto groups = group_kind<Group>::in(shape);
    if (groups.back().size * K < Bins) continue;
    check_counts<Sample>(count_tiles<Group, Bins, Samples, Counter, Partial, Options...>, d, shape, groups);
  }
}

template <class Algorithm>
void count_with(Algorithm how) {
  counts<co::thread, 3, 3, int, co::items<int, 5>>(how);
  counts<co::warp, 40, 2, std::int8_t, co::items<std::int8_t, 4>>(how);
  counts<co::part<5, co::warp>, 7, 4, int, int>(how);
  counts<co::part<64, co::block<256>>, 100, 2, std::int64_t, std::int64_t[2], false, float>(how);
  counts<co::block<100>, 1, 1, unsigned, co::items<unsigned, 3, co::striped>>(how);
  counts<co::block<256>, 256, 1, std::uint8_t, co::items<std::uint8_t, 8>, false>(how);
  counts<co::block<256>, 256, 3, std::uint8_t, co::items<std::uint8_t, 8>, true, std::uint16_t>(how,
                                                                                                co::bins_per_thread<3>);
  counts<co::block<256>, 5000, 20, std::uint16_t, co::items<std::uint16_t, 2>, false, std::uint64_t>(how);
  counts<co::block<>, 60, 2, int, co::items<int, 2>>(how, co::bins_per_thread<2>);
}

TEST(Histogram, ByAtomics) { count_with(co::algorithm::atomic); }
TEST(Histogram, BySorting) { count_with(co::algorithm::sort); }

TEST(Histogram, DefaultCountersCoverABlockOfAnySize) { counts<co::block<>, 4, 4, int, int>(); }

// Sorting does not change what a histogram counts, so only this test shows whether its digits put keys in order.
template <class Group, int N, int Bits>
__global__ void __launch_bounds__(1024) sort_keys(unsigned* out, const unsigned* in) {
  using sorter = co::detail::radix_sorter<Group, unsigned, N, co::detail::widest_digit<Group>>;
  alignas(sorter::align) __shared__ unsigned char memory[sorter::bytes];
  const Group group = group_kind<Group>::make();
  auto keys = co::load<N>(group, in);
  co::detail::absent origins;
  for (int begin = 0; begin < Bits; begin += sorter::digit_bits) {
    sorter::pass(group, keys, origins, [&](int i) { return keys[i]; }, begin, Bits, memory);
  }
  co::store(group, out, keys);
}

template <class Group, int N, int Bits>
void sorts(int threads) {
  support::random source{Bits};
  auto keys = support::random_values<unsigned>(source, threads * N);
  const auto out =
      support::results(keys.size(), {.block = threads}, sort_keys<Group, N, Bits>, co::buffer<unsigned>{keys}.data());
  std::ranges::stable_sort(keys, {}, [](unsigned key) { return key % (1U << Bits); });
  EXPECT_EQ(out, keys) << threads << " threads, " << Bits << " bits";
}

TEST(RadixSort, IsStableAndOrdersByTheLowBits) {
  sorts<co::block<20>, 3, 1>(20);
  sorts<co::block<256>, 8, 8>(256);
  sorts<co::block<100>, 4, 13>(100);
  sorts<co::block<>, 2, 7>(613);
}

}  // namespace
