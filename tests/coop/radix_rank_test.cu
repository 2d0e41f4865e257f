// radix_rank against std::stable_sort, in each of its ways.
#include <gtest/gtest.h>

#include <algorithm>
#include <cstdint>
#include <numeric>
#include <type_traits>
#include <vector>

#include "arrange/trials.hpp"
#include "support/reports.hpp"
#include "support/results.hpp"

namespace arrange {
namespace {

using down = decltype(co::descending);
using counting = decltype(co::with_counts);
constexpr unsigned valid_in_own_scratch = valid | own_scratch;

// One number that changes with each of a thread's counts and starts, and with their order.
__host__ __device__ code mixed(code so_far, int count, int start) { return (so_far * 65537 + count) * 65537 + start; }

template <int Bits, class T, int N, class Layout, class... Flags>
struct ranking {
  using item = T;
  static constexpr int items = N;
  static constexpr int bins = 1 << Bits;
  static constexpr bool descends = (std::is_same_v<Flags, down> || ...);
  static constexpr bool counts = (std::is_same_v<Flags, counting> || ...);

  template <class Group>
  __host__ __device__ static constexpr co::scratch_size need() {
    return co::required_scratch<Group, co::items<T, N, Layout>>(co::radix_rank<Bits>);
  }

  template <class View, class... Options>
  __device__ static void call(const View& v, Options... options) {
    const auto found = co::radix_rank<Bits>(v.group, v.template read<T, Layout>(&place::x), Flags{}..., options...);
    if constexpr (counts) {
      v.write(&place::a, found.ranks);
      code own = 0;
      for (int i = 0; i < found.counts.size() && i * v.group.size() < bins; ++i) {
        own = mixed(own, found.counts[i], found.starts[i]);
      }
      v.places[v.group.rank()].b = own;
    } else {
      v.write(&place::a, found);
    }
  }

  static void expect(tile& t, support::random& /*source*/) {
    const auto before = [](int a, int b) { return descends ? a > b : a < b; };
    std::vector<int> digits, from(t.size);
    for (int i = 0; i < t.count; ++i) digits.push_back(static_cast<int>(t.x[i] % bins));
    std::iota(from.begin(), from.end(), 0);
    std::stable_sort(from.begin(), from.begin() + t.count, [&](int i, int j) { return before(digits[i], digits[j]); });
    t.a.resize(t.size);
    for (int rank = 0; rank < t.size; ++rank) t.a[from[rank]] = rank;
    if (!counts) return;

    std::ranges::sort(digits, before);
    t.b.resize(t.threads);
    for (int digit = 0; digit < (bins + t.threads - 1) / t.threads * t.threads; ++digit) {
      const auto run = std::ranges::equal_range(digits, digit, before);
      const int start = digit < bins ? static_cast<int>(run.begin() - digits.begin()) : t.count;
      t.b[digit % t.threads] = mixed(t.b[digit % t.threads], static_cast<int>(run.size()), start);
    }
  }
};

TEST(RadixRank, ByVotesOfWholeWarps) {
  check<co::block<256>, ranking<8, unsigned, 5, co::warp_striped>>();
  check<co::part<64, co::block<256>>, ranking<9, short, 2, co::warp_striped, down, counting>, valid_in_own_scratch>();
  check<co::warp, ranking<1, std::uint8_t, 3, co::striped, counting>, valid>();
}

TEST(RadixRank, ByVotesOfPartialWarps) {
  check<co::block<>, ranking<4, std::int64_t, 2, co::warp_striped, counting>, valid>();
  check<co::part<5, co::warp>, ranking<5, int, 1, co::blocked, down>>();
  check<co::thread, ranking<3, int, 4, co::blocked, counting>, valid>();
}

TEST(RadixRank, ByColumnsOfCounters) {
  check<co::block<100>, ranking<5, int, 3, co::blocked, down, counting>, valid_in_own_scratch>();
  check<co::block<128>, ranking<4, std::int8_t, 8, co::blocked, counting>>();
  check<co::part<8, co::warp>, ranking<1, unsigned, 2, co::blocked>, valid>();
}

TEST(RadixRank, BetweenExchanges) {
  check<co::block<100>, ranking<7, int, 4, co::blocked, counting>, valid>();
  check<co::part<128, co::block<200>>, ranking<2, short, 3, co::striped, down>, valid_in_own_scratch>();
}

// The largest tile, with all its items in one counter. Unbounded, it takes more registers than 1,024 threads can have.
__global__ void __launch_bounds__(1024) rank_equal_digits(int* out) {
  const auto block = co::this_block<1024>();
  co::items<int, 63, co::warp_striped> digits{};
  for (int& digit : digits) digit = 6;
  co::store(block, out, co::radix_rank<3>(block, digits));
}

TEST(RadixRank, FillsItsCounters) {
  std::vector<int> positions(1024 * 63);
  std::iota(positions.begin(), positions.end(), 0);
  EXPECT_EQ(support::results(positions.size(), {.block = 1024}, rank_equal_digits), positions);
}

__global__ void rank_four(int* out, const int* in) {
  const auto group = co::this_block<4>();
  const int x = in[group.rank()];
  // [ranks]
  // x is 2, 0, 2, 1
  const int rank = co::radix_rank<2>(group, x);                     // 2, 0, 3, 1
  const auto found = co::radix_rank<2>(group, x, co::with_counts);  // counts 1, 1, 2, 0 and starts 0, 1, 2, 4
  // [ranks]
  co::store(group, out, co::items<int, 3, co::striped>{rank, found.counts[0], found.starts[0]});
}

TEST(RadixRank, GivesWhatTheManualSays) {
  const co::buffer<int> in{std::vector{2, 0, 2, 1}};
  EXPECT_EQ(support::results(12, {.block = 4}, rank_four, in.data()),
            (std::vector{2, 0, 3, 1, 1, 1, 2, 0, 0, 1, 2, 4}));
}

// [buckets]
// Groups a tile of 1,024 keys by their top byte, and says where each group starts.
__global__ void group_by_top_byte(unsigned* out, const unsigned* keys, int count, int* starts) {
  const auto block = co::this_block<256>();
  const co::valid some{count};
  const auto x = co::load<4, co::warp_striped>(block, keys, some);
  const auto bytes = co::transform(x, [](unsigned key) { return key >> 24; });
  const auto found = co::radix_rank<8>(block, bytes, some, co::with_counts);
  co::store(block, out, co::scatter(block, x, found.ranks, some), some);
  co::store(block, starts, found.starts);
}
// [buckets]

TEST(RadixRank, GroupsATile) {
  support::random source{8};
  auto keys = support::random_values<unsigned>(source, 1000);
  const co::buffer<unsigned> in{keys};
  co::buffer<int> starts(256);
  const auto out = support::results(1000, {.block = 256}, group_by_top_byte, in.data(), 1000, starts.data());
  std::ranges::stable_sort(keys, {}, [](unsigned key) { return key >> 24; });
  EXPECT_EQ(out, keys);
  const auto found = starts.to_host();
  for (unsigned byte = 0; byte < 256; ++byte) {
    EXPECT_EQ(found[byte], std::ranges::count_if(keys, [&](unsigned key) { return key >> 24 < byte; }));
  }
}

__global__ void count_in_too_few(int* out) {
  *out = co::radix_rank<6>(co::this_block(), 0, co::with_counts, co::bins_per_thread<1>).counts[0];
}

TEST(RadixRank, ReportsTooFewCounters) {
  support::expect_report("co::bins_per_thread is too small to cover the bins", {.block = 32}, count_in_too_few);
}

}  // namespace
}  // namespace arrange
