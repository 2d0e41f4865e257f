// Stacks to run on, and switches between them that the sanitizers can follow.
#pragma once

#include <array>
#include <boost/context/detail/fcontext.hpp>
#include <cstddef>
#include <deque>
#include <vector>

#include "lanes.hpp"
#include "sanitizers.hpp"

namespace cohort::detail::sim {

// boost::context::fiber unwinds a stack that it gives up. A failed kernel cannot be unwound from a noexcept function
// or from an arbitrary instruction, so this builds on the layer below.
namespace fcontext = boost::context::detail;

/// A suspended flow of control. Default-constructed, it stands for an OS thread's own stack.
class fibre {
 public:
  using entry = void (*)(fcontext::transfer_t);

  fibre() = default;
  fibre(const std::byte* stack, std::size_t bytes) : stack_{stack}, stack_bytes_{bytes} {}

  /// Gives this fibre its identity in TSan: that of the calling OS thread, or one of its own.
  void adopt_caller();
  void identify();

  /// The next switch to this fibre calls `start`, which calls `arrive` first and never returns.
  void prepare(entry start) {
    auto* top = static_cast<std::byte*>(const_cast<void*>(stack_)) + stack_bytes_;
    context_ = fcontext::make_fcontext(top, stack_bytes_, start);
  }

  /// Suspends this fibre, which is running, until another switches back to it.
  void switch_to(fibre& next) {
    if (under_asan()) __sanitizer_start_switch_fiber(&asan_frames_, next.stack_, next.stack_bytes_);
    if (under_tsan()) tsan_become(next.tsan_identity_);
    arrive(fcontext::jump_fcontext(next.context_, this));
  }

  void arrive(fcontext::transfer_t transfer) {
    auto& previous = *static_cast<fibre*>(transfer.data);
    previous.context_ = transfer.fctx;
    if (under_asan()) __sanitizer_finish_switch_fiber(asan_frames_, &previous.stack_, &previous.stack_bytes_);
  }

  /// Makes the sanitizers forget the frames of a suspended fibre that will never resume.
  void abandon();

  [[nodiscard]] void* tsan_identity() const { return tsan_identity_; }

 private:
  fcontext::fcontext_t context_ = nullptr;
  const void* stack_ = nullptr;
  std::size_t stack_bytes_ = 0;
  void* tsan_identity_ = nullptr;
  void* asan_frames_ = nullptr;
};

/// Lends fibres a warp at a time, and keeps them for the life of the process. Callers take turns.
class fibre_pool {
 public:
  using warp = std::array<fibre, warp_lanes>;

  /// The warps that a block has borrowed.
  class loan {
   public:
    loan(fibre_pool& pool, unsigned warps);
    loan(const loan&) = delete;
    loan& operator=(const loan&) = delete;
    ~loan();

    fibre& operator[](unsigned rank) { return pool_.warps_[numbers_[rank / warp_lanes]][rank % warp_lanes]; }

   private:
    fibre_pool& pool_;
    std::vector<std::size_t> numbers_;
  };

 private:
  void grow();

  std::deque<warp> warps_;
  std::vector<std::size_t> free_;  // A heap. The oldest go out first, because they have guard pages.
};

}  // namespace cohort::detail::sim
