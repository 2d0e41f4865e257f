// Stands in for CUDA's header, so that one source compiles on both back ends.
#pragma once

#include <cohort/sim/cuda.hpp>

// A program with stand-ins of its own for the runtime API defines this macro.
#if !defined(COHORT_SIM_NO_RUNTIME_API)
#include <cuda_runtime_api.h>
#endif
