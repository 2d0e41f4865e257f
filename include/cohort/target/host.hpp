// The host half of the target: memory, streams and launches.
#pragma once

#if defined(__CUDACC__)
#include <cohort/target/host_cuda.hpp>
#else
#include <cohort/target/host_sim.hpp>
#endif
