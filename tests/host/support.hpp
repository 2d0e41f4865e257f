// Catches errors, and lists the integer types that a size may have.
#pragma once

#include <gtest/gtest.h>

#include <limits>
#include <string>
#include <type_traits>

#include <cohort/host/error.hpp>

namespace co = cohort;

// The message of the co::error that `call` throws.
template <class Call>
std::string error_from(Call call) {
  try {
    call();
  } catch (const co::error& error) {
    return error.what();
  }
  return "no error";
}

#define EXPECT_ERROR(message, ...) EXPECT_EQ(error_from([&] { static_cast<void>(__VA_ARGS__); }), message)

// Calls `check` with a 3 of each type.
template <class Check>
void for_each_integer_type(Check check) {
  const auto each = [&]<class... Integers>() { (check(Integers{3}), ...); };
  each.template operator()<char, signed char, unsigned char, wchar_t, char8_t, char16_t, char32_t, short,
                           unsigned short, int, unsigned, long, unsigned long, long long, unsigned long long>();
}
