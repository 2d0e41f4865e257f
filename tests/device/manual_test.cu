// The calls that the README and docs/device/ show.
#include <gtest/gtest.h>

#include <vector>

#include <cohort/cohort.hpp>

namespace co = cohort;

namespace {

// [selector]
struct small_tiles {
  constexpr co::segmented_reduce_policy operator()(co::problem p) const {
    auto policy = co::default_segmented_reduce_policy(p);
    if (p.arch >= 90) {
      policy.block_threads = 128;
      policy.items_per_thread = 8;
    }
    return policy;
  }
};
// [selector]

TEST(Manual, Reductions) {
  // [first]
  co::buffer<int> values{std::vector{5, 1, 2, 7}};
  co::buffer<int> offsets{std::vector{0, 1, 1, 4}};
  co::buffer<int> sums(3);
  co::device::segmented_reduce(values, offsets, sums, co::plus);  // 5, 0, 10
  // [first]
  EXPECT_EQ(sums.to_host(), (std::vector{5, 0, 10}));

  // [workspace]
  const auto bytes = co::device::required_workspace(co::device::segmented_reduce, values, offsets, sums, co::plus);
  co::buffer<char> memory(bytes);
  co::device::segmented_reduce(values, offsets, sums, co::plus, co::workspace{memory.data(), bytes});
  // [workspace]
  EXPECT_EQ(sums.to_host(), (std::vector{5, 0, 10}));

  // [tune]
  co::device::segmented_reduce(values, offsets, sums, co::plus, co::tune{small_tiles{}});
  // [tune]
  EXPECT_EQ(sums.to_host(), (std::vector{5, 0, 10}));

  // [others]
  co::buffer<int> two(2);
  co::device::segmented_reduce(values, co::fixed_size{2}, two, co::plus);  // 6, 9
  co::buffer<int> three(3);
  co::device::segmented_argmax(values, offsets, three);  // 0, -1, 3
  // [others]
  EXPECT_EQ(two.to_host(), (std::vector{6, 9}));
  EXPECT_EQ(three.to_host(), (std::vector{0, -1, 3}));
}

TEST(Manual, Scans) {
  // [scan]
  co::buffer<int> values{std::vector{5, 1, 2, 7}};
  co::buffer<int> offsets{std::vector{0, 1, 4}};
  co::buffer<int> out(4);
  co::device::segmented_inclusive_scan(values, offsets, out, co::plus);  // 5, 1, 3, 10
  co::device::exclusive_scan(values, values, co::plus, co::reverse);     // 10, 9, 7, 0
  // [scan]
  EXPECT_EQ(out.to_host(), (std::vector{5, 1, 3, 10}));
  EXPECT_EQ(values.to_host(), (std::vector{10, 9, 7, 0}));
}

TEST(Manual, Histogram) {
  // [histogram]
  co::buffer<float> samples{std::vector{0.0F, 0.3F, 0.5F, 1.0F, 1.5F}};
  co::buffer<unsigned> counts(4);
  co::device::histogram(samples, counts, co::even{0, 1});  // 1, 1, 1, 1
  // [histogram]
  EXPECT_EQ(counts.to_host(), std::vector(4, 1U));
}

}  // namespace
