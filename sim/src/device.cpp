// The entry points for kernels, which find the caller's block.
#include <atomic>
#include <cohort/sim/device.hpp>
#include <cstdio>
#include <cstdlib>

#include "block.hpp"

namespace cohort::detail::sim {
namespace {

ordering device_fences;

// There is no launch to end, so the process ends.
[[noreturn]] void fail_on_host(const char* message) {
  std::fprintf(stderr, "cohort: device code runs outside a kernel: %s\n", message);
  std::abort();
}

block& this_block() {
  if (block::current() == nullptr) fail_on_host("it needs a block");
  return *block::current();
}

}  // namespace

const launch_shape& this_launch() { return this_block().shape(); }
int lane() { return static_cast<int>(this_block().threads().lane()); }

void shuffle(unsigned mask, int source_lane, const void* in, void* out, std::size_t bytes) {
  this_block().shuffle(mask, source_lane, in, out, bytes);
}

unsigned vote(unsigned mask, vote_kind kind, std::int64_t value) { return this_block().vote(mask, kind, value); }
unsigned converged_lanes(call_site site) { return this_block().converged_lanes(site); }

void warp_barrier(unsigned mask) { this_block().warp_barrier(mask); }
int block_barrier(bool predicate, call_site site) { return this_block().block_barrier(predicate, site, false); }
void divergent_block_barrier(call_site site) { this_block().block_barrier(false, site, true); }
void tile_barrier(unsigned threads) { this_block().tile_barrier(threads); }
void named_barrier(int id, int threads) { this_block().named_barrier(id, threads); }

void cluster_arrive() { this_block().arrive(scope::cluster); }
void cluster_wait() { this_block().wait(scope::cluster); }
int cluster_rank() { return static_cast<int>(this_block().place().cluster_rank); }
int cluster_blocks() { return static_cast<int>(this_block().place().cluster->joined); }
const void* map_shared(const void* own, int block_rank) { return this_block().map_shared(own, block_rank); }
int shared_owner(const void* address) { return this_block().shared_owner(address); }

void grid_arrive() { this_block().arrive(scope::grid); }
void grid_wait() { this_block().wait(scope::grid); }

void* dynamic_shared() { return this_block().memory()->dynamic(); }

// Yields, atomics and the device's fence also work on the host, which may share a flag with a kernel.

void yield() {
  if (block* caller = block::current()) caller->poll(0);
}

void after_atomic(const void* address, std::uint64_t operand, bool changed) {
  block* caller = block::current();
  if (caller == nullptr) return;
  if (changed) {
    caller->note_change();
  } else {
    caller->poll(reinterpret_cast<std::uintptr_t>(address) ^ random_bits{operand}());
  }
}

void block_fence() {
  this_block().fence();
  yield();
}

void device_fence() {
  device_fences.release();
  std::atomic_thread_fence(std::memory_order_seq_cst);
  device_fences.acquire();
  if (block::current() != nullptr) block_fence();
}

void fail(const char* message) {
  if (block::current() == nullptr) fail_on_host(message);
  block::current()->fail("%s", *message != '\0' ? message : "the kernel failed");
}

}  // namespace cohort::detail::sim
