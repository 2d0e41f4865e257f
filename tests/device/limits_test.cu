// Input past a limit of docs/device/calls.md is refused before any kernel runs, so these arrays need not exist.
#include <gtest/gtest.h>

#include <cstdint>
#include <string>

#include "device/support.hpp"

namespace {

using namespace support;  // NOLINT(google-build-using-namespace)
namespace device = co::device;

constexpr long long longest = 1LL << 40;

template <class... Arguments>
std::string refusal_of(const Arguments&... arguments) {
  return refusal([&] { return device::required_workspace(arguments...); });
}

template <class... Arguments>
bool is_accepted(const Arguments&... arguments) {
  return refusal_of(arguments...) == "nothing was thrown";
}

std::string too_large(const std::string& subject, long long most) {
  return "cohort: " + subject + " is " + std::to_string(most + 1) + ", but may be at most " + std::to_string(most);
}

template <class Policy>
struct least_tiles {
  constexpr Policy operator()(co::problem /*p*/) const { return {.block_threads = 32, .items_per_thread = 1}; }
};

struct nothing_to_do {
  __device__ void operator()(long long /*item*/, long long /*segment*/) const {}
};

TEST(Limits, OfArrays) {
  const auto too_many = imagined(1, longest + 1), few = imagined(2, 4), out = imagined(3, 3);
  EXPECT_EQ(refusal_of(device::reduce, too_many, imagined(3, 1), co::plus),
            too_large("reduce: the size of values", longest));
  EXPECT_EQ(refusal_of(device::segmented_reduce, few, too_many, out, co::plus),
            too_large("segmented_reduce: the size of offsets", longest));
  EXPECT_EQ(refusal_of(device::segmented_reduce, few, co::bounds{too_many, too_many}, out, co::plus),
            too_large("segmented_reduce: the size of begins", longest));
  EXPECT_EQ(refusal_of(device::segmented_reduce, few, few, too_many, co::plus),
            too_large("segmented_reduce: the size of out", longest));
  EXPECT_EQ(refusal_of(device::for_each_item, few, longest + 1, nothing_to_do{}),
            too_large("for_each_item: the number of items", longest));
}

TEST(Limits, OfColumns) {
  EXPECT_EQ(co::columns{1 << 30}.count, 1 << 30);
  EXPECT_EQ(refusal([] { return co::columns{(1 << 30) + 1}; }), too_large("columns: the number of columns", 1 << 30));
}

TEST(Limits, OfTiles) {
  constexpr long long most = 32LL << 30;
  const auto past = [](const char* call) {
    return too_large(std::string{call} + ": the number of tiles that this input takes", 1 << 30);
  };
  const co::tune for_scans{least_tiles<co::scan_policy>{}};
  const co::tune for_selections{least_tiles<co::select_policy>{}};
  const auto in = imagined(1, most + 1);
  const auto counts = imagined<long long>(3, 1);
  EXPECT_TRUE(is_accepted(device::inclusive_scan, imagined(1, most), imagined(1, most), co::plus, for_scans));
  EXPECT_EQ(refusal_of(device::inclusive_scan, in, in, co::plus, for_scans), past("inclusive_scan"));
  EXPECT_EQ(refusal_of(device::select, in, in, imagined(2, 1), counts, for_selections), past("select"));
  EXPECT_EQ(refusal_of(device::unique, in, imagined(2, 1), counts, for_selections), past("unique"));
  EXPECT_EQ(refusal_of(device::group_by, in, imagined<long long>(2, most + 1), counts,
                       co::tune{least_tiles<co::group_by_policy>{}}),
            past("group_by"));
}

TEST(Limits, OfBlocks) {
  EXPECT_EQ(refusal_of(device::adjacent_difference, imagined(1, 32LL << 31), imagined(2, 32LL << 31),
                       co::tune{least_tiles<co::adjacent_difference_policy>{}}),
            too_large("adjacent_difference: the number of blocks that this input takes", (1LL << 31) - 1));
}

TEST(Limits, OfGroups) {
  constexpr long long most = (1LL << 32) - 1;
  const auto few = imagined(1, 4);
  EXPECT_EQ(refusal_of(device::scatter_reduce, few, few, imagined(2, most + 1), co::plus),
            too_large("scatter_reduce: the number of groups", most));
  EXPECT_EQ(refusal_of(device::group_by, few, imagined<long long>(2, 4), imagined<long long>(3, most + 2),
                       co::tune{least_tiles<co::group_by_policy>{}}),
            too_large("group_by: the number of groups", most));
}

TEST(Limits, OfAnOrdersType) {
  const auto positions = [](long long ids) {
    return refusal_of(device::group_by, imagined(1, ids), imagined<std::int8_t>(2, ids), imagined(3, 2));
  };
  EXPECT_EQ(positions(128), "nothing was thrown");
  EXPECT_PRED_FORMAT2(testing::IsSubstring, "at most 127", positions(129));
}

TEST(Limits, OfARangeOfIntegers) {
  EXPECT_PRED_FORMAT2(testing::IsSubstring, "co::even may span at most 2^64 - 1",
                      refusal_of(device::histogram, imagined(1, 4), imagined(2, 4), co::even{-1, ~0ULL}));
}

TEST(Limits, OfASoftmax) {
  constexpr long long columns = 512, most = longest / columns;
  const auto rows = imagined<float>(1, 1 << 30);
  EXPECT_EQ(refusal_of(device::segmented_softmax, rows, imagined(2, most + 2), imagined<float>(3, 1 << 30),
                       co::columns{columns}),
            too_large("segmented_softmax: the number of segments", most));
}

TEST(Limits, OfATopK) {
  const auto by_bounds = [](long long segments, long long k) {
    const auto sides = imagined(2, segments);
    return refusal_of(device::segmented_top_k, imagined(1, 4096), co::bounds{sides, sides}, k, imagined(3, segments),
                      imagined(4, segments));
  };
  constexpr long long most = (1 << 28) - 1;
  EXPECT_EQ(by_bounds(most, 1), "nothing was thrown");
  EXPECT_EQ(by_bounds(most + 1, 1), too_large("segmented_top_k: the number of segments that may be long", most));
  EXPECT_EQ(by_bounds(1, longest + 1), too_large("segmented_top_k: k", longest));
}

struct sum_of_two {
  __device__ int operator()(int a, int b) const { return a + b; }
};

TEST(Overlaps, AreFoundInEachZippedArray) {
  const auto a = imagined(1, 8), b = imagined(2, 8), c = imagined(3, 8), one = imagined(4, 1), d = imagined(5, 8);
  const auto both = co::transformed(co::zipped(a, b), sum_of_two{});
  EXPECT_EQ(refusal_of(device::select, both, c, b, one), "cohort: select: out overlaps values");
  EXPECT_EQ(refusal_of(device::partition, c, both, a, one), "cohort: partition: out overlaps keep");
  EXPECT_EQ(refusal_of(device::unique, both, b, one), "cohort: unique: out overlaps keys");
  EXPECT_EQ(refusal_of(device::reduce_by_key, c, both, d, a, one, co::plus),
            "cohort: reduce_by_key: out overlaps values");
  EXPECT_EQ(refusal_of(device::group_by, both, b, one), "cohort: group_by: order overlaps ids");
  EXPECT_EQ(refusal_of(device::sort_by_key, c, both, a, d), "cohort: sort_by_key: keys_out overlaps values");
  EXPECT_TRUE(is_accepted(device::select, both, c, d, one));
}

}  // namespace
