// A tile in shared memory that threads reach both by rows and by single items, without bank conflicts.
#pragma once

#include <cohort/core/config.hpp>
#include <cohort/core/items.hpp>
#include <cohort/core/math.hpp>
#include <cohort/target/memory.hpp>

namespace cohort::detail {

// Rows of N items. Neighbouring threads' rows would start in the same banks, so the 16-byte pieces of a row are
// permuted by the row's number. Unlike padding, that costs no memory and keeps consecutive items free of conflicts too.
template <class T, int N>
struct shared_tile {
  using row_type = items<T, N>;
  static constexpr size_t align = greater(alignof(T), target::access_width(sizeof(row_type)));

  COHORT_ANYWHERE static constexpr size_t bytes(int rows) { return static_cast<size_t>(rows) * sizeof(row_type); }

  unsigned char* memory;

  // Positions that differ by a multiple of this are that many items apart in memory too.
  COHORT_ANYWHERE static constexpr int period() { return permuted ? 8 * N : 1; }

  COHORT_DEVICE T& operator[](int position) const {
    return *reinterpret_cast<T*>(memory + permute(static_cast<unsigned>(position) * static_cast<unsigned>(sizeof(T))));
  }

  COHORT_DEVICE row_type read_row(int row) const {
    row_pieces value;
    COHORT_UNROLL
    for (int i = 0; i < row_pieces::count; ++i) value.at[i] = target::read_piece<row_pieces::width>(piece_at(row, i));
    return from_bytes<row_type>(value);
  }

  COHORT_DEVICE void write_row(int row, const row_type& x) const {
    const auto value = from_bytes<row_pieces>(x);
    COHORT_UNROLL
    for (int i = 0; i < row_pieces::count; ++i) target::write_piece(piece_at(row, i), value.at[i]);
  }

 private:
  using row_pieces = target::pieces<row_type>;
  static constexpr bool permuted = 16 % sizeof(T) == 0 && sizeof(row_type) % 32 == 0;

  // Of any eight rows, this many start in the same bank. Pieces change places within runs of that length.
  static constexpr unsigned rivals = permuted ? lesser(row_pieces::count & -row_pieces::count, 8) : 1;

  COHORT_DEVICE static unsigned permute(unsigned offset) {
    if constexpr (permuted) offset ^= offset / (row_pieces::count * 8 / rivals) & (rivals - 1) * 16;
    return offset;
  }

  COHORT_DEVICE unsigned char* piece_at(int row, int piece) const {
    const unsigned start = permute(static_cast<unsigned>(row) * static_cast<unsigned>(sizeof(row_type)));
    const auto within = static_cast<unsigned>(piece * row_pieces::width);
    const unsigned in_run = permuted ? within % (rivals * 16) : 0;
    return memory + ((start ^ in_run) + (within - in_run));
  }
};

}  // namespace cohort::detail
