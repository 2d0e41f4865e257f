// Segmented data on the device, and the serial loop that checks results on it.
#pragma once

#include <cstddef>
#include <cstring>
#include <vector>

#include <cohort/cohort.hpp>

#include "support/hash.hpp"
#include "support/session.hpp"
#include "support/shapes.hpp"

namespace bench {

// Whole numbers so small that a float sum of 16,000 of them is exact in any order.
template <class T>
struct small_number {
  __host__ __device__ T operator()(unsigned bits) const { return static_cast<T>(static_cast<int>(bits % 2001) - 1000); }
};

struct affine {
  unsigned a, b;
};

struct odd_affine {
  __host__ __device__ affine operator()(unsigned bits) const { return {bits | 1, bits >> 3}; }
};

struct compose {
  __host__ __device__ affine operator()(affine first, affine then) const {
    return {first.a * then.a, first.b * then.a + then.b};
  }
};

// The fold of each segment of make(hash(i)).
template <class Out, class Make, class Op>
std::vector<Out> reduce_serially(const std::vector<int>& offsets, Make make, Op op, Out init) {
  std::vector<Out> totals(offsets.size() - 1, init);
  for (std::size_t s = 0; s < totals.size(); ++s) {
    for (int i = offsets[s]; i < offsets[s + 1]; ++i) totals[s] = op(totals[s], static_cast<Out>(make(hash(i))));
  }
  return totals;
}

template <class T>
bool same_bits(const cohort::buffer<T>& found, const std::vector<T>& expected) {
  return found.size() == expected.size() &&
         std::memcmp(found.to_host().data(), expected.data(), expected.size() * sizeof(T)) == 0;
}

}  // namespace bench
