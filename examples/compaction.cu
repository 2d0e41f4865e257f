// Keeps the positive numbers of an array, in one launch.
#include "compaction.hpp"

#include <algorithm>
#include <cmath>
#include <iterator>
#include <vector>

#include "verdict.hpp"

struct is_positive {
  __host__ __device__ bool operator()(double x) const { return x > 0; }
};

int main() {
  constexpr int size = 100'003, threads = compaction_threads, n = compaction_items;
  std::vector<float> numbers(size);
  for (int i = 0; i < size; ++i) numbers[i] = std::sin(static_cast<float>(i));
  const co::buffer values{numbers};
  co::buffer<float> out(size);
  co::buffer<int> count(1);

  // [launch]
  const int tiles = std::max((size + threads * n - 1) / (threads * n), 1);
  co::chain_buffer<int> chain(tiles);
  co::launch({.grid = tiles, .block = threads}, compaction<threads, n, float, is_positive>, values.data(), size,
             out.data(), count.data(), is_positive{}, chain.cleared());
  // [launch]

  std::vector<double> expected;
  std::ranges::copy_if(numbers, std::back_inserter(expected), is_positive{});
  expected.push_back(static_cast<double>(expected.size()));
  auto results = out.to_host();
  results.resize(count.to_host()[0]);
  results.push_back(static_cast<float>(results.size()));
  return verdict("compaction", results, expected, 0);
}
