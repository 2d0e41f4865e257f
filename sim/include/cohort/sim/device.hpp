// The simulator as a kernel sees it. Misuse of any of these functions ends the launch with a report.
#pragma once

#include <cstddef>
#include <cstdint>

namespace cohort::detail::sim {

/// As a default argument, `call_site::here()` is the place of the call.
struct call_site {
  const char* file;
  int line;

  static constexpr call_site here(const char* file = __builtin_FILE(), int line = __builtin_LINE()) {
    return {file, line};
  }
};

struct launch_shape;
const launch_shape& this_launch();

/// The caller's position in its warp.
int lane();

/// Copies `bytes` from `in` of `source_lane` to the caller's `out`, which may be its own `in`. Every lane in `mask`
/// makes the call, with the same mask and size. Orders no memory.
void shuffle(unsigned mask, int source_lane, const void* in, void* out, std::size_t bytes);

enum class vote_kind : std::uint8_t { ballot, match, add, min, max, bit_and, bit_or, bit_xor, match_all };

/// Combines the values of the lanes in `mask`, which all make the call. `ballot` gives the lanes whose value is not
/// zero, `match` those whose value is the caller's, and `match_all` all or none of them. The others give the low half
/// of a fold. Orders no memory.
unsigned vote(unsigned mask, vote_kind kind, std::int64_t value);

/// The lanes of the warp that reach this call together.
unsigned converged_lanes(call_site site);

/// A barrier for the lanes in `mask`. Lanes past the end of a partial warp are ignored.
void warp_barrier(unsigned mask);

/// A barrier that every thread of the block reaches from the same call site. Returns how many passed `true`.
int block_barrier(bool predicate, call_site site);

/// A barrier that the block's threads may reach from different call sites.
void divergent_block_barrier(call_site site);

/// A barrier for the aligned run of `threads` threads that holds the caller: a power of two from 64 to 1024.
void tile_barrier(unsigned threads);

/// As PTX `bar.sync id, threads`: `id` is 1 to 15, `threads` is a multiple of 32, and a partial warp counts as 32.
void named_barrier(int id, int threads);

/// A split barrier. Every thread of the cluster calls both halves, in turn.
void cluster_arrive();
void cluster_wait();

/// The block's rank in its cluster, and the cluster's size: 0 and 1 in a launch without clusters.
int cluster_rank();
int cluster_blocks();

/// Where another block of the cluster, which must not have exited, keeps the shared byte that is `own` in this one.
const void* map_shared(const void* own, int block_rank);

/// The rank of the cluster's block whose shared memory holds this byte.
int shared_owner(const void* address);

/// A split barrier for a cooperative launch. Every thread of the grid calls both halves, in turn.
void grid_arrive();
void grid_wait();

/// The block's dynamic shared memory, aligned to at least 128 bytes.
void* dynamic_shared();

/// One step of a wait: other threads and blocks run, and a wait that never ends is reported.
void yield();

/// Follows every atomic operation, and yields. Repeating one that changes nothing counts as waiting.
void after_atomic(const void* address, std::uint64_t operand, bool changed);

/// Orders the caller's memory accesses for its block or for the whole device, and yields.
void block_fence();
void device_fence();

/// Ends the launch with a report that names the launch, the block and the thread. No destructors run in the kernel.
[[noreturn]] void fail(const char* message);

}  // namespace cohort::detail::sim
