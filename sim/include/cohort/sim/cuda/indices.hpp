// Where a thread is in its launch.
#pragma once

#include <cohort/sim/cuda/vector_types.hpp>

// The scheduler rewrites these as it switches threads, so that reading one is a single load.
extern constinit thread_local uint3 threadIdx;
extern constinit thread_local uint3 blockIdx;
extern constinit thread_local dim3 blockDim;
extern constinit thread_local dim3 gridDim;

inline constexpr int warpSize = 32;
