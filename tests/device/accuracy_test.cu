// A float sum's error does not grow with its length. Equal items are the hard case, since their roundings do not
// cancel.
#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <vector>

#include "device/support.hpp"

namespace {

using namespace support;  // NOLINT(google-build-using-namespace)

constexpr int size = is_sanitized ? 1 << 19 : on_simulator ? 1 << 24 : 1 << 28;

class LongSums : public testing::TestWithParam<float> {
 protected:
  [[nodiscard]] static double error_of(float found, long long items) {
    return std::abs(found / (static_cast<double>(GetParam()) * static_cast<double>(items)) - 1);
  }

  co::buffer<float> values_{std::vector(size, GetParam())};
};

TEST_P(LongSums, OfReductionsAreWithinFiveInTenMillion) {
  const co::buffer offsets{std::vector{0, size}};
  const auto check = [&](int columns, const char* form, auto reduce) {
    co::buffer<float> out(columns);
    reduce(out);
    for (const float sum : out.to_host())
      EXPECT_LE(error_of(sum, size / columns), 5e-7) << form << " of " << columns << " columns";
  };
  check(1, "all", [&](auto& out) { co::device::reduce(values_, out, co::plus); });
  check(1, "offsets", [&](auto& out) { co::device::segmented_reduce(values_, offsets, out, co::plus); });
  check(1, "a size", [&](auto& out) { co::device::segmented_reduce(values_, co::fixed_size{size}, out, co::plus); });
  const co::bounds whole{co::view{offsets.data(), 1}, co::view{offsets.data() + 1, 1}};
  check(1, "bounds", [&](auto& out) { co::device::segmented_reduce(values_, whole, out, co::plus); });
  for (const int columns : {2, 8, 1024}) {
    check(columns, "all", [&](auto& out) { co::device::reduce(values_, out, co::plus, co::columns{columns}); });
  }
}

TEST_P(LongSums, OfScansAreWithinNineInTenMillion) {
  co::buffer<float> out(size);
  const auto worst = [&](int columns) {
    const auto found = out.to_host();
    double error = 0;
    for (int i = 0; i < size; i += 7) error = std::max(error, error_of(found[i], i / columns + 1));
    return error;
  };
  co::device::inclusive_scan(values_, out, co::plus);
  EXPECT_LE(worst(1), 9e-7);
  co::device::inclusive_scan(values_, out, co::plus, co::columns{8});
  EXPECT_LE(worst(8), 9e-7);
}

INSTANTIATE_TEST_SUITE_P(Of, LongSums, testing::Values(0.1F, 0.7F));

}  // namespace
