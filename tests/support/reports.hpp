// Expects a kernel to fail one of the library's run-time checks.
#pragma once

#include <gtest/gtest.h>

#include <cstdlib>
#include <string>

#include "results.hpp"

namespace support {

// The simulator names the mistake. A GPU traps, which ruins the process's context, so there `call` runs in a child.
template <class Call>
void expect_stop([[maybe_unused]] const std::string& words, Call call) {
  const auto report = [&]() -> std::string {
    try {
      call();
      return "";
    } catch (const cohort::error& failure) {
      return failure.what();
    }
  };
#if defined(COHORT_SIMULATOR)
  EXPECT_PRED_FORMAT2(testing::IsSubstring, words, report());
#else
  if (std::getenv("NV_SANITIZER_INJECTION_TRANSPORT_TYPE") != nullptr)
    GTEST_SKIP() << "compute-sanitizer counts a trap as its error";
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  EXPECT_EXIT(std::_Exit(report().empty() ? 0 : 1), testing::ExitedWithCode(1), "");
#endif
}

// For the checks that a release build leaves out.
template <class... Parameters, class... Arguments>
void expect_report(const std::string& words, const cohort::launch_config& config, void (*kernel)(int*, Parameters...),
                   Arguments... arguments) {
#if !defined(COHORT_SIMULATOR) && defined(NDEBUG)
  if (kernel != nullptr) GTEST_SKIP() << "NDEBUG turns the checks off on a GPU";
#endif
  expect_stop(words, [&] { results(1, config, kernel, arguments...); });
}

}  // namespace support
