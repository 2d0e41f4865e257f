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

// [product]
struct product {
  __device__ int operator()(int a, int b) const { return a * b; }
};
// [product]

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

TEST(Manual, Recurrence) {
  // [recurrence]
  co::buffer<float> a{std::vector{0.5F}};
  co::buffer<float> b{std::vector{4.F, 0.F, 1.F}};
  co::buffer<float> h(3);
  co::device::linear_recurrence(a, b, h);  // 4, 2, 2
  // [recurrence]
  EXPECT_EQ(h.to_host(), (std::vector{4.F, 2.F, 2.F}));
}

TEST(Manual, Gathering) {
  // [gather]
  co::buffer<float> x{std::vector{1.F, 10.F, 100.F}};
  co::buffer<int> offsets{std::vector{0, 2, 2, 4}};  // three nodes, with 2, 0 and 2 edges
  co::buffer<int> sources{std::vector{1, 2, 0, 1}};
  co::buffer<float> strengths{std::vector{2.F, 1.F, 3.F, 1.F}};
  co::buffer<float> y(3);
  co::device::segmented_reduce(x, offsets, y, co::plus, co::indices{sources}, co::weights{strengths});  // 120, 0, 13
  // [gather]
  EXPECT_EQ(y.to_host(), (std::vector{120.F, 0.F, 13.F}));
}

TEST(Manual, Groups) {
  // [grouped]
  co::buffer<float> prices{std::vector{3.F, 8.F, 5.F, 99.F}};
  co::buffer<int> is_known{std::vector{1, 1, 1, 0}};
  co::buffer<int> order{std::vector{1, 3, 0, 2}};  // as group_by writes them for the ids 2, 0, 2, 0
  co::buffer<int> offsets{std::vector{0, 2, 2, 4}};
  co::buffer<float> means(3);
  co::device::segmented_reduce(prices, co::grouped{order, offsets}, means, co::mean, co::where{is_known},
                               co::if_empty{-1});  // 8, -1, 4
  // [grouped]
  EXPECT_EQ(means.to_host(), (std::vector{8.F, -1.F, 4.F}));
}

TEST(Manual, Zipped) {
  // [zipped]
  co::buffer<int> a{std::vector{1, 2, 3}};
  co::buffer<int> b{std::vector{4, 5, 6}};
  co::buffer<int> dot(1);
  co::device::reduce(co::transformed(co::zipped(a, b), product{}), dot, co::plus);  // 32
  // [zipped]
  EXPECT_EQ(dot.to_host(), std::vector{32});
}

TEST(Manual, Scattering) {
  // [scatter]
  co::buffer<int> sales{std::vector{3, 1, 4, 1, 5}};
  co::buffer<int> shops{std::vector{2, 0, 2, -1, 0}};
  co::buffer<int> totals(3);
  co::device::scatter_reduce(sales, shops, totals, co::plus);  // 6, 0, 7
  // [scatter]
  EXPECT_EQ(totals.to_host(), (std::vector{6, 0, 7}));
}

TEST(Manual, Expanding) {
  // [expand]
  co::buffer<int> values{std::vector{7, 8, 9}};
  co::buffer<int> offsets{std::vector{0, 1, 1, 4}};
  co::buffer<int> copies(4), ids(4);
  co::device::expand(values, offsets, copies);  // 7, 9, 9, 9
  co::device::segment_ids(offsets, ids);        // 0, 2, 2, 2
  // [expand]
  EXPECT_EQ(copies.to_host(), (std::vector{7, 9, 9, 9}));
  EXPECT_EQ(ids.to_host(), (std::vector{0, 2, 2, 2}));
}

TEST(Manual, Attention) {
  // [attention]
  co::buffer<float> queries{std::vector{1.F, 1.F, 0.F, 2.F}};  // two rows of two columns
  co::buffer<float> keys{std::vector{3.F, 0.F, 1.F, 2.F}};
  co::buffer<int> offsets{std::vector{0, 2, 3}};
  co::buffer<int> sources{std::vector{0, 1, 1}};
  co::buffer<float> scores(3), shares(3);
  co::device::segmented_dot(queries, keys, offsets, scores, co::columns{2}, co::indices{sources});  // 3, 3, 4
  co::device::segmented_softmax(scores, offsets, shares);                                           // 0.5, 0.5, 1
  // [attention]
  EXPECT_EQ(scores.to_host(), (std::vector{3.F, 3.F, 4.F}));
  const std::vector expected{0.5F, 0.5F, 1.F};
  for (int i = 0; i < 3; ++i) EXPECT_FLOAT_EQ(shares.to_host()[i], expected[i]);
}

}  // namespace
