// Compiles a program once: for this process in memory, and for later ones on disk.
#pragma once

#include <vector>

#include "back_end.hpp"
#include "program.hpp"

namespace cohort::detail::capi {

// One kernel for each entry of the program. They stay loaded.
const std::vector<kernel>& kernels_of(back_end& where, const program& source);

// Compiles the program unless the disk has it, and loads nothing. Here it is a failure if the disk does not take it.
void keep_on_disk(compiler& tool, const program& source);

}  // namespace cohort::detail::capi
