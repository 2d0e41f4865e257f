// Serial loops over the values make(hash(i)), which results are held against.
#pragma once

#include <cstddef>
#include <vector>

#include <cohort/cohort.hpp>

#include "hash.hpp"

namespace bench {

template <class Out, class Make, class Op>
std::vector<Out> reduce_serially(const std::vector<int>& offsets, Make make, Op op, Out init, std::size_t columns = 1) {
  std::vector<Out> totals((offsets.size() - 1) * columns, init);
  for (std::size_t s = 0; s + 1 < offsets.size(); ++s) {
    Out* row = &totals[s * columns];
    for (std::size_t first = offsets[s] * columns; first < offsets[s + 1] * columns; first += columns) {
      for (std::size_t c = 0; c < columns; ++c) row[c] = op(row[c], static_cast<Out>(make(hash(first + c))));
    }
  }
  return totals;
}

template <class Out, class Make, class Op>
std::vector<Out> scan_serially(const std::vector<int>& offsets, Make make, Op op) {
  std::vector<Out> running(offsets.back());
  for (std::size_t s = 0; s + 1 < offsets.size(); ++s) {
    for (int i = offsets[s]; i < offsets[s + 1]; ++i) {
      const auto item = static_cast<Out>(make(hash(i)));
      running[i] = i == offsets[s] ? item : op(running[i - 1], item);
    }
  }
  return running;
}

template <class Index, class Make>
std::vector<Index> argmax_serially(const std::vector<int>& offsets, Make make) {
  std::vector<Index> best(offsets.size() - 1, static_cast<Index>(-1));
  for (std::size_t s = 0; s < best.size(); ++s) {
    auto greatest = make(0);
    for (int i = offsets[s]; i < offsets[s + 1]; ++i) {
      const auto item = make(hash(i));
      if (i > offsets[s] && item <= greatest) continue;
      greatest = item;
      best[s] = static_cast<Index>(i);
    }
  }
  return best;
}

// bin_of(hash(i)) is the bin of sample i.
template <class Count, class BinOf>
std::vector<Count> count_serially(std::size_t items, std::size_t bins, BinOf bin_of) {
  std::vector<Count> counts(bins);
  for (std::size_t i = 0; i < items; ++i) ++counts.at(bin_of(hash(i)));
  return counts;
}

template <class Byte>
__global__ void note_difference(const Byte* found, const Byte* expected, std::size_t count, int* any) {
  const std::size_t step = std::size_t{gridDim.x} * blockDim.x;
  for (std::size_t i = std::size_t{blockIdx.x} * blockDim.x + threadIdx.x; i < count; i += step) {
    if (found[i] != expected[i]) *any = 1;
  }
}

template <class T>
bool same_bits(const cohort::buffer<T>& found, const cohort::buffer<T>& expected) {
  if (found.size() != expected.size()) return false;
  cohort::buffer any{std::vector{0}};
  cohort::launch({.grid = 1024, .block = 256}, note_difference<char>, reinterpret_cast<const char*>(found.data()),
                 reinterpret_cast<const char*>(expected.data()), found.size() * sizeof(T), any.data());
  return any.to_host()[0] == 0;
}

}  // namespace bench
