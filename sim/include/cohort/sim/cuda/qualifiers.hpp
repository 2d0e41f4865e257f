// CUDA's function and variable qualifiers.
#pragma once

#define __global__
#define __device__
#define __host__
#define __constant__
#define __managed__
#define __grid_constant__
#define __launch_bounds__(...)
#define __forceinline__ inline
#define __align__(bytes) __attribute__((aligned(bytes)))
#define __builtin_align__(bytes) __align__(bytes)
#define __maxnreg__(...)
#define __inline_hint__
#define __nv_pure__

// libstdc++ writes __attribute__((__noinline__)), which stays valid only if the name expands to nothing.
#define __noinline__

// A resident block has an OS thread to itself. In a function, thread_local implies static.
#if defined(COHORT_SIM_CHECKS) && !defined(__clang__)
// Kernels commonly read a shared array as vectors, which a GPU's layout mostly allows, and GCC's would not. The
// attribute can also lower an alignment, so it is generous.
#define __shared__ thread_local __attribute__((aligned(128)))
#else
#define __shared__ thread_local
#endif
