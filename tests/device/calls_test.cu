// What all device-wide calls share: refusals, workspace, host threads and tuning.
#include <gtest/gtest.h>

#include <future>
#include <sstream>
#include <string>
#include <vector>

#include "device/support.hpp"

namespace {

using namespace support;  // NOLINT(google-build-using-namespace)
using co::device::segmented_reduce;

class Refusal : public testing::Test {
 protected:
  template <class Segments, class... Options>
  std::string reducing(const Segments& segments, Options... options) {
    return refusal([&] { segmented_reduce(values, segments, out, co::plus, options...); });
  }

  void TearDown() override { EXPECT_EQ(out.to_host(), (std::vector{7, 7, 7})); }

  co::buffer<int> values{std::vector{1, 2, 3, 4}};
  co::buffer<int> out{std::vector{7, 7, 7}};
};

TEST_F(Refusal, OfSizesThatDisagree) {
  EXPECT_EQ(reducing(co::buffer{std::vector{0, 1, 4}}),
            "cohort: segmented_reduce: out has 3 items, but there are 2 segments");
  EXPECT_EQ(reducing(co::fixed_size{3}),
            "cohort: segmented_reduce: fixed_size is 3, which does not divide 4 values or rows");
  EXPECT_EQ(reducing(co::bounds{values, co::view{values.data(), 3}}),
            "cohort: segmented_reduce: begins has 4 items, but ends has 3");
  EXPECT_EQ(reducing(values, co::columns{3}),
            "cohort: segmented_reduce: values has 4 items, which is no whole number of rows of 3 columns");
  EXPECT_EQ(reducing(values, co::columns{2}),
            "cohort: segmented_reduce: out has 3 items in rows of 2 columns, but there are 3 segments");
  EXPECT_EQ(refusal([&] { co::device::reduce(values, out, co::plus); }),
            "cohort: reduce: out has 3 items, but there is one result");
  EXPECT_EQ(refusal([&] { co::device::inclusive_scan(values, out, co::plus); }),
            "cohort: inclusive_scan: out has 3 items, but values has 4");
  EXPECT_EQ(refusal([] { return co::fixed_size{0}; }), "cohort: fixed_size: the size is 0, but must be at least 1");
  EXPECT_EQ(refusal([] { return co::columns{-1}; }),
            "cohort: columns: the number of columns is -1, but must be at least 1");
}

TEST_F(Refusal, OfOverlappingArrays) {
  const co::view first_two{out.data(), 2};
  const co::view last_two{out.data() + 1, 2};
  EXPECT_EQ(refusal([&] { co::device::reduce(out, co::view{out.data() + 2, 1}, co::plus); }),
            "cohort: reduce: the output overlaps values");
  EXPECT_EQ(refusal([&] { segmented_reduce(values, out, last_two, co::plus); }),
            "cohort: segmented_reduce: the output overlaps offsets");
  EXPECT_EQ(refusal([&] { co::device::inclusive_scan(first_two, last_two, co::plus); }),
            "cohort: inclusive_scan: the output overlaps values, but is not the same array");
}

TEST_F(Refusal, OfCheckedOffsetsNamesTheFirstBadOne) {
  const auto with = [&](const std::vector<int>& offsets) { return reducing(co::buffer{offsets}, co::checked); };
  EXPECT_EQ(with({-1, 1, 0, 4}), "cohort: segmented_reduce: offsets[0] is negative");
  EXPECT_EQ(with({0, 2, 1, 9}),
            "cohort: segmented_reduce: offsets[2] is descending: it is less than the offset before it");
  EXPECT_EQ(with({0, 1, 2, 5}), "cohort: segmented_reduce: offsets[3] is too large: the values end at 4");
}

TEST_F(Refusal, OfCheckedBoundsNamesTheFirstBadOne) {
  const auto with = [&](const std::vector<int>& begins, const std::vector<int>& ends) {
    return reducing(co::bounds{co::buffer{begins}, co::buffer{ends}}, co::checked);
  };
  EXPECT_EQ(with({0, -1, 0}, {1, 1, 1}), "cohort: segmented_reduce: begins[1] is negative");
  EXPECT_EQ(with({0, 0, 3}, {1, 1, 2}), "cohort: segmented_reduce: ends[2] is less than begins[2]");
  EXPECT_EQ(with({0, 0, 0}, {5, 1, 1}), "cohort: segmented_reduce: ends[0] is too large: the values end at 4");
}

TEST(Workspace, MayHoldAnythingAtAnyAlignmentAndBeUsedAgain) {
  const co::buffer values{std::vector(200000, 1)};
  const co::buffer offsets{std::vector{0, 150000, 200000}};
  co::buffer<int> out(2);
  const auto bytes = co::device::required_workspace(segmented_reduce, values, offsets, out, co::plus);
  support::random source(1);
  for (const auto& contents :
       {std::vector<char>(bytes + 3, 0), std::vector<char>(bytes + 3, -1), random_values<char>(source, bytes + 3)}) {
    co::buffer memory{contents};
    for (int round = 0; round < 2; ++round) {
      out = co::buffer{std::vector{0, 0}};
      segmented_reduce(values, offsets, out, co::plus, co::workspace{memory.data() + 3, bytes});
      EXPECT_EQ(out.to_host(), (std::vector{150000, 50000}));
    }
    EXPECT_EQ(
        refusal([&] { segmented_reduce(values, offsets, out, co::plus, co::workspace{memory.data(), bytes - 1}); }),
        "cohort: segmented_reduce: workspace has " + std::to_string(bytes - 1) + " bytes, but this call needs " +
            std::to_string(bytes));
  }
}

TEST(Workspace, MayNotOverlapAnArray) {
  co::buffer values{std::vector(100000, 1)};
  EXPECT_EQ(
      refusal([&] { co::device::inclusive_scan(values, values, co::plus, co::workspace{values.data() + 64, 65536}); }),
      "cohort: inclusive_scan: the workspace overlaps an array");
}

struct doubling {
  __device__ int operator()(int x) { return 2 * x; }
};

TEST(Maps, NeedNoConstCallOperator) {
  const co::buffer values{std::vector{1, 2}};
  co::buffer<int> out(1);
  co::device::reduce(co::transformed(values, doubling{}), out, co::plus);
  EXPECT_EQ(out.to_host()[0], 6);
}

TEST(Workspace, StaysWithinOnePercentOfTheInputPlus64KiB) {
  for (const long long size : {1LL << 10, 1LL << 20, 1LL << 26, 1LL << 34, 1LL << 40}) {
    const auto most = static_cast<std::size_t>(size * 4 / 100 + 65536);
    using co::device::required_workspace;
    EXPECT_LE(required_workspace(segmented_reduce, imagined(1, size), imagined(2, size / 9 + 1), imagined(3, size / 9),
                                 co::plus),
              most);
    EXPECT_LE(required_workspace(co::device::reduce, imagined(1, size), imagined(2, 1), co::plus), most);
    EXPECT_LE(required_workspace(co::device::inclusive_scan, imagined(1, size), imagined(2, size), co::plus), most);
  }
}

void ask_for_terabytes() {
  const auto zeros = co::tabulated(1LL << 40, [] __device__(long long) -> int { return 0; });
  const co::view huge_out{reinterpret_cast<int*>(1LL << 46), 1LL << 40};  // NOLINT(performance-no-int-to-ptr)
  const co::buffer values{std::vector(100000, 1)};
  EXPECT_TRUE(refusal([&] {
                segmented_reduce(values, co::bounds{zeros, zeros}, huge_out, co::plus);
              }).starts_with("cohort: segmented_reduce: cannot allocate "));
  co::buffer<int> out(1);
  co::device::reduce(values, out, co::plus);
  EXPECT_EQ(out.to_host()[0], 100000);
}

TEST(Workspace, ThatCannotBeAllocatedThrowsAndLeavesTheDeviceUsable) { ask_for_terabytes(); }

TEST(HostThreads, MayCallAtOnce) {
  std::vector<std::future<bool>> threads;
  for (int thread = 1; thread <= 4; ++thread) {
    threads.push_back(std::async(std::launch::async, [thread] {
      co::buffer values{std::vector(40000, thread)};
      co::buffer<int> total(1);
      co::device::inclusive_scan(values, values, co::plus);
      co::device::reduce(co::view{values.data(), 20000}, total, co::plus);
      return total.to_host()[0] == thread * (20000 * 20001 / 2);
    }));
  }
  for (auto& right : threads) EXPECT_TRUE(right.get());
}

TEST(Policies, CompareAndPrint) {
  const co::problem p{.arch = 90};
  auto policy = co::default_reduce_policy(p);
  EXPECT_EQ(policy, co::default_reduce_policy(p));
  policy = {.block_threads = 64, .items_per_thread = 2, .tiles_per_block = 3, .resident_threads = 128};
  EXPECT_NE(policy, co::default_reduce_policy(p));
  EXPECT_EQ((std::ostringstream{} << policy).str(),
            "{.block_threads = 64, .items_per_thread = 2, .tiles_per_block = 3, .resident_threads = 128}");
}

// Notes the size of the block that it runs in.
struct block_size {
  __device__ int operator()(int /*a*/, int /*b*/) const { return static_cast<int>(blockDim.x); }
};

struct by_accumulator {
  constexpr co::reduce_policy operator()(co::problem p) const {
    return {.block_threads = p.op == co::operator_kind::other ? 24 * p.accumulator_bytes : 32};
  }
};

TEST(Tune, GivesTheKernelTheSelectorsPolicy) {
  co::buffer<int> out(1);
  co::device::reduce(co::buffer{std::vector{1}}, out, block_size{}, co::init{0}, co::tune{by_accumulator{}});
  EXPECT_EQ(out.to_host()[0], 96);
}

}  // namespace
