// What ordinary CUDA kernels use, under CUDA's names, for a plain C++ compiler.
//
// Many functions are templates whose parameters all have defaults. A program that has its own function of such a name
// then still compiles, since a plain function wins over a template.
#pragma once

#include <cohort/sim/cuda/atomics.hpp>
#include <cohort/sim/cuda/bits.hpp>
#include <cohort/sim/cuda/clock.hpp>
#include <cohort/sim/cuda/hints.hpp>
#include <cohort/sim/cuda/indices.hpp>
#include <cohort/sim/cuda/math.hpp>
#include <cohort/sim/cuda/memory.hpp>
#include <cohort/sim/cuda/ordered_atomics.hpp>
#include <cohort/sim/cuda/packed.hpp>
#include <cohort/sim/cuda/qualifiers.hpp>
#include <cohort/sim/cuda/rounding.hpp>
#include <cohort/sim/cuda/special.hpp>
#include <cohort/sim/cuda/sync.hpp>
#include <cohort/sim/cuda/vector_types.hpp>
#include <cohort/sim/cuda/warp.hpp>

using cudaStream_t = struct CUstream_st*;
