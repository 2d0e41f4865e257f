#include "settings.hpp"

#include <charconv>
#include <cstdlib>
#include <initializer_list>
#include <stdexcept>
#include <string>
#include <string_view>

namespace cohort::detail::sim {
namespace {

[[noreturn]] void refuse(const char* name, const char* expected, const char* given) {
  throw std::invalid_argument{std::string{name} + " must be " + expected + ", not \"" + given + '"'};
}

template <class T>
std::optional<T> read(const char* name, const char* expected, bool (*acceptable)(T)) {
  const char* variable = std::getenv(name);
  if (variable == nullptr || *variable == '\0') return std::nullopt;
  const std::string_view text{variable};
  T value{};
  const auto [end, error] = std::from_chars(text.begin(), text.end(), value);
  if (error != std::errc{} || end != text.end() || !acceptable(value)) refuse(name, expected, variable);
  return value;
}

/// The position of the variable's value among `words`, or 0 if it is unset.
int read_choice(const char* name, const char* expected, std::initializer_list<std::string_view> words) {
  const char* variable = std::getenv(name);
  if (variable == nullptr || *variable == '\0') return 0;
  for (const std::string_view& word : words) {
    if (word == variable) return static_cast<int>(&word - words.begin());
  }
  refuse(name, expected, variable);
}

}  // namespace

settings settings::from_environment() {
  settings result;
  result.seed = read<std::uint64_t>("COHORT_SIM_SEED", "a whole number from 0 to 2^64 - 1", [](auto) { return true; });
  const auto timeout = read<double>("COHORT_SIM_TIMEOUT", "a positive number of seconds", [](auto x) { return x > 0; });
  if (timeout) result.patience = seconds{*timeout};
  result.exited = static_cast<exited_threads>(
      read_choice("COHORT_SIM_EXITED", "report, excuse or poison", {"report", "excuse", "poison"}));
  result.allows_host_pointers = read_choice("COHORT_SIM_HOST_POINTERS", "report or allow", {"report", "allow"}) != 0;
  return result;
}

}  // namespace cohort::detail::sim
