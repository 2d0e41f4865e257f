// Gathering, scattering and spreading of 2^32 + 5 rows. Inputs are computed, and results are checked on the GPU.
#include <cuda_runtime.h>
#include <gtest/gtest.h>

#include <cstddef>
#include <cstdint>

#include "device/huge.hpp"

namespace {

using namespace support;  // NOLINT(google-build-using-namespace)

// Sums of these wrap around.
using number = unsigned long long;

constexpr long long size = (1LL << 32) + 5;

class HugeGather : public huge_test {};

struct position {
  __device__ number operator()(long long i) const { return i; }
};

struct mirrored {
  __device__ long long operator()(long long i) const { return size - 1 - i; }
};

template <int Modulus>
struct residue {
  __device__ int operator()(long long i) const { return static_cast<int>(i % Modulus); }
};

// The offsets of segments of one length, of which the last is cut short.
struct multiple {
  long long length;

  __device__ long long operator()(long long segment) const { return segment * length < size ? segment * length : size; }
};

auto offsets_every(long long length) { return co::tabulated((size + length - 1) / length + 1, multiple{length}); }

// Of `count` rows from `first` on, `step` apart, in a matrix whose items are their positions.
__device__ number column_sum(number first, number step, number count, number columns, number column) {
  const number pairs = count % 2 == 0 ? count / 2 * (count - 1) : (count - 1) / 2 * count;
  return (count * first + step * pairs) * columns + count * column;
}

struct mirrored_segment_sum {
  multiple offset;
  long long columns;

  __device__ number operator()(long long i) const {
    const long long begin = offset(i / columns), end = offset(i / columns + 1);
    return column_sum(size - end, 1, end - begin, columns, i % columns);
  }
};

// One segment has more than 2^32 rows, and then many have few.
constexpr long long lengths[]{size - 2, 1000};

void sum_mirrored_rows(long long columns, auto... options) {
  for (const long long length : lengths) {
    const auto offsets = offsets_every(length);
    co::buffer<number> sums((offsets.size() - 1) * columns);
    const auto rows = co::tabulated(size, mirrored{});
    co::device::segmented_reduce(co::tabulated(size * columns, position{}), offsets, sums, co::plus, co::indices{rows},
                                 options...);
    EXPECT_EQ(wrong_items(sums, mirrored_segment_sum{{length}, columns}), 0) << "in segments of " << length;
  }
}

TEST_F(HugeGather, SegmentedReduce) { sum_mirrored_rows(1); }

TEST_F(HugeGather, SegmentedReduceOfColumns) { sum_mirrored_rows(8, co::columns{8}); }

struct group_sum {
  long long rows, groups, columns;

  __device__ number operator()(long long i) const {
    const long long group = i / columns;
    return column_sum(group, groups, (rows - group + groups - 1) / groups, columns, i % columns);
  }
};

template <int Groups>
void scatter_rows(long long rows, long long columns) {
  co::buffer<number> sums(Groups * columns);
  co::device::scatter_reduce(co::tabulated(rows * columns, position{}), co::tabulated(rows, residue<Groups>{}), sums,
                             co::plus, co::columns{columns});
  EXPECT_EQ(wrong_items(sums, group_sum{rows, Groups, columns}), 0);
}

TEST_F(HugeGather, ScatterOnChip) { scatter_rows<251>(size, 1); }

// Rows of more than four columns are grouped first, which for so few groups takes one pass.
TEST_F(HugeGather, ScatterByGroups) {
  if (!has_room(36)) GTEST_SKIP() << "the GPU has less than 36 GiB free";
  scatter_rows<251>(size, 5);
}

// Two passes over 2^32 rows would take 96 GiB. These rows are too many for an int.
TEST_F(HugeGather, ScatterToManyGroups) {
  if (!has_room(36)) GTEST_SKIP() << "the GPU has less than 36 GiB free";
  scatter_rows<20'011>(size / 2 + 3, 1);
}

// An odd number, from both the item and its segment.
__device__ std::uint8_t mark_of(long long item, long long segment) {
  return static_cast<std::uint8_t>((item % 61 + segment % 67) * 2 + 1);
}

struct add_mark {
  std::uint8_t* marks;

  __device__ void operator()(long long item, long long segment) const { marks[item] += mark_of(item, segment); }
};

struct expected_mark {
  long long length;

  __device__ std::uint8_t operator()(long long item) const { return mark_of(item, item / length); }
};

TEST_F(HugeGather, ForEachItem) {
  co::buffer<std::uint8_t> marks(size);
  for (const long long length : lengths) {
    ASSERT_EQ(cudaMemset(marks.data(), 0, size), cudaSuccess);
    co::device::for_each_item(offsets_every(length), size, add_mark{marks.data()});
    EXPECT_EQ(wrong_items(marks, expected_mark{length}), 0) << "in segments of " << length;
  }
}

struct quotient {
  long long divisor;

  __device__ long long operator()(long long i) const { return i / divisor; }
};

TEST_F(HugeGather, SegmentIds) {
  if (!has_room(18)) GTEST_SKIP() << "the GPU has less than 18 GiB free";
  co::buffer<int> ids(size);
  for (const long long length : lengths) {
    co::device::segment_ids(offsets_every(length), ids);
    EXPECT_EQ(wrong_items(ids, quotient{length}), 0) << "in segments of " << length;
  }
}

}  // namespace
