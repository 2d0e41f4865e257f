// Calls a collective, a segmented reduce and a sort. It needs C++20 and extended lambdas, which no CMake consumer asks
// for.
#include <cstdio>
#include <vector>

#include <cohort/cohort.hpp>

namespace co = cohort;

template <class F>
__global__ void sum_of(F f, int* total) {
  const auto block = co::this_block<64>();
  const int sum = co::sum(block, f(block.rank()));
  if (block.rank() == 0) *total = sum;
}

int main() {
  const auto square = [] __device__(int x) { return x * x; };
  co::buffer<int> total(1);
  co::launch({.block = 64}, sum_of<decltype(square)>, square, total.data());

  const co::buffer<int> values{std::vector{5, 1, 2, 7}};
  const co::buffer<int> offsets{std::vector{0, 1, 1, 4}};
  co::buffer<int> sums(3);
  co::device::segmented_reduce(values, offsets, sums, co::plus);
  for (const int sum : sums.to_host()) std::printf("%d ", sum);

  co::device::sort(sums, sums);
  for (const int sum : sums.to_host()) std::printf("%d ", sum);
  std::printf("and %d on %s\n", total.to_host()[0], co::device_name().c_str());
}
