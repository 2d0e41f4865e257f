// Sums the squares of 0 to 63. It needs C++20 and extended lambdas, which the consumer does not ask for itself.
#include <cstdio>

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
  std::printf("%d on %s\n", total.to_host()[0], co::device_name().c_str());
}
