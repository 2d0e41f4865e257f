// A kernel whose launch was planned for other code stops. This is a release build.
#include <gtest/gtest.h>

#include <vector>

#include "support/reports.hpp"
#include "support/values.hpp"

namespace {

using namespace co::detail;  // NOLINT(google-build-using-namespace)

using call = reduce_call<arrays<const int*, int*, fold_recipe<plus_operator, absent, absent>>>;
using entry = reduce_entry<default_selector_for<co::reduce_policy>, call>;

// Sums 1, 2, 3 after `tamper` has changed what the host believes.
template <class Tamper>
int sum_after(Tamper tamper) {
  const co::buffer values{std::vector{1, 2, 3}};
  co::buffer<int> out(1);
  const basic_launcher launcher{linked_machine{"test"}, nullptr, false};
  auto kernel = launcher.inspect(entry{});
  kernel_shape shape{1, kernel.policy.block_threads, kernel.shared_bytes};
  tamper(kernel, shape);
  launcher.start(shape, entry{}, stamp_for(kernel.arch, kernel.policy),
                 call{{values.data(), out.data(), {}}, 3, 3, nullptr, {}});
  return out.to_host()[0];
}

TEST(Stamp, LetsTheRightLaunchPass) {
  EXPECT_EQ(sum_after([](auto& /*kernel*/, kernel_shape& /*shape*/) {}), 6);
}

TEST(Stamp, StopsAnotherPolicyArchitectureOrShape) {
  const auto stops = [](auto tamper) { support::expect_stop("another policy", [&] { sum_after(tamper); }); };
  stops([](auto& kernel, kernel_shape& /*shape*/) { ++kernel.policy.items_per_thread; });
  stops([](auto& kernel, kernel_shape& /*shape*/) { --kernel.arch; });
  stops([](auto& /*kernel*/, kernel_shape& shape) { shape.threads /= 2; });
}

}  // namespace
