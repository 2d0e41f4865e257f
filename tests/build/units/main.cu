// A program of two units, which is also built with -G, with -rdc=true, and with the other unit for an older
// architecture. It checks its results against serial loops.
#include <algorithm>
#include <cstddef>
#include <cstdlib>
#include <iostream>
#include <numeric>
#include <random>
#include <vector>

#include <cohort/cohort.hpp>

#include "units.hpp"

namespace {

constexpr int bins = 100;
int status = EXIT_SUCCESS;

void expect(const char* name, const std::vector<int>& results, const std::vector<int>& expected) {
  std::cout << name << (results == expected ? ": agrees with" : ": DIFFERS from") << " a serial loop\n";
  if (results != expected) status = EXIT_FAILURE;
}

int sum_of(const std::vector<int>& values, int first, int last) {
  return std::reduce(values.begin() + first, values.begin() + last);
}

void check_collectives(const std::vector<int>& values, const co::buffer<int>& input) {
  std::vector<int> expected(values.begin(), values.begin() + threads);
  std::ranges::sort(expected);
  constexpr int half = threads / 2;
  for (int i = 0; i < threads; ++i) expected[i] += sum_of(values, i / half * half, (i / half + 1) * half);

  co::buffer<int> out(threads);
  co::launch({.block = threads}, sort_and_sum<threads>, input.data(), out.data());
  expect("collectives", out.to_host(), expected);
  expect("collectives in the other unit", sort_and_sum_elsewhere(input), expected);
}

void check_segments(const std::vector<int>& values, const co::buffer<int>& input) {
  const std::vector offsets{0, 1, 1, 40, 9'000, 9'003, static_cast<int>(values.size())};
  std::vector<int> expected(offsets.size() - 1);
  for (std::size_t i = 0; i < expected.size(); ++i) expected[i] = sum_of(values, offsets[i], offsets[i + 1]);

  const co::buffer<int> segments{offsets};
  co::buffer<int> sums(expected.size());
  co::device::segmented_reduce(input, segments, sums, co::plus);
  expect("segmented_reduce", sums.to_host(), expected);
  expect("segmented_reduce in the other unit", segment_sums_elsewhere(input, segments), expected);
}

void check_other_algorithms(const std::vector<int>& values, const co::buffer<int>& input) {
  std::vector<int> running(values.size());
  std::partial_sum(values.begin(), values.end(), running.begin());
  co::buffer<int> scanned(values.size());
  co::device::inclusive_scan(input, scanned, co::plus);
  expect("inclusive_scan", scanned.to_host(), running);
  expect("inclusive_scan in the other unit", scan_elsewhere(input), running);

  co::buffer<int> total(1);
  co::device::reduce(input, total, co::plus);
  expect("reduce", total.to_host(), {running.back()});

  std::vector<int> expected(bins);
  for (const int value : values) ++expected[value];
  co::buffer<int> counts(bins);
  co::device::histogram(input, counts);
  expect("histogram", counts.to_host(), expected);
}

__global__ void count_cluster(int* out) { out[blockIdx.x] = co::sum(co::this_cluster(), 1); }

void check_cluster() {
  if (co::detail::target::newest_arch_here < 90) return;
  co::buffer<int> out(4);
  co::launch({.grid = 4, .block = 1, .cluster = 4}, count_cluster, out.data());
  expect("a cluster", out.to_host(), {4, 4, 4, 4});
}

#if defined(__CUDACC_RDC__)
// Both units declare the scratch of this one collective.
__global__ void sum_in_both_units(const int* values, int* out) {
  const auto block = co::this_block<threads>();
  const int here = co::sum(block, values[block.rank()]);
  out[block.rank()] = here - block_sum_elsewhere(values[threads + block.rank()]);
}

void check_device_call(const std::vector<int>& values, const co::buffer<int>& input) {
  co::buffer<int> out(threads);
  co::launch({.block = threads}, sum_in_both_units, input.data(), out.data());
  const int difference = sum_of(values, 0, threads) - sum_of(values, threads, 2 * threads);
  expect("a device call across units", out.to_host(), std::vector(threads, difference));
}
#endif

}  // namespace

int main() {
  std::mt19937 source{1};
  std::vector<int> values(100'003);
  for (int& value : values) value = static_cast<int>(source() % bins);
  const co::buffer<int> input{values};

  check_collectives(values, input);
  check_segments(values, input);
  check_other_algorithms(values, input);
  check_cluster();
#if defined(__CUDACC_RDC__)
  check_device_call(values, input);
#endif
  return status;
}
