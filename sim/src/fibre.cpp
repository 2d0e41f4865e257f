#include "fibre.hpp"

#include <sys/mman.h>

#include <algorithm>
#include <cerrno>
#include <functional>
#include <system_error>

namespace cohort::detail::sim {
namespace {

constexpr std::size_t kib = 1024;
constexpr std::size_t guard_bytes = 64 * kib;

// A guard costs two of the 65,530 mappings that Linux allows a process by default.
constexpr std::size_t guarded_warps = 256;

// A GPU thread has at most 512 KiB of local memory. ASan pads every variable.
std::size_t stack_bytes() { return under_asan() ? 2048 * kib : 640 * kib; }

// Stacks that all began at the same offset in a page would compete for a few cache sets.
std::size_t stagger(std::size_t fibre_number) { return fibre_number * 5 % 48 * 64; }

void check(bool succeeded) {
  if (!succeeded) throw std::system_error{errno, std::generic_category(), "cannot map stacks for the block's threads"};
}

}  // namespace

void fibre::adopt_caller() {
  if (under_tsan()) tsan_identity_ = __tsan_get_current_fiber();
}

void fibre::identify() {
  if (under_tsan() && tsan_identity_ == nullptr) tsan_identity_ = __tsan_create_fiber(0);
}

void fibre::abandon() {
  if (under_asan()) {
    const auto* top = static_cast<const std::byte*>(stack_) + stack_bytes_;
    __asan_unpoison_memory_region(context_, static_cast<std::size_t>(top - static_cast<std::byte*>(context_)));
  }
  if (under_tsan()) {
    __tsan_destroy_fiber(tsan_identity_);
    tsan_identity_ = nullptr;
  }
}

fibre_pool::loan::loan(fibre_pool& pool, unsigned warps) : pool_{pool}, numbers_(warps) {
  while (pool.free_.size() < warps) pool.grow();
  for (std::size_t& number : numbers_) {
    std::ranges::pop_heap(pool.free_, std::greater{});
    number = pool.free_.back();
    pool.free_.pop_back();
  }
}

fibre_pool::loan::~loan() {
  for (const std::size_t number : numbers_) {
    pool_.free_.push_back(number);
    std::ranges::push_heap(pool_.free_, std::greater{});
  }
}

void fibre_pool::grow() {
  const std::size_t number = warps_.size();
  const std::size_t stride = guard_bytes + stack_bytes();
  void* mapping = mmap(nullptr, stride * warp_lanes, PROT_READ | PROT_WRITE,
                       MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | MAP_STACK, -1, 0);
  check(mapping != MAP_FAILED);
  // Most stacks use one page, which a huge page would multiply by 500.
  madvise(mapping, stride * warp_lanes, MADV_NOHUGEPAGE);

  warp fresh;
  for (unsigned lane = 0; lane < warp_lanes; ++lane) {
    std::byte* guard = static_cast<std::byte*>(mapping) + lane * stride;
    if (number < guarded_warps) check(mprotect(guard, guard_bytes, PROT_NONE) == 0);
    fresh[lane] = {guard + guard_bytes, stack_bytes() - stagger(number * warp_lanes + lane)};
  }
  warps_.push_back(fresh);
  free_.push_back(number);  // The highest number belongs at the end of the heap.
}

}  // namespace cohort::detail::sim
