// What the suites `sort` and `top_k` share: sizes, and the timing of one call.
#pragma once

#include <bit>
#include <cstddef>
#include <span>
#include <string>

#include <cohort/cohort.hpp>

#include "problems.hpp"
#include "support/cuda_check.hpp"
#include "support/session.hpp"

namespace bench::sorts {

// Such as "2^28" or "3x2^27".
inline std::string size_name(int items) {
  const int power = std::countr_zero(static_cast<unsigned>(items));
  const int factor = items >> power;
  return (factor == 1 ? "" : std::to_string(factor) + 'x') + "2^" + std::to_string(power);
}

template <class T>
std::span<const T> read(const cohort::buffer<T>& items) {
  return {items.data(), items.size()};
}

// Fills an output with a byte, so that no call can pass on an earlier one's results.
template <class T>
std::span<T> poisoned(cohort::buffer<T>& items, int byte) {
  check(cudaMemset(items.data(), byte, items.size() * sizeof(T)));
  return {items.data(), items.size()};
}

struct cost {
  double us = 0;
  long long workspace_bytes = 0;
};

inline cost measure(const call& run) {
  std::size_t bytes = 0;
  run(nullptr, bytes);
  cohort::buffer<char> workspace(bytes + 1);
  poisoned(workspace, 0xa5);
  return {time_us([&] { run(workspace.data(), bytes); }), static_cast<long long>(bytes)};
}

}  // namespace bench::sorts
