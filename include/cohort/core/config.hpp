// The function annotations that let one source serve CUDA and the simulator.
#pragma once

#if defined(__CUDACC__)

#define COHORT_DEVICE __device__ __forceinline__
#define COHORT_ANYWHERE __host__ __device__ __forceinline__
#define COHORT_OUTLINED __device__ __noinline__
#define COHORT_COPY_BYTES memcpy

#elif defined(COHORT_SIMULATOR)

#define COHORT_DEVICE inline
#define COHORT_ANYWHERE inline
#define COHORT_OUTLINED inline
#define COHORT_COPY_BYTES __builtin_memcpy

#else
#error "cohort: compile this file as CUDA, or link the CMake target cohort::sim to run it on the simulator"
#endif

#if defined(__CUDA_ARCH__)
// An inline __device__ variable needs -rdc, so each translation unit has its own copy of these empty objects.
#define COHORT_OBJECT [[maybe_unused]] static __device__ constexpr
#define COHORT_UNROLL _Pragma("unroll")
#define COHORT_NO_UNROLL _Pragma("unroll 1")
#else
#define COHORT_OBJECT inline constexpr
#define COHORT_UNROLL
#define COHORT_NO_UNROLL
#endif
