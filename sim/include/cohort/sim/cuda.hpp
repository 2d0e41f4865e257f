// What ordinary CUDA kernels use, under CUDA's names, for a plain C++ compiler.
#pragma once

#include <cohort/sim/cuda/atomics.hpp>
#include <cohort/sim/cuda/bits.hpp>
#include <cohort/sim/cuda/indices.hpp>
#include <cohort/sim/cuda/math.hpp>
#include <cohort/sim/cuda/memory.hpp>
#include <cohort/sim/cuda/qualifiers.hpp>
#include <cohort/sim/cuda/sync.hpp>
#include <cohort/sim/cuda/vector_types.hpp>
#include <cohort/sim/cuda/warp.hpp>

using cudaStream_t = struct CUstream_st*;
