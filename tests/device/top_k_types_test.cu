// Top-k of other keys than plain arrays of floats.
#include <cuda_bf16.h>
#include <gtest/gtest.h>

#include <cstddef>
#include <cstdint>
#include <vector>

#include "device/top_k_support.hpp"

namespace {

using namespace support;  // NOLINT(google-build-using-namespace)

TEST(TopKTypes, SixteenBitFloats) {
  rows_follow_a_sort<__nv_bfloat16>(24, 13, 9, least_first{}, co::ascending, co::tune{odd_top_k{}});
}

// A block reads 16 bytes at once, so that the ragged ends of a row can take 30 of its 32 places for candidates.
struct cramped_top_k {
  constexpr co::top_k_policy operator()(co::problem /*p*/) const { return {32, 16, 1, 1, 1024}; }
};

TEST(TopKTypes, BytesAtAnyAlignment) {
  support::random source(0);
  for (const int width : {31, 33, 47, 543, 545, 1031, 4099}) {
    for (const int k : {1, 9, 16}) {
      const auto keys = troubling_keys<std::int8_t>(source, std::int64_t{16} * width);
      ASSERT_TRUE(finds_top_of_rows(source, keys, 16, k, greatest_first{}, co::tune{cramped_top_k{}}));
    }
  }
}

// Orders by a few bits of one word. It notes operands that are no keys, all of which have an odd first word.
struct by_few_bits {
  int* wrong;
  bool is_broken = false;

  __host__ __device__ bool operator()(const twenty_four_bytes& a, const twenty_four_bytes& b) const {
    if (wrong != nullptr && (a.words[0] & b.words[0] & 1) == 0) *wrong = 1;
    if (is_broken) return (a.words[1] ^ b.words[2] >> 1) % 3 != 0;
    return a.words[1] % 1000 < b.words[1] % 1000;
  }
};

TEST(TopKTypes, RecordsByAComparatorThatSeesOnlyKeys) {
  co::buffer wrong{std::vector{0}};
  const auto before = [](const auto& a, const auto& b) { return by_few_bits{nullptr}(b, a); };
  for (int seed = 0; seed < seeds(30); ++seed) {
    support::random source(seed);
    const auto rows = 1 + seed % 3 * between(source, 0, 9);
    const auto keys = random_values<twenty_four_bytes>(source, rows * (1 + random_size(source, 14) / rows));
    ASSERT_TRUE(finds_top_of_rows(source, keys, rows, random_size(source, 10), before, by_few_bits{wrong.data()},
                                  co::tune{small_top_k{}}))
        << "seed " << seed;
  }
  EXPECT_EQ(wrong.to_host()[0], 0);
}

TEST(TopKTypes, AComparatorThatIsNoOrderStaysInside) {
  if (watches_for_races) GTEST_SKIP() << "keys of the same rank are written to the same place";
  co::buffer wrong{std::vector{0}};
  support::random source(0);
  for (const int size : {2, 50, 200, 5000}) {
    for (const int k : {1, 2, 20, 100, 300}) {
      stress::placed keys{source, random_values<twenty_four_bytes>(source, size)};
      stress::placed out{source, random_values<twenty_four_bytes>(source, k)};
      stress::placed indices{source, std::vector<long long>(k)};
      co::device::top_k(keys.view(), k, out.view(), indices.view(), by_few_bits{wrong.data(), true},
                        co::tune{small_top_k{}});
      EXPECT_NO_THROW(static_cast<void>(out.to_host()));
      for (const long long index : indices.to_host()) ASSERT_TRUE(index >= -1 && index < size);
    }
  }
  EXPECT_EQ(wrong.to_host()[0], 0);
}

struct large_and_close {
  __host__ __device__ std::uint64_t operator()(long long i) const { return (1ULL << 63) + i * 7919 % 10007; }
};

TEST(TopKTypes, ComputedKeysAndNarrowIndices) {
  constexpr int size = 30000;
  std::vector<std::uint64_t> keys(size);
  for (int i = 0; i < size; ++i) keys[i] = large_and_close{}(i);
  for (const int k : {3, 100, 700}) {
    co::buffer<std::uint64_t> out(k);
    co::buffer<short> indices(k);
    co::device::top_k(co::tabulated(size, large_and_close{}), k, out, indices, co::tune{small_top_k{}});
    const auto expected = top_positions(keys, rows_of(1, size), k, greatest_first{});
    EXPECT_TRUE(same(indices.to_host(), std::vector<short>(expected.begin(), expected.end())));
    EXPECT_EQ(out.to_host().back(), keys[expected.back()]);
    EXPECT_EQ(refusal([&] {
                co::device::top_k(co::tabulated(40000, large_and_close{}), k, out, indices, co::tune{small_top_k{}});
              }),
              "cohort: top_k: an index may be as large as 39999, but the items of out hold at most 32767");
  }
}

}  // namespace
