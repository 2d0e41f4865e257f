// A block's life, and how it notices that it only waits.
#include "block.hpp"

#include <cstdarg>
#include <cstdio>
#include <cstring>
#include <exception>
#include <utility>

constinit thread_local uint3 blockIdx{};
constinit thread_local dim3 blockDim{};
constinit thread_local dim3 gridDim{};

namespace cohort::detail::sim {
namespace {

// Working threads fence a few times in a row too, so a stall takes long to begin. After that it is quick to confirm.
constexpr unsigned polls_to_begin_stall = 32;
constexpr unsigned polls_to_confirm_stall = 4;

dim3 to_dim3(const unsigned (&extents)[3]) { return {extents[0], extents[1], extents[2]}; }

// A library's thread-local storage is otherwise allocated by the first simulated thread to touch it, which to TSan
// would race with all the others.
bool must_locate_variables(const launch_shape& shape) {
  return shape.cluster[0] * shape.cluster[1] * shape.cluster[2] > 1 || under_tsan();
}

}  // namespace

constinit thread_local block* block::current_ = nullptr;

block::block(fibre_pool& pool, const launch_shape& shape, kernel_call call, exited_threads exited)
    : scheduler_{pool, to_dim3(shape.block), thread_main},
      states_(scheduler_.threads()),
      memory_{std::make_shared<shared_memory>(shape.shared_bytes, must_locate_variables(shape))},
      shape_{shape},
      call_{call},
      exited_{exited} {
  blockDim = to_dim3(shape.block);
  gridDim = to_dim3(shape.grid);
}

void block::start(const placement& place) {
  current_ = this;
  place_ = place;
  blockIdx = place.index;
  wide_ = {};
  excused_ = {};
  excused_threads_ = 0;
  polls_to_stall_ = polls_to_begin_stall;
  memory_->poison_dynamic();
  scheduler_.start(place.random);
}

void block::finish() {
  scheduler_.finish();
  current_ = nullptr;
}

void block::thread_main() {
  block& owner = *current_;
  thread_state& state = owner.self();
  state.attempts = {};
  state.halves = {};
  // Stopping inside a handler would leak the exception.
  try {
    owner.call_.body(owner.call_.context);
    if (owner.excuses_exits()) owner.excuse_caller();
    return;
  } catch (const std::exception& error) {
    owner.note_failure("the kernel threw an exception: ", error.what());
  } catch (...) {
    owner.note_failure("the kernel threw an exception", "");
  }
  owner.stop();
}

// The caller may be the last that others wait for.
void block::excuse_caller() {
  const unsigned warp = scheduler_.warp();
  excused_[warp] |= bit(scheduler_.lane());
  ++excused_threads_;
  for (const unsigned lane : members{in_rendezvous_[warp]}) {
    if (has(in_rendezvous_[warp], lane)) settle_rendezvous(warp_states()[lane]);
  }
  settle_block_barrier();
  for (const scope which : scopes) {
    // On a GPU, a block's first thread arrives at the grid's barrier for all the others.
    if (which == scope::grid && scheduler_.rank() == 0) continue;
    wide_state& wide = wide_[index(which)];
    const unsigned arrivals = (self().halves[index(which)] + 1) / 2;
    ++(arrivals > wide.phases ? wide.leaving : wide.excused);
  }
}

void block::note_failure(const char* prefix, const char* text) {
  std::snprintf(failure_.data(), failure_.size(), "%s%s", prefix, text);
}

void block::fail(const char* format, ...) {
  std::va_list arguments;
  va_start(arguments, format);
  std::vsnprintf(failure_.data(), failure_.size(), format, arguments);
  va_end(arguments);
  stop();
}

bool block::same(call_site first, call_site second) {
  return first.line == second.line && (first.file == second.file || std::strcmp(first.file, second.file) == 0);
}

const void* block::map_shared(const void* own, int block_rank) {
  const auto rank = static_cast<unsigned>(block_rank);
  if (rank >= place_.cluster->joined) {
    fail("cannot map the shared memory of rank %d in a cluster of %u blocks", block_rank, place_.cluster->joined);
  }
  if (rank == place_.cluster_rank) return own;
  const cluster::member& peer = place_.cluster->members[rank];
  if (peer.exited) fail("cannot map the shared memory of the cluster's block of rank %u, which has exited", rank);
  const void* mapped = memory_->translate(own, *peer.memory);
  if (mapped == nullptr) fail("cannot map an address that is not in this block's shared memory");
  return mapped;
}

int block::shared_owner(const void* address) {
  if (place_.cluster->joined == 1) return 0;
  for (unsigned rank = 0; rank < place_.cluster->joined; ++rank) {
    if (place_.cluster->members[rank].memory->translate(address, *memory_) != nullptr) return static_cast<int>(rank);
  }
  fail("the address is not in the shared memory of any block of the cluster");
}

void block::fence() {
  fences_.release();
  fences_.acquire();
}

void block::note_change() {
  changes_.raise();
  self().last = action::work;
  scheduler_.defer();
}

void block::poll(std::uint64_t attempt) {
  thread_state& state = self();
  state.last = action::poll;
  if (state.attempts.repeats(attempt)) {
    polls_.raise();
    if (std::exchange(progress_at_last_poll_, progress()) != progress()) {
      ++polls_epoch_;
      polls_to_stall_ = polls_to_begin_stall;
    }
    // A new epoch restarts every thread's count without visiting them all.
    if (std::exchange(state.polls_epoch, polls_epoch_) != polls_epoch_) state.polls = 0;
    if (++state.polls >= polls_to_stall_) stalled_ = true;
  }
  scheduler_.defer();
}

bool block::take_stall() {
  if (!std::exchange(stalled_, false)) return false;
  ++polls_epoch_;
  polls_to_stall_ = polls_to_confirm_stall;
  return true;
}

}  // namespace cohort::detail::sim
