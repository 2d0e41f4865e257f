#include <cstddef>
#include <vector>

#include <cohort/host/launch.hpp>
#include <cohort/host/view.hpp>

#include "support.hpp"

namespace {

// Reaches half of the items through + and half through [].
template <class Iterator>
__global__ void gather(Iterator first, int count, long long* out) {
  for (int i = 0; i < count; ++i) out[i] = i % 2 == 0 ? first[i] : (first + i)[0];
}

template <class Array>
std::vector<long long> read(const Array& array) {
  co::buffer<long long> out(array.size());
  co::launch({}, gather<decltype(array.begin())>, array.begin(), static_cast<int>(array.size()), out.data());
  return out.to_host();
}

using numbers = std::vector<long long>;

// [functor]
struct square {
  __device__ long long operator()(long long x) const { return x * x; }
};
// [functor]

struct add {
  int amount;
  __device__ long long operator()(long long x) const { return x + amount; }
};

TEST(view, the_three_kinds) {
  // [views]
  const co::buffer values{std::vector{5, 1, 2, 7}};
  const co::view middle{values.data() + 1, 2};             // 1, 2
  const auto squared = co::transformed(values, square{});  // 25, 1, 4, 49
  const auto squares = co::tabulated(4, square{});         // 0, 1, 4, 9
  // [views]
  EXPECT_EQ(read(middle), (numbers{1, 2}));
  EXPECT_EQ(read(squared), (numbers{25, 1, 4, 49}));
  EXPECT_EQ(read(squares), (numbers{0, 1, 4, 9}));
}

TEST(view, takes_a_count_of_any_integer_type) {
  const co::buffer<int> values(3);
  for_each_integer_type([&]<class Count>(Count three) {
    EXPECT_EQ(co::view(values.data(), three).size(), 3U);
    EXPECT_EQ(co::tabulated(three, square{}).size(), 3U);
    if constexpr (std::is_signed_v<Count>) {
      const auto negative = static_cast<Count>(-three);
      EXPECT_ERROR("cohort: view: count is -3, but must be at least 0", co::view(values.data(), negative));
      EXPECT_ERROR("cohort: tabulated: count is -3, but must be at least 0", co::tabulated(negative, square{}));
    }
  });
  EXPECT_ERROR("cohort: view: count is 9223372036854775808, but may be at most 9223372036854775807",
               co::view(values.data(), 1ULL << 63));
}

TEST(view, may_be_null_only_if_empty) {
  const int* null = nullptr;
  EXPECT_EQ(co::view(null, 0).size(), 0U);
  EXPECT_ERROR("cohort: view: the pointer is null, but count is 1", co::view(null, 1));
}

TEST(transformed, applies_the_inner_function_first) {
  const co::buffer values{std::vector<short>{-3, 4}};
  EXPECT_EQ(read(co::transformed(co::transformed(values, add{1}), square{})), (numbers{4, 25}));
  EXPECT_EQ(read(co::transformed(co::tabulated(3, square{}), add{1})), (numbers{1, 2, 5}));
}

TEST(transformed, of_nothing_is_empty) { EXPECT_EQ(read(co::transformed(co::buffer<int>{}, square{})), numbers{}); }

// The shape of a thrust::device_vector, which the simulator does not have.
struct wrapped_array {
  struct pointer {
    const int* raw;
    [[nodiscard]] const int* get() const { return raw; }
  };

  co::buffer<int> values;
  [[nodiscard]] pointer data() const { return {values.data()}; }
  [[nodiscard]] std::size_t size() const { return values.size(); }
};

static_assert(!co::detail::device_array<std::vector<int>>, "host memory must not pass for an array");

TEST(transformed, takes_an_array_whose_pointer_is_wrapped) {
  const wrapped_array array{co::buffer{std::vector{2, 3}}};
  EXPECT_EQ(read(co::transformed(array, square{})), (numbers{4, 9}));
  EXPECT_EQ(read(co::transformed(co::view{array.data(), 1}, square{})), numbers{4});
}

// nvcc allows no extended lambda in the body of a test, which is a private member function.
numbers look_up_backwards(const co::buffer<int>& table) {
  const int* last = table.data() + table.size() - 1;
  return read(co::tabulated(table.size(), [last] __device__(long long i) { return last[-i]; }));
}

TEST(tabulated, takes_a_lambda_with_captures) {
  EXPECT_EQ(look_up_backwards(co::buffer{std::vector{5, 1, 2}}), (numbers{2, 1, 5}));
}

TEST(tabulated, counts_past_32_bits) {
  constexpr long long far = 1LL << 40;
  const auto all = co::tabulated(far + 2, add{0});
  EXPECT_EQ(all.size(), std::size_t{far + 2});
  EXPECT_EQ(read(co::view{all.begin() + far, 2}), (numbers{far, far + 1}));
}

}  // namespace
