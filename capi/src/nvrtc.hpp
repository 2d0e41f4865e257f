// Compiles a program to a cubin: with NVRTC, and with nvJitLink if it has an operator in LTO-IR. For a GPU that NVRTC
// does not know, it gives PTX, which the driver finishes.
#pragma once

#include <cstddef>
#include <string>

#include <jit/layout.hpp>
#include "compiler.hpp"

namespace cohort::detail::capi {

inline constexpr int oldest_arch = 75;

// The newest architecture that NVRTC knows, up to the GPU's. With no NVRTC to ask, it is the GPU's.
int nvrtc_arch_for(int gpu_arch);

std::string nvrtc_toolchain(const program& source, int gpu_arch);
binary nvrtc_compile(const program& source, int gpu_arch);

// Gives what a GPU of this architecture would compile for itself, with no driver.
class cross_compiler final : public compiler {
 public:
  explicit cross_compiler(int gpu_arch) : arch_(gpu_arch) {}

  std::string toolchain(const program& source) override { return nvrtc_toolchain(source, arch_); }
  binary compile(const program& source) override { return nvrtc_compile(source, arch_); }

 private:
  int arch_;
};

const std::string& kernel_symbol(const binary& code, std::size_t entry);
fact_list kernel_facts_in(const binary& code, std::size_t entry);

}  // namespace cohort::detail::capi
