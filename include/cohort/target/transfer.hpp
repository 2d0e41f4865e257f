// Moving data ahead of its use: prefetches, and copies from global to shared memory that pass no register.
#pragma once

#include <cohort/core/config.hpp>
#include <cohort/core/math.hpp>
#include <cohort/target/memory.hpp>
#include <cohort/target/warp.hpp>

namespace cohort::detail::target {

inline constexpr size_t cache_line = 128;

// Asks for the 16-byte pieces within [first, last) to be brought to the L2 cache. One thread asks for all of them.
COHORT_DEVICE void prefetch([[maybe_unused]] const void* first, [[maybe_unused]] const void* last) {
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 900
  const size_t begin = round_up(address_of(first), widest_access);
  const size_t end = address_of(last) / widest_access * widest_access;
  if (begin < end) {
    asm volatile("cp.async.bulk.prefetch.L2.global [%0], %1;" ::"l"(begin), "r"(static_cast<unsigned>(end - begin)));
  }
#endif
}

// Asks for the one cache line.
COHORT_DEVICE void prefetch_line([[maybe_unused]] const void* address) {
#if defined(__CUDA_ARCH__)
  asm volatile("prefetch.global.L2 [%0];" ::"l"(address));
#endif
}

// Keeps the compiler from folding an address into those derived from it, which costs it a 64-bit product for each.
template <class T>
COHORT_DEVICE T* as_computed(T* global) {
#if defined(__CUDA_ARCH__)
  // Assuming __isGlobal of a pointer to a struct of bytes would break nvcc 13.0.
  size_t address = __cvta_generic_to_global(global);
  asm("" : "+l"(address));
  return static_cast<T*>(__cvta_global_to_generic(address));
#else
  return global;
#endif
}

// Keeps the compiler from knowing how a value came about, so that it neither keeps what it derived from that before,
// nor splits a loop by it.
template <class T>
  requires(sizeof(T) <= sizeof(unsigned))
COHORT_DEVICE T as_computed(T value) {
#if defined(__CUDA_ARCH__)
  auto word = static_cast<unsigned>(value);
  asm volatile("" : "+r"(word));
  return static_cast<T>(word);
#else
  return value;
#endif
}

// A word of global memory, or 0 if it is not wanted. A branch or a choice would wait for the word, and this does not.
COHORT_DEVICE unsigned read_if(bool is_wanted, const unsigned* from) {
#if defined(__CUDA_ARCH__)
  unsigned word = 0;
  asm volatile("{ .reg .pred p; setp.ne.u32 p, %2, 0; @p ld.global.u32 %0, [%1]; }"
               : "+r"(word)
               : "l"(__cvta_generic_to_global(from)), "r"(static_cast<unsigned>(is_wanted))
               : "memory");
  return word;
#else
  return is_wanted ? *from : 0;
#endif
}

// These say that the caches need not keep an item of global memory, so that they keep others that are read again.
template <class T>
COHORT_DEVICE T read_once(const T* from) {
#if defined(__CUDA_ARCH__)
  if constexpr (arithmetic<T> && sizeof(T) == 4) {
    unsigned bits;
    asm volatile("ld.global.L1::no_allocate.b32 %0, [%1];" : "=r"(bits) : "l"(from));
    return from_bytes<T>(bits);
  } else if constexpr (arithmetic<T> && sizeof(T) == 8) {
    unsigned long long bits;
    asm volatile("ld.global.L1::no_allocate.b64 %0, [%1];" : "=l"(bits) : "l"(from));
    return from_bytes<T>(bits);
  } else
#endif
    return *from;
}

template <class T>
COHORT_DEVICE void write_once(void* to, const T& from) {
#if defined(__CUDA_ARCH__)
  if constexpr (sizeof(T) == widest_access) {
    const auto bits = from_bytes<piece<widest_access>>(from);
    asm volatile("st.global.cs.v4.b32 [%0], {%1, %2, %3, %4};" ::"l"(to), "r"(bits.part[0]), "r"(bits.part[1]),
                 "r"(bits.part[2]), "r"(bits.part[3]));
  } else
#endif
    write_wide(to, from);
}

// Starts to copy Width bytes, aligned to their size. They have arrived when the same thread calls wait_for_copies.
template <size_t Width>
COHORT_DEVICE void start_copy(void* to_shared, const void* from) {
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 800
  const auto to = static_cast<unsigned>(__cvta_generic_to_shared(to_shared));
  if constexpr (Width == widest_access) {
    asm volatile("cp.async.cg.shared.global [%0], [%1], 16;" ::"r"(to), "l"(from) : "memory");
  } else if constexpr (Width >= 4) {
    asm volatile("cp.async.ca.shared.global [%0], [%1], %2;" ::"r"(to), "l"(from), "n"(Width) : "memory");
  } else
#endif
    write_piece(to_shared, read_piece<Width>(from));
}

// Starts to copy bytes [begin, end) of an aligned 16-byte piece. The others may be overwritten too. A GPU reads all of
// a piece that ends by `limit`, the array's end: an allocation starts at a whole piece.
COHORT_DEVICE void start_partial_copy(void* to_shared, const void* from, int begin, int end,
                                      [[maybe_unused]] const void* limit) {
#if defined(__CUDA_ARCH__)
  if (static_cast<const char*>(from) + widest_access <= limit) return start_copy<widest_access>(to_shared, from);
#endif
  COHORT_NO_UNROLL
  for (int i = begin; i < end; ++i) static_cast<char*>(to_shared)[i] = static_cast<const char*>(from)[i];
}

// A whole warp starts to copy Bytes, in aligned 16-byte pieces.
//
// With Evicts, the L2 cache drops these bytes before others. That lets a kernel's results gather there, where they
// would otherwise trickle out line by line and interrupt its reads.
template <unsigned Bytes, bool Evicts>
COHORT_DEVICE void start_warp_copy(void* to_shared, const void* from) {
  constexpr unsigned step = warp_size * widest_access;
  const unsigned own = static_cast<unsigned>(lane()) * unsigned{widest_access};
  char* to = static_cast<char*>(to_shared) + own;
  const char* source = static_cast<const char*>(from) + own;
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 800
  if constexpr (Evicts) {
    unsigned long long hint;
    asm("createpolicy.fractional.L2::evict_first.b64 %0;" : "=l"(hint));
    // ptxas 13.0 emits an illegal instruction if it can split a uniform part off a hinted copy's shared address.
    // A lane's shuffle with itself leaves it nothing to split.
    const unsigned address = __shfl_sync(all_lanes, static_cast<unsigned>(__cvta_generic_to_shared(to)), lane());
    COHORT_UNROLL
    for (unsigned at = 0; at < Bytes; at += step) {
      if (at + step > Bytes && own + at >= Bytes) break;
      asm volatile("cp.async.cg.shared.global.L2::cache_hint [%0], [%1], 16, %2;" ::"r"(address + at), "l"(source + at),
                   "l"(hint)
                   : "memory");
    }

  } else
#endif
  {
    COHORT_UNROLL
    for (unsigned at = 0; at < Bytes; at += step) {
      if (at + step <= Bytes || own + at < Bytes) start_copy<widest_access>(to + at, source + at);
    }
  }
}

COHORT_DEVICE void wait_for_copies() {
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 800
  asm volatile("cp.async.wait_all;" ::: "memory");
#endif
}

}  // namespace cohort::detail::target
