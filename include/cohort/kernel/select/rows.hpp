// Moves the rows that a tile lists. Rows that it does not list are not read.
#pragma once

#include <cohort/core/config.hpp>
#include <cohort/kernel/select/outputs.hpp>
#include <cohort/kernel/select/places.hpp>
#include <cohort/target/memory.hpp>

namespace cohort::detail {

// What a tile takes of the rows: several whole ones, or a slice of one.
struct row_tiling {
  index columns;
  int rows;    // in a tile
  int slices;  // of a row
  int slice_columns;
};

// The columns [first, first + count) of rows that are `stride` apart.
struct row_slice {
  index stride, first;
  int count;

  COHORT_DEVICE row_slice in_units_of(int size) const { return {stride / size, first / size, count / size}; }
};

// Row i of `out` gets row list[i] of `in`. Threads go through the slices as through one array.
template <int Threads, class In, class Out>
COHORT_DEVICE void copy_slices(block<Threads> group, const In& in, place_list list, row_slice slice, const Out& out,
                               index room) {
  using T = output_at<Out, value_at<In>>;
  constexpr int batch = sizeof(T) <= 16 ? 4 : 1;
  int row = group.rank() / slice.count;
  int column = group.rank() % slice.count;
  const int row_step = Threads / slice.count;
  const int column_step = Threads % slice.count;
  while (row < list.count) {
    auto found = blank<items<T, batch>>();
    items<index, batch> to;
    COHORT_UNROLL
    for (int k = 0; k < batch; ++k) {
      to[k] = row < list.count ? row * slice.stride + slice.first + column : room;
      if (to[k] < room) found[k] = convert<T, value_at<In>>(in[list[row] * slice.stride + slice.first + column]);
      column += column_step;
      row += row_step + (column >= slice.count ? 1 : 0);
      column -= column >= slice.count ? slice.count : 0;
    }
    COHORT_UNROLL
    for (int k = 0; k < batch; ++k) {
      if (to[k] < room) out[to[k]] = found[k];
    }
  }
}

// Writes the listed rows of `in` from row `at` of the output on. Plain rows move in the widest pieces that they allow.
template <int Threads, class In, class Out>
COHORT_DEVICE void copy_rows(block<Threads> group, const In& in, place_list list, row_slice slice,
                             const short_output<Out>& out, index at) {
  const index room = out.size - at * slice.stride;
  if (room <= 0) return;
  const Out to = out.first + at * slice.stride;
  if constexpr (is_plain_pointer<Out> && is_same<In, const value_at<Out>*>) {
    using piece = target::piece<target::widest_access>;
    constexpr int per_piece = sizeof(piece) / sizeof(value_at<Out>);
    if constexpr (per_piece > 1 && sizeof(piece) % sizeof(value_at<Out>) == 0) {
      if ((slice.stride | slice.first | slice.count) % per_piece == 0 && target::is_aligned(in, sizeof(piece)) &&
          target::is_aligned(to, sizeof(piece))) {
        return copy_slices(group, reinterpret_cast<const piece*>(in), list, slice.in_units_of(per_piece),
                           reinterpret_cast<piece*>(to), room / per_piece);
      }
    }
  }
  copy_slices(group, in, list, slice, to, room);
}

}  // namespace cohort::detail
