// Compiles a program to a cubin: with NVRTC, and with nvJitLink if it has an operator in LTO-IR. For a GPU that NVRTC
// does not know, it gives PTX, which the driver finishes.
#pragma once

#include <cstddef>
#include <string>

#include "back_end.hpp"

namespace cohort::detail::capi {

// The newest architecture that NVRTC knows, up to the GPU's. With no NVRTC to ask, it is the GPU's.
int nvrtc_arch_for(int gpu_arch);

std::string nvrtc_toolchain(const program& source, int gpu_arch);
binary nvrtc_compile(const program& source, int gpu_arch);

const std::string& kernel_symbol(const binary& code, std::size_t entry);
fact_list kernel_facts_in(const binary& code, std::size_t entry);

}  // namespace cohort::detail::capi
