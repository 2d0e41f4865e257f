#include "settings.hpp"

#include <charconv>
#include <cstdlib>
#include <stdexcept>
#include <string>
#include <string_view>

namespace cohort::detail::sim {
namespace {

template <class T>
std::optional<T> read(const char* name, const char* expected, bool (*acceptable)(T)) {
  const char* variable = std::getenv(name);
  if (variable == nullptr || *variable == '\0') return std::nullopt;
  const std::string_view text{variable};
  T value{};
  const auto [end, error] = std::from_chars(text.begin(), text.end(), value);
  if (error != std::errc{} || end != text.end() || !acceptable(value)) {
    throw std::invalid_argument{std::string{name} + " must be " + expected + ", not \"" + variable + '"'};
  }
  return value;
}

}  // namespace

settings settings::from_environment() {
  settings result;
  result.seed = read<std::uint64_t>("COHORT_SIM_SEED", "a whole number from 0 to 2^64 - 1", [](auto) { return true; });
  const auto timeout = read<double>("COHORT_SIM_TIMEOUT", "a positive number of seconds", [](auto x) { return x > 0; });
  if (timeout) result.patience = seconds{*timeout};
  return result;
}

}  // namespace cohort::detail::sim
