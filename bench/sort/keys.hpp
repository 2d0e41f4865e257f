// The keys that sorts and top-k run on. Each spread is a function of an item's position and the number of items.
#pragma once

#include <cstddef>

#include <cohort/cohort.hpp>

#include "problems.hpp"
#include "support/hash.hpp"

namespace bench::sorts {

__device__ inline u64 wide_hash(u64 i) { return u64{hash(i)} << 32 | hash(~i); }

// In (0, 1).
__device__ inline double open_fraction(u64 i) { return (static_cast<double>(wide_hash(i) >> 12) + 0.5) * 0x1p-52; }

struct uniform {
  __device__ u64 operator()(u64 i, u64 /*items*/) const { return wide_hash(i); }
};

struct below {
  u64 bound;
  __device__ u64 operator()(u64 i, u64 /*items*/) const { return wide_hash(i) % bound; }
};

struct normal {
  __device__ double operator()(u64 i, u64 /*items*/) const { return normcdfinv(open_fraction(i)); }
};

// floor(2^(32u)) for a uniform u, so key k has a probability close to 1 / (k ln 2^32).
struct zipf {
  __device__ u32 operator()(u64 i, u64 /*items*/) const { return static_cast<u32>(exp2(32 * open_fraction(i))); }
};

// The same keys under other names, which lie all over the type's range.
template <class Spread>
struct renamed {
  Spread spread;
  __device__ u32 operator()(u64 i, u64 items) const { return hash(spread(i, items)); }
};

// Each of `runs` equal parts rises through all of u32, by random steps.
struct ascending {
  u64 runs = 1;
  __device__ u32 operator()(u64 i, u64 items) const {
    const u64 length = items / runs;
    const u64 step = (u64{1} << 32) / length;
    return static_cast<u32>(i % length * step + hash(i) % step);
  }
};

struct position {
  __device__ u64 operator()(u64 i, u64 /*items*/) const { return i; }
};

struct marked_record {
  __device__ record operator()(u64 i, u64 /*items*/) const {
    record marked{};
    for (u32& word : marked.words) word = hash(i++);
    return marked;
  }
};

template <class T, class Spread>
__global__ void fill_spread(T* out, std::size_t items, Spread spread) {
  const std::size_t step = std::size_t{gridDim.x} * blockDim.x;
  for (std::size_t i = std::size_t{blockIdx.x} * blockDim.x + threadIdx.x; i < items; i += step)
    out[i] = static_cast<T>(spread(i, items));
}

template <class T, class Spread>
cohort::buffer<T> drawn(std::size_t items, Spread spread) {
  cohort::buffer<T> out(items);
  cohort::launch({.grid = 2048, .block = 256}, fill_spread<T, Spread>, out.data(), items, spread);
  return out;
}

}  // namespace bench::sorts
