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

block::block(fibre_pool& pool, const launch_shape& shape, kernel_call call)
    : scheduler_{pool, to_dim3(shape.block), thread_main},
      states_(scheduler_.threads()),
      memory_{std::make_shared<shared_memory>(shape.shared_bytes, must_locate_variables(shape))},
      call_{call} {
  blockDim = to_dim3(shape.block);
  gridDim = to_dim3(shape.grid);
}

void block::start(const placement& place) {
  current_ = this;
  place_ = place;
  blockIdx = place.index;
  wide_ = {};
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
    return;
  } catch (const std::exception& error) {
    owner.note_failure("the kernel threw an exception: ", error.what());
  } catch (...) {
    owner.note_failure("the kernel threw an exception", "");
  }
  owner.stop();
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
