// Turns a misaligned access in a kernel into a report.
//
// With -fsanitize=alignment the compiler calls UndefinedBehaviorSanitizer's handlers, and the linker's --wrap sends
// those calls here. So no sanitizer's library is needed, and if the program has one, it gets all that is not a
// kernel's.
//
// Clang 19 does not check the copy of a whole struct, such as a float4. On x86-64 it copies 16 aligned bytes with an
// instruction that faults as a GPU's does, and a signal handler reports that.
#include <dlfcn.h>

#include <cohort/sim/host.hpp>
#include <csignal>
#include <cstdint>
#include <cstdio>
#include <cstdlib>

#include "block.hpp"
#include "sanitizers.hpp"

namespace cohort::detail::sim {

// These are laid out as both compilers write them.

struct source_place {
  const char* file;
  std::uint32_t line, column;
};

struct type_description {
  std::uint16_t kind, details;
  char name;  // The first character of it.
};

struct checked_access {
  source_place place;
  const type_description* type;
  unsigned char log_alignment, kind;
};

namespace {

void report_in_kernel(const source_place& place, const char* what, std::uintptr_t address, std::uintptr_t alignment) {
  block* running = block::current();
  if (running == nullptr || address % alignment == 0) return;
  running->fail("misaligned address: %s needs a multiple of %zu, but is at 0x%zx (%s:%u)", what, alignment, address,
                place.file != nullptr ? place.file : "?", place.line);
}

void report_in_kernel(const checked_access& access, std::uintptr_t address) {
  report_in_kernel(access.place, &access.type->name, address, std::uintptr_t{1} << access.log_alignment);
}

// The compiler has put no code after a call to a handler that aborts.
[[noreturn]] void end_process(const source_place& place) {
  std::fprintf(stderr, "cohort: %s:%u: host code uses an invalid address\n", place.file, place.line);
  std::abort();
}

#if defined(__x86_64__)
struct sigaction earlier_handler;

// Linux gives SI_KERNEL for a misaligned vector, and for a number that is no address at all.
void on_fault(int /*signal*/, siginfo_t* info, void* context) {
  block* running = block::current();
  if (info->si_code != SI_KERNEL || running == nullptr || !running->threads().interruptible()) {
    // The instruction runs again, and faults for the earlier handler. A signal that was sent has to be sent again.
    sigaction(SIGSEGV, &earlier_handler, nullptr);
    if (info->si_code <= 0) raise(SIGSEGV);
    return;
  }
  const auto instruction = static_cast<std::uintptr_t>(static_cast<ucontext_t*>(context)->uc_mcontext.gregs[REG_RIP]);
  Dl_info module{"?", nullptr, nullptr, nullptr};
  dladdr(reinterpret_cast<void*>(instruction), &module);  // NOLINT(performance-no-int-to-ptr)
  running->fail("misaligned address: a vector needs a multiple of 16, or else a pointer is garbage (%s+0x%zx)",
                module.dli_fname, instruction - reinterpret_cast<std::uintptr_t>(module.dli_fbase));
}
#endif

}  // namespace

// The other sanitizers have a handler of their own, and turn such copies into calls.
void catch_vector_faults() {
#if defined(__x86_64__)
  [[maybe_unused]] static const bool installed = [] {
    struct sigaction handler{};
    handler.sa_sigaction = on_fault;
    handler.sa_flags = SA_SIGINFO | SA_NODEFER;  // It does not return from a kernel's fault.
    return !under_asan() && !under_tsan() && sigaction(SIGSEGV, &handler, &earlier_handler) == 0;
  }();
#endif
}

extern "C" {

[[gnu::weak]] void __real___ubsan_handle_type_mismatch_v1(const checked_access*, std::uintptr_t);
[[gnu::weak]] void __real___ubsan_handle_type_mismatch_v1_abort(const checked_access*, std::uintptr_t);
[[gnu::weak]] void __real___ubsan_handle_alignment_assumption(const source_place*, std::uintptr_t, std::uintptr_t,
                                                              std::uintptr_t);
[[gnu::weak]] void __real___ubsan_handle_alignment_assumption_abort(const source_place*, std::uintptr_t, std::uintptr_t,
                                                                    std::uintptr_t);

void __wrap___ubsan_handle_type_mismatch_v1(const checked_access* access, std::uintptr_t address) {
  report_in_kernel(*access, address);
  if (const auto real = __real___ubsan_handle_type_mismatch_v1) real(access, address);
}

void __wrap___ubsan_handle_type_mismatch_v1_abort(const checked_access* access, std::uintptr_t address) {
  report_in_kernel(*access, address);
  if (const auto real = __real___ubsan_handle_type_mismatch_v1_abort) real(access, address);
  end_process(access->place);
}

// Clang also checks __builtin_assume_aligned.

void __wrap___ubsan_handle_alignment_assumption(const source_place* place, std::uintptr_t address,
                                                std::uintptr_t alignment, std::uintptr_t offset) {
  report_in_kernel(*place, "what is assumed to be aligned", address - offset, alignment);
  if (const auto real = __real___ubsan_handle_alignment_assumption) real(place, address, alignment, offset);
}

void __wrap___ubsan_handle_alignment_assumption_abort(const source_place* place, std::uintptr_t address,
                                                      std::uintptr_t alignment, std::uintptr_t offset) {
  report_in_kernel(*place, "what is assumed to be aligned", address - offset, alignment);
  if (const auto real = __real___ubsan_handle_alignment_assumption_abort) real(place, address, alignment, offset);
  end_process(*place);
}
}

}  // namespace cohort::detail::sim
