// Sums an array in a single launch, and uses the sum in that same launch to turn each value into its share.
#include <algorithm>
#include <cmath>
#include <cstddef>
#include <numeric>
#include <vector>

#include <cohort/cohort.hpp>

#include "verdict.hpp"

namespace co = cohort;

// [kernel]
__global__ void to_shares(float* values, int count, co::scratch<> scratch) {
  const auto grid = co::this_grid();
  float own = 0;
  for (int i = grid.rank(); i < count; i += grid.size()) own += values[i];
  const float total = co::sum(grid, own, scratch);
  for (int i = grid.rank(); i < count; i += grid.size()) values[i] /= total;
}
// [kernel]

int main() {
  constexpr int count = 3000;
  std::vector<float> amounts(count);
  for (int i = 0; i < count; ++i) amounts[i] = 2 + std::sin(static_cast<float>(i));
  co::buffer<float> values{amounts};

  // [launch]
  const int blocks = std::min(co::resident_blocks(to_shares, 256), (count + 1023) / 1024);
  co::buffer<std::byte> memory(co::required_scratch<co::grid, float>(co::sum, blocks).bytes);
  co::launch({.grid = blocks, .block = 256, .cooperative = true}, to_shares, values.data(), count,
             co::scratch{memory.data(), memory.size()});
  // [launch]

  const double total = std::accumulate(amounts.begin(), amounts.end(), 0.0);
  std::vector<double> expected(amounts.begin(), amounts.end());
  for (double& amount : expected) amount /= total;
  return verdict("grid_sum", values.to_host(), expected, 1e-5);
}
