// Runs seeded rounds, a fixed number or for a time, and names the one that fails, crashes or hangs.
//
//   COHORT_STRESS_SEED      the seed (default 0)
//   COHORT_STRESS_SECONDS   runs for this long, in place of the fixed number
//   COHORT_STRESS_ROUND     runs only this round
#pragma once

#include <gtest/gtest.h>
#include <unistd.h>

#include <charconv>
#include <chrono>
#include <csignal>
#include <cstdint>
#include <cstdlib>
#include <exception>
#include <iostream>
#include <optional>
#include <random>
#include <stdexcept>
#include <string>
#include <string_view>

namespace stress {

inline std::optional<std::uint32_t> setting(const char* name) {
  const char* variable = std::getenv(name);
  if (variable == nullptr) return {};
  const std::string_view text{variable};
  std::uint32_t value = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), value);
  if (error != std::errc{} || end != text.end()) {
    throw std::invalid_argument{std::string{name} + " must be a whole number below 2^32"};
  }
  return value;
}

// While it lives, a signal that ends the process prints `text` first. So does a hang, by way of an alarm.
class last_words {
 public:
  explicit last_words(std::string_view text) {
    text_ = text;
    for (const int signal : fatal) std::signal(signal, speak);
    alarm(patience_in_seconds);
  }
  last_words(const last_words&) = delete;
  last_words& operator=(const last_words&) = delete;
  ~last_words() {
    alarm(0);
    for (const int signal : fatal) std::signal(signal, SIG_DFL);
  }

 private:
  static constexpr int fatal[] = {SIGABRT, SIGALRM, SIGFPE, SIGSEGV, SIGTERM};
  static constexpr unsigned patience_in_seconds = 120;
  static inline std::string_view text_;

  static void speak(int signal) {
    [[maybe_unused]] const auto written = write(STDERR_FILENO, text_.data(), text_.size());
    std::signal(signal, SIG_DFL);
    std::raise(signal);
  }
};

// Calls play(source, round) until one fails. A round's source depends only on the seed and the round.
template <class Play>
void play_rounds(std::uint32_t usual_rounds, Play play) {
  using clock = std::chrono::steady_clock;
  const auto seed = setting("COHORT_STRESS_SEED").value_or(0);
  const auto seconds = setting("COHORT_STRESS_SECONDS");
  const auto only = setting("COHORT_STRESS_ROUND");
  const auto end = clock::now() + std::chrono::seconds{seconds.value_or(0)};
  std::uint32_t played = 0;
  do {
    const std::uint32_t round = only.value_or(played);
    const std::string repeat = "To repeat this round, set COHORT_STRESS_SEED=" + std::to_string(seed) +
                               " COHORT_STRESS_ROUND=" + std::to_string(round) + '\n';
    const last_words words{repeat};
    std::mt19937_64 source{std::uint64_t{seed} << 32 | round};
    try {
      play(source, round);
    } catch (const std::exception& failure) {
      ADD_FAILURE() << failure.what();
    }
    ASSERT_FALSE(testing::Test::HasFailure()) << repeat;
    ++played;
  } while (!only && (seconds ? clock::now() < end : played < usual_rounds));
  std::cout << played << " rounds passed with seed " << seed << '\n';
}

}  // namespace stress
