// The layouts as values, and where each puts the items of a group of `size` threads with n items each.
#pragma once

#include <type_traits>

#include <cohort/coop.hpp>

namespace support {

enum class layout : unsigned char { blocked, striped, warp_striped };

template <class Layout>
inline constexpr layout layout_named = std::is_same_v<Layout, cohort::blocked>   ? layout::blocked
                                       : std::is_same_v<Layout, cohort::striped> ? layout::striped
                                                                                 : layout::warp_striped;

// Every layout stripes neighbouring items over runs of ranks: of one, of all, or of 32.
struct run_of_ranks {
  int first, size;
};

__host__ __device__ inline run_of_ranks run_around(layout kind, int size, int rank) {
  const int width = kind == layout::blocked ? 1 : kind == layout::striped ? size : 32;
  const int first = rank / width * width;
  return {first, size - first < width ? size - first : width};
}

// The position in the sequence of a rank's i-th item.
__host__ __device__ inline int position_of(layout kind, int n, int size, int rank, int i) {
  const run_of_ranks run = run_around(kind, size, rank);
  return run.first * n + i * run.size + (rank - run.first);
}

// The inverse, as rank * n + i.
inline int holder_of(layout kind, int n, int size, int position) {
  const run_of_ranks run = run_around(kind, size, position / n);
  const int within = position - run.first * n;
  return (run.first + within % run.size) * n + within / run.size;
}

}  // namespace support
