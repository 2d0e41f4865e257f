#include <cstddef>
#include <cstdint>
#include <stdexcept>
#include <utility>
#include <vector>

#include <cohort/host/buffer.hpp>

#include "support.hpp"

namespace {

static_assert(std::is_base_of_v<std::runtime_error, co::error>);
static_assert(!std::is_copy_constructible_v<co::buffer<int>> && !std::is_copy_assignable_v<co::buffer<int>>);
static_assert(std::is_nothrow_move_constructible_v<co::buffer<int>>);
static_assert(std::is_nothrow_move_assignable_v<co::buffer<int>>);
static_assert(!std::is_convertible_v<int, co::buffer<int>> && !std::is_constructible_v<co::buffer<int>, double>);
static_assert(std::is_same_v<decltype(std::declval<const co::buffer<int>&>().data()), const int*>);

struct alignas(256) padded {
  int value;

  explicit padded(int given) : value(given) {}
  friend bool operator==(const padded&, const padded&) = default;
};

template <class T>
void expect_round_trip(const std::vector<T>& values) {
  const co::buffer copy{values};
  EXPECT_EQ(copy.size(), values.size());
  EXPECT_EQ(reinterpret_cast<std::uintptr_t>(copy.data()) % 256, 0U);
  EXPECT_TRUE(copy.to_host() == values);
}

TEST(buffer, holds_a_copy_of_a_vector) {
  // [buffer]
  co::buffer values{std::vector{5, 1, 2, 7}};  // a copy in device memory
  co::buffer<float> results(1000);             // 1000 floats with unspecified contents
  const std::vector<int> back = values.to_host();
  // [buffer]
  EXPECT_EQ(back, (std::vector{5, 1, 2, 7}));
  EXPECT_EQ(results.size(), 1000U);
}

TEST(buffer, holds_any_plain_type) {
  expect_round_trip(std::vector<char>{'a', '\0', 'c'});
  expect_round_trip(std::vector{true, false, false, true, true});
  expect_round_trip(std::vector{padded{1}, padded{-2}});
}

TEST(buffer, may_be_empty) {
  EXPECT_EQ(co::buffer<int>{}.size(), 0U);
  EXPECT_EQ(co::buffer<int>(0).data(), nullptr);
  EXPECT_TRUE(co::buffer<int>{}.to_host().empty());
  expect_round_trip(std::vector<char>{});
  expect_round_trip(std::vector<bool>{});
}

TEST(buffer, a_move_takes_the_memory_and_leaves_nothing) {
  std::vector<co::buffer<int>> buffers;
  buffers.emplace_back(std::vector{1, 2, 3});
  buffers.emplace_back(7);
  const int* memory = buffers[0].data();

  buffers[1] = std::move(buffers[0]);
  const co::buffer last{std::move(buffers[1])};
  EXPECT_EQ(last.data(), memory);
  EXPECT_EQ(last.to_host(), (std::vector{1, 2, 3}));
  for (const auto& emptied : buffers) {
    EXPECT_EQ(emptied.size(), 0U);
    EXPECT_EQ(emptied.data(), nullptr);
  }
}

TEST(buffer, survives_a_move_to_itself) {
  co::buffer values{std::vector{1, 2, 3}};
  auto& same = values;
  values = std::move(same);
  EXPECT_EQ(values.to_host(), (std::vector{1, 2, 3}));
}

TEST(buffer, takes_a_size_of_any_integer_type) {
  for_each_integer_type([]<class Size>(Size three) {
    EXPECT_EQ(co::buffer<int>(three).size(), 3U);
    if constexpr (std::is_signed_v<Size>) {
      EXPECT_ERROR("cohort: buffer: size is -3, but must be at least 0", co::buffer<int>(static_cast<Size>(-three)));
    }
  });
}

TEST(buffer, refuses_a_size_whose_bytes_overflow) {
  EXPECT_ERROR("cohort: buffer: size is 4611686018427387905, but may be at most 2305843009213693951",
               co::buffer<int>((1LL << 62) + 1));
  EXPECT_ERROR("cohort: buffer: size is 18446744073709551615, but may be at most 9223372036854775807",
               co::buffer<char>(~0ULL));
}

TEST(buffer, reports_a_lack_of_memory_and_then_works_again) {
  EXPECT_ERROR("cohort: buffer: cannot allocate 1125899906842624 bytes: out of memory", co::buffer<int>(1LL << 48));
  expect_round_trip(std::vector<char>{'a'});
}

#if defined(COHORT_SIMULATOR)
TEST(buffer, starts_poisoned_on_the_simulator) {
  EXPECT_EQ(co::buffer<unsigned>(3).to_host(), std::vector(3, 0xCDCDCDCDU));
}
#endif

}  // namespace
