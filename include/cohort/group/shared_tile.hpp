// A tile in shared memory that threads reach both by grains and by single items, without bank conflicts.
#pragma once

#include <cohort/core/config.hpp>
#include <cohort/core/items.hpp>
#include <cohort/core/math.hpp>
#include <cohort/target/memory.hpp>

namespace cohort::detail {

// Grains of N items. Neighbouring threads' grains would start in the same banks, so the 16-byte pieces of a grain are
// permuted by the grain's number. Unlike padding, that costs no memory and keeps consecutive items free of conflicts
// too.
template <class T, int N>
struct shared_tile {
  using grain_type = items<T, N>;
  static constexpr size_t align = max_of(alignof(T), target::access_width(sizeof(grain_type)));

  COHORT_ANYWHERE static constexpr size_t bytes(int grains) { return static_cast<size_t>(grains) * sizeof(grain_type); }

  unsigned char* memory;

  // Positions that differ by a multiple of this are that many items apart in memory too.
  COHORT_ANYWHERE static constexpr int period() { return permuted ? 8 * N : 1; }

  COHORT_DEVICE T& operator[](int position) const {
    return *reinterpret_cast<T*>(memory + permute(static_cast<unsigned>(position) * static_cast<unsigned>(sizeof(T))));
  }

  COHORT_DEVICE grain_type read_grain(int grain) const {
    grain_pieces value;
    COHORT_UNROLL
    for (int i = 0; i < grain_pieces::count; ++i)
      value.at[i] = target::read_piece<grain_pieces::width>(piece_at(grain, i));
    return from_bytes<grain_type>(value);
  }

  COHORT_DEVICE void write_grain(int grain, const grain_type& x) const {
    const auto value = from_bytes<grain_pieces>(x);
    COHORT_UNROLL
    for (int i = 0; i < grain_pieces::count; ++i) target::write_piece(piece_at(grain, i), value.at[i]);
  }

 private:
  using grain_pieces = target::pieces<grain_type>;
  static constexpr bool permuted = 16 % sizeof(T) == 0 && sizeof(grain_type) % 32 == 0;

  // Of any eight grains, this many start in the same bank. Pieces change places within runs of that length.
  static constexpr unsigned rivals = permuted ? min_of(grain_pieces::count & -grain_pieces::count, 8) : 1;

  COHORT_DEVICE static unsigned permute(unsigned offset) {
    if constexpr (permuted) offset ^= offset / (grain_pieces::count * 8 / rivals) & (rivals - 1) * 16;
    return offset;
  }

  COHORT_DEVICE unsigned char* piece_at(int grain, int piece) const {
    const unsigned start = permute(static_cast<unsigned>(grain) * static_cast<unsigned>(sizeof(grain_type)));
    const auto within = static_cast<unsigned>(piece * grain_pieces::width);
    const unsigned in_run = permuted ? within % (rivals * 16) : 0;
    return memory + ((start ^ in_run) + (within - in_run));
  }
};

}  // namespace cohort::detail
