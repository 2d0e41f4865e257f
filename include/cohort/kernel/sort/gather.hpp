// Moves wide values once, after their positions have been sorted in their place.
#pragma once

#include <cohort/core/config.hpp>
#include <cohort/core/iterators.hpp>
#include <cohort/core/math.hpp>
#include <cohort/target/memory.hpp>

namespace cohort::detail {

inline constexpr int gather_threads = 256;
inline constexpr int gather_items_per_thread = 4;

// Row r of `out` gets row origins[r] of `in`, or row r itself unless it `follows`. A row whose origin is all ones lies
// in no segment, and is left alone.
struct gathered_rows {
  const void* origins;
  bool has_wide_origins;
  bool follows;
  index rows;
  index columns;

  template <class In, class Out>
  COHORT_DEVICE void move(In in, Out out) const {
    constexpr int n = gather_items_per_thread;
    const index first = index{target::block_index()} * gather_threads * n + target::thread_in_block();
    index sources[n];
    COHORT_UNROLL
    for (int i = 0; i < n; ++i) sources[i] = source_of(first + i * gather_threads);
    COHORT_UNROLL
    for (int i = 0; i < n; ++i) {
      if (sources[i] < 0) continue;
      const value_at<In> item = in[sources[i]];
      out[first + i * gather_threads] = convert<output_at<Out, value_at<In>>>(item);
    }
  }

 private:
  COHORT_DEVICE index source_of(index item) const {
    const auto row = static_cast<index>(static_cast<size_t>(item) / static_cast<size_t>(columns));
    if (row >= rows) return -1;
    const index origin =
        has_wide_origins ? static_cast<const index*>(origins)[row] : static_cast<const unsigned*>(origins)[row];
    if (origin < 0 || origin >= rows) return -1;
    return follows ? item + (origin - row) * columns : item;
  }
};

template <class In, class Out>
__global__ void __launch_bounds__(gather_threads) gather_kernel(gathered_rows what, In in, Out out) {
  target::assume_flat_block();
  what.move(in, out);
}

template <class In, class Out>
struct gather_entry {
  static constexpr auto kernel() { return &gather_kernel<In, Out>; }
};

// For plain memory of any type. Its columns are pieces of Width bytes, or of a lesser power of two.
template <size_t Width>
COHORT_DEVICE void gather_pieces(const gathered_rows& what, const void* in, void* out, int width) {
  if constexpr (Width > 1) {
    if (width < static_cast<int>(Width)) return gather_pieces<Width / 2>(what, in, out, width);
  }
  what.move(static_cast<const target::piece<Width>*>(in), static_cast<target::piece<Width>*>(out));
}

template <size_t Widest>
__global__ void __launch_bounds__(gather_threads)
    gather_bytes_kernel(gathered_rows what, const void* in, void* out, int width) {
  target::assume_flat_block();
  gather_pieces<Widest>(what, in, out, width);
}

template <size_t Widest = target::widest_access>
struct gather_bytes_entry {
  static constexpr auto kernel() { return &gather_bytes_kernel<Widest>; }
};

}  // namespace cohort::detail
