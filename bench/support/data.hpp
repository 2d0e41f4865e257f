// The values that cases run on, as functions of a hash.
#pragma once

#include <cmath>

#include "hash.hpp"

namespace bench {

// Whole numbers from -8 to 8. They cancel so well that float sums of them are exact in any order.
template <class T>
struct small_number {
  __host__ __device__ T operator()(unsigned bits) const { return static_cast<T>(static_cast<int>(bits % 17) - 8); }
};

// Floats in [0, 1).
struct fraction {
  __host__ __device__ float operator()(unsigned bits) const { return static_cast<float>(bits >> 8) * 0x1p-24F; }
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

}  // namespace bench
