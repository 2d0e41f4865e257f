// Legal but unusual policies, drawn while compiling. Each value of COHORT_STRESS_POLICIES gives another set.
#pragma once

#include <algorithm>
#include <cstdint>
#include <initializer_list>
#include <tuple>
#include <type_traits>

#include "stress/trial.hpp"

namespace stress {

class constant_source {
 public:
  constexpr explicit constant_source(std::uint64_t seed) : state_(seed * 0x9e3779b97f4a7c15U) {}

  constexpr int one_of(std::initializer_list<int> values) {
    state_ = (state_ ^ state_ >> 29) * 6364136223846793005U + 1442695040888963407U;
    return values.begin()[(state_ >> 33) % values.size()];
  }

 private:
  std::uint64_t state_;
};

// More shared memory than any kernel takes for such a tile.
constexpr int ample_bytes(co::problem p, int threads, int items) {
  const int result_bytes = std::max(p.accumulator_bytes, p.output_bytes);
  return threads * items * (p.input_bytes + result_bytes + 1) + (threads + 80) * (result_bytes + 8) + 6144;
}

template <class Policy, int Number>
struct unusual {
  constexpr Policy operator()(co::problem p) const {
    constant_source source{COHORT_STRESS_POLICIES * 1000 + Number};
    Policy policy;
    int& threads = policy.block_threads = source.one_of({32, 32, 64, 96, 160, 224, 416, 992, 1024});
    int& items = policy.items_per_thread = source.one_of({1, 2, 3, 4, 5, 7, 8, 13, 16, 31, 33, 64});
    const bool keeps_threads = source.one_of({0, 1}) == 1;
    while (ample_bytes(p, threads, items) > (p.arch < 80 ? 64 : 99) * 1024) {
      if (threads == 32 || (keeps_threads && items > 1)) {
        --items;
      } else {
        threads -= 32;
      }
    }
    policy.resident_threads = source.one_of({1, 700, 1024, 2048});
    if constexpr (requires { policy.tiles_per_block; }) policy.tiles_per_block = source.one_of({1, 2, 7, 0x7fffffff});
    if constexpr (requires { policy.most_passes; }) policy.most_passes = source.one_of({1, 2, 7, 20});
    if constexpr (requires { policy.segments_per_thread; }) {
      policy.segments_per_thread = source.one_of({1, 2, 3, 5, 17, 64});
      policy.evicts_input = source.one_of({0, 1}) == 1;
    }
    return policy;
  }
};

// Number 0 stands for the default policy.
template <class Policy, int Number>
auto tuning() {
  return option_if < Number != 0 > (co::tune{unusual<Policy, Number>{}});
}

}  // namespace stress
