// Compiles a program to a cubin: with NVRTC, and with nvJitLink if it has an operator in LTO-IR.
#pragma once

#include <cstddef>
#include <string>

#include "back_end.hpp"

namespace cohort::detail::capi {

std::string nvrtc_toolchain(const program& source, int arch);
binary nvrtc_compile(const program& source, int arch);

const std::string& kernel_symbol(const binary& code, std::size_t entry);
fact_list kernel_facts_in(const binary& code, std::size_t entry);

}  // namespace cohort::detail::capi
