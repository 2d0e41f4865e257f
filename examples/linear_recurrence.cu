// The recurrence h[t] = a[t] * h[t-1] + b[t] as a scan of affine maps, forward and in reverse, over any length.
#include <cmath>
#include <cstddef>
#include <cstdlib>
#include <vector>

#include <cohort/cohort.hpp>

#include "verdict.hpp"

namespace co = cohort;

// [recurrence]
struct step {  // h -> a * h + b
  float a, b;
};

// One block runs through the steps, a tile at a time.
template <bool Reverse>
__global__ void recurrence(const step* steps, float* states, int length, float initial) {
  constexpr int tile = 128 * 4;
  const auto block = co::this_block<128>();
  const auto compose = [](step first, step then) { return step{first.a * then.a, first.b * then.a + then.b}; };

  // Rank 0 keeps all earlier tiles as one step, which starts as "become the initial state".
  auto carry = [compose, so_far = step{0, initial}](step whole_tile) mutable {
    const step before = so_far;
    so_far = compose(so_far, whole_tile);
    return before;
  };
  const int tiles = (length + tile - 1) / tile;
  for (int i = 0; i < tiles; ++i) {
    const int start = (Reverse ? tiles - 1 - i : i) * tile;
    const co::valid left{length - start};
    const auto x = co::load<4>(block, steps + start, left);
    const auto scanned = Reverse ? co::inclusive_scan(block, x, compose, left, co::prefix{carry}, co::reverse)
                                 : co::inclusive_scan(block, x, compose, left, co::prefix{carry});
    co::store(block, states + start, co::transform(scanned, [](step s) { return s.b; }), left);
  }
}
// [recurrence]

int main() {
  constexpr int length = 1300;
  constexpr float initial = 3;
  std::vector<step> host_steps(length);
  for (int t = 0; t < length; ++t) {
    host_steps[t] = {0.9F + 0.09F * std::sin(static_cast<float>(t)), 2 + std::cos(static_cast<float>(t))};
  }

  const co::buffer<step> steps{host_steps};
  co::buffer<float> states(2 * length);
  co::launch({.block = 128}, recurrence<false>, steps.data(), states.data(), length, initial);
  co::launch({.block = 128}, recurrence<true>, steps.data(), states.data() + length, length, initial);

  std::vector<double> expected(states.size());
  double h = initial;
  for (int t = 0; t < length; ++t) expected[t] = h = host_steps[t].a * h + host_steps[t].b;
  h = initial;
  for (int t = length - 1; t >= 0; --t) expected[length + t] = h = host_steps[t].a * h + host_steps[t].b;
  return verdict("linear_recurrence", states.to_host(), expected, 1e-5);
}
