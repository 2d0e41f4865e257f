// Fills what a call has left of an output. Only the device knows where that begins.
#pragma once

#include <cohort/core/config.hpp>
#include <cohort/core/math.hpp>
#include <cohort/group/block.hpp>
#include <cohort/target/grid.hpp>

namespace cohort::detail::capi {

inline constexpr int tail_threads = 256;
inline constexpr int tail_piece_bytes = 16;

struct alignas(tail_piece_bytes) tail_piece {
  unsigned char bytes[tail_piece_bytes];
};

struct tail_call {
  tail_piece pattern;  // what a whole piece of memory gets
  unsigned char* out;
  index bytes;
  index row_bytes;
  index skew;  // of `out` within its piece
  index threads;
};

// The first `*rows` rows stay as they are.
template <class Count>
__global__ void __launch_bounds__(tail_threads) fill_tail_kernel(tail_call call, Count rows) {
  target::assume_flat_block();
  const index rank = index{target::block_index()} * tail_threads + block<tail_threads>::rank();
  const index first = static_cast<index>(rows[0]) * call.row_bytes;
  for (index at = ((first + call.skew) / tail_piece_bytes + rank) * tail_piece_bytes - call.skew; at < call.bytes;
       at += call.threads * tail_piece_bytes) {
    if (at >= first && at + tail_piece_bytes <= call.bytes) {
      *reinterpret_cast<tail_piece*>(call.out + at) = call.pattern;
      continue;
    }
    COHORT_UNROLL
    for (int i = 0; i < tail_piece_bytes; ++i) {
      if (at + i >= first && at + i < call.bytes) call.out[at + i] = call.pattern.bytes[i];
    }
  }
}

template <class Count>
struct fill_tail_entry {
  static constexpr auto kernel() { return &fill_tail_kernel<Count>; }
};

}  // namespace cohort::detail::capi
