#include <gtest/gtest.h>

#include <algorithm>
#include <cstdint>
#include <limits>
#include <numeric>
#include <utility>
#include <vector>

#include "device/selecting.hpp"

namespace {

using namespace support;  // NOLINT(google-build-using-namespace)

TEST(GroupBy, TurnsIdsIntoAnOrderAndOffsets) {
  // [group_by]
  co::buffer<int> ids{std::vector{2, 0, 2, -1, 0}};
  co::buffer<int> order(5), offsets(4);       // three groups
  co::device::group_by(ids, order, offsets);  // order starts with 1, 4, 0, 2, and offsets is 0, 2, 2, 4
  // [group_by]
  EXPECT_EQ(offsets.to_host(), (std::vector{0, 2, 2, 4}));
  auto found = order.to_host();
  found.pop_back();
  EXPECT_EQ(found, (std::vector{1, 4, 0, 2}));
}

// Stretches of ids that are spread evenly, crowded, equal or out of range.
template <class Id>
std::vector<Id> random_ids(support::random& source, std::int64_t size, std::int64_t groups) {
  std::vector<Id> ids;
  while (std::ssize(ids) < size) {
    const auto kind = between(source, 0, 5);
    const std::int64_t one = between(source, 0, groups);
    for (auto left = between(source, 1, size); left > 0 && std::ssize(ids) < size; --left) {
      const std::int64_t any = between(source, 0, std::max<std::int64_t>(groups - 1, 0));
      const std::int64_t choices[] = {any,
                                      any,
                                      any >> between(source, 0, 20),
                                      one,
                                      between(source, -groups, 2 * groups),
                                      any + between(source, -1, 1) * (1LL << 32)};
      ids.push_back(static_cast<Id>(choices[kind]));
    }
  }
  return ids;
}

template <int Bits>
struct tiny_digits {
  constexpr co::group_by_policy operator()(co::problem /*p*/) const { return {64, 3, 64, Bits}; }
};

template <class Id, class Index, class... Options>
void follows_a_loop(int group_bits, Options... options) {
  for (int seed = 0; seed < seeds(is_slow ? 14 : 60); ++seed) {
    support::random source(seed);
    const std::int64_t groups = random_size(source, group_bits);
    const auto ids = random_ids<Id>(source, random_size(source, is_slow ? 14 : 21), groups);
    const auto is_grouped = [&](Id id) { return std::cmp_greater_equal(id, 0) && std::cmp_less(id, groups); };
    std::vector<Index> offsets(groups + 1);
    for (const Id id : ids) {
      if (is_grouped(id)) ++offsets[id + 1];
    }
    std::partial_sum(offsets.begin(), offsets.end(), offsets.begin());
    std::vector<Index> order(offsets.back()), next = offsets;
    for (std::size_t i = 0; i < ids.size(); ++i) {
      if (is_grouped(ids[i])) order[next[ids[i]]++] = static_cast<Index>(i);
    }

    stress::placed in{source, ids};
    sized_output found_order{source, order};
    stress::placed found_offsets{source, random_values<Index>(source, offsets.size())};
    co::device::group_by(in.view(), found_order.view(), found_offsets.view(), options...);
    ASSERT_TRUE(same(found_offsets.to_host(), offsets)) << "seed " << seed;
    ASSERT_TRUE(found_order.is_right()) << "seed " << seed;
  }
}

TEST(GroupBy, TakesManyGroups) { follows_a_loop<long long, long long>(is_slow ? 17 : 25); }

TEST(GroupBy, TakesNarrowIds) {
  follows_a_loop<int, int>(10);
  follows_a_loop<std::int8_t, unsigned>(9);
}

TEST(GroupBy, TakesDigitsOfAnyWidth) {
  follows_a_loop<unsigned long long, int>(9, co::tune{tiny_digits<2>{}});
  follows_a_loop<std::uint16_t, int>(13, co::tune{tiny_digits<9>{}});
}

TEST(GroupBy, DropsIdsThatWouldWrapToAValidOne) {
  const co::buffer ids{
      std::vector{1LL << 32, 1LL, (1LL << 32) + 1, -(1LL << 32), std::numeric_limits<long long>::min()}};
  co::buffer order{std::vector(5, 77)};
  co::buffer<int> offsets(3);
  co::device::group_by(ids, order, offsets);
  EXPECT_EQ(order.to_host(), (std::vector{1, 77, 77, 77, 77}));
  EXPECT_EQ(offsets.to_host(), (std::vector{0, 0, 1}));
}

void with_lambdas() {
  co::buffer<short> order(5), offsets(3);
  co::device::group_by(co::tabulated(5, [] __device__(long long i) { return i % 2 == 0; }), order, offsets);
  EXPECT_EQ(order.to_host(), (std::vector<short>{1, 3, 0, 2, 4}));
  EXPECT_EQ(offsets.to_host(), (std::vector<short>{0, 2, 5}));
}

TEST(GroupBy, TakesComputedIds) { with_lambdas(); }

TEST(GroupBy, RefusesBadArrays) {
  co::buffer<int> ids(128), order(128), none(0), offsets(2);
  co::buffer<std::int8_t> narrow(2);
  const co::view too_many{reinterpret_cast<int*>(0x10000000000), (1LL << 32) + 1};  // NOLINT(performance-no-int-to-ptr)
  EXPECT_EQ(refusal([&] { co::device::group_by(ids, order, none); }),
            "cohort: group_by: offsets is empty, but has one more item than there are groups");
  EXPECT_EQ(refusal([&] { co::device::group_by(ids, ids, offsets); }), "cohort: group_by: order overlaps ids");
  EXPECT_EQ(refusal([&] { co::device::group_by(ids, order, narrow); }),
            "cohort: group_by: offsets may have to hold 128, but its items hold at most 127");
  EXPECT_NE(refusal([&] { co::device::group_by(ids, order, too_many); }).find("the number of groups"),
            std::string::npos);
}

}  // namespace
