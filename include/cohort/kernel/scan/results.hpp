// The way of a scan's results from the threads' grains through shared memory to the output.
#pragma once

#include <cohort/coop/detail/staged_tile.hpp>
#include <cohort/core/config.hpp>
#include <cohort/group/block.hpp>
#include <cohort/group/warp.hpp>
#include <cohort/target/memory.hpp>

namespace cohort::detail {

// Results that are wider than the input would crowd it out of shared memory. So they leave in rounds, of up to a cache
// line for each thread. This gives a round's items, or else all n.
COHORT_ANYWHERE constexpr int round_items(int n, int input_bytes, int output_bytes) {
  if (output_bytes <= input_bytes || output_bytes > 8 || !is_power_of_two(output_bytes)) return n;
  const int part = part_items(n, static_cast<size_t>(input_bytes), static_cast<size_t>(output_bytes));
  for (int round = min_of(n - 1, 128 / output_bytes); round * output_bytes >= 64; --round) {
    if (n % round == 0 && round % part == 0 && round * output_bytes % 32 == 0) return round;
  }
  return n;
}

// The bytes between two threads' results. An odd number of pieces meets no bank conflicts.
COHORT_ANYWHERE constexpr int round_pitch(int n, int round, int output_bytes) {
  return round * output_bytes + (round < n ? 16 : 0);
}

template <class Out, int N, int InputBytes>
struct scan_results {
  static constexpr int round = round_items(N, InputBytes, sizeof(Out));
  static constexpr int pitch = round_pitch(N, round, sizeof(Out));

  unsigned char* memory;

  // Takes the part of the thread's grain from `first` on. Only the tile's items [begin, end) are written.
  template <bool Reverse, int Threads, int P, class Output>
  COHORT_DEVICE void write(block<Threads> group, int first, const items<Out, P>& part, const Output& out, int begin,
                           int end) const {
    target::write_wide(memory + (group.rank() * pitch + first % round * int{sizeof(Out)}), part);
    if ((Reverse ? first : first + P) % round != 0) return;
    if constexpr (round == N) {
      write_out<N>(group, reinterpret_cast<const Out*>(memory), out, begin, end);
    } else {
      warp::sync();
      write_round(group, first / round * round, out, begin, end);
      warp::sync();
    }
  }

  // Calls move(cell, position in the tile) for the lane's share of the warp's round, in runs of Run items.
  template <int Run, int Threads, class Move>
  COHORT_DEVICE void for_runs(block<Threads> group, int first, Move move) const {
    constexpr unsigned runs = round / Run;
    const int first_rank = group.rank() - warp::rank();
    for (unsigned step = 0; step < runs; ++step) {
      const unsigned run = step * target::warp_size + static_cast<unsigned>(warp::rank());
      const auto rank = first_rank + static_cast<int>(run / runs);
      const auto item = static_cast<int>(run % runs) * Run;
      move(memory + (rank * pitch + item * int{sizeof(Out)}), rank * N + first + item);
    }
  }

  template <int Threads, class Output>
  COHORT_DEVICE void write_round(block<Threads> group, int first, const Output& out, int begin, int end) const {
    if constexpr (is_plain_pointer<Output>) {
      const int start = warp_start<N, block<Threads>>();
      if (target::is_aligned(out, target::widest_access) && start >= begin && start + target::warp_size * N <= end) {
        return for_runs<target::widest_access / sizeof(Out)>(
            group, first, [&](const unsigned char* cell, int position) {
              target::write_piece(out + position, target::read_piece<target::widest_access>(cell));
            });
      }
    }
    for_runs<1>(group, first, [&](const unsigned char* cell, int position) {
      if (position >= begin && position < end) out[position] = target::read_wide<Out>(cell);
    });
  }
};

}  // namespace cohort::detail
