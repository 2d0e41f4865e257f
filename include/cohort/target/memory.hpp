// Wide accesses, atomics and shared memory.
#pragma once

#include <cohort/core/bytes.hpp>
#include <cohort/core/config.hpp>
#include <cohort/core/math.hpp>
#include <cohort/core/traits.hpp>
#include <cohort/target/thread.hpp>

namespace cohort {
namespace detail::target {

inline constexpr size_t widest_access = 16;

// The widest access that moves a run of `bytes` in whole steps.
COHORT_ANYWHERE constexpr size_t access_width(size_t bytes) { return min_of(bytes & (0 - bytes), widest_access); }

COHORT_DEVICE size_t address_of(const void* pointer) { return reinterpret_cast<size_t>(pointer); }

COHORT_DEVICE bool is_aligned(const void* pointer, size_t alignment) { return address_of(pointer) % alignment == 0; }

// What one access of Width bytes moves.
template <size_t Width>
struct alignas(Width) piece {
  unsigned_of_size<min_of(Width, size_t{4})> part[(Width + 3) / 4];
};

template <size_t Width>
COHORT_DEVICE piece<Width> read_piece(const void* from) {
#if defined(__CUDACC__)
  return *static_cast<const piece<Width>*>(from);
#else
  expect(is_aligned(from, Width), "a wide read is misaligned");
  piece<Width> value;
  __builtin_memcpy(&value, from, Width);
  return value;
#endif
}

template <size_t Width>
COHORT_DEVICE void write_piece(void* to, const piece<Width>& value) {
#if defined(__CUDACC__)
  *static_cast<piece<Width>*>(to) = value;
#else
  expect(is_aligned(to, Width), "a wide write is misaligned");
  __builtin_memcpy(to, &value, Width);
#endif
}

// A choice word by word, which keeps both pieces in registers.
template <size_t Width>
COHORT_DEVICE piece<Width> pick(bool first, piece<Width> a, piece<Width> b) {
  COHORT_UNROLL
  for (size_t i = 0; i < (Width + 3) / 4; ++i) {
    if (first) b.part[i] = a.part[i];
  }
  return b;
}

// The To that begins `skipped` bytes into `from`, both in registers. `skipped` is a multiple of Unit below Bound.
template <class To, int Unit, int Bound = access_width(sizeof(To)), class From>
COHORT_DEVICE To bytes_from(const From& from, int skipped) {
  constexpr int last = words<sizeof(From)>::count - 1;
  constexpr int half = Bound / 2;
  auto all = to_words(from);
  if constexpr (half < Unit) {
    return from_bytes<To>(all);
  } else if constexpr (half >= 4) {
    COHORT_UNROLL
    for (int i = 0; i <= last - half / 4; ++i) {
      const unsigned near = all.word[i], far = all.word[i + half / 4];
      all.word[i] = (skipped & half) != 0 ? far : near;
    }
    return bytes_from<To, Unit, half>(all, skipped);
  } else {
    COHORT_UNROLL
    for (int i = 0; i <= last; ++i) {
      const auto pair = static_cast<unsigned long long>(all.word[min_of(i + 1, last)]) << 32 | all.word[i];
      all.word[i] = static_cast<unsigned>(pair >> (8 * (skipped & (Bound - 1))));
    }
    return from_bytes<To>(all);
  }
}

// The 16 bytes at an address that is not aligned. It reads all of the two aligned pieces that hold them.
COHORT_DEVICE piece<widest_access> read_straddling(const void* from) {
  const auto skipped = static_cast<int>(address_of(from) % widest_access);
  const char* first = static_cast<const char*>(from) - skipped;
  const piece<widest_access> halves[2]{read_piece<widest_access>(first),
                                       read_piece<widest_access>(first + widest_access)};
  return bytes_from<piece<widest_access>, 1>(halves, skipped);
}

// Whether a tool may look for races there. It would report a read of another thread's bytes, even if those go unused.
COHORT_DEVICE bool is_watched_for_races([[maybe_unused]] const void* pointer) {
#if defined(__CUDACC__)
  return __isShared(pointer) != 0;
#elif defined(__SANITIZE_THREAD__)
  return true;
#elif defined(__has_feature)
  return __has_feature(thread_sanitizer);
#else
  return false;
#endif
}

// A T cut into the pieces that move it.
template <class T, size_t Width = access_width(sizeof(T))>
struct pieces {
  static constexpr int count = static_cast<int>(sizeof(T) / Width);
  static constexpr int width = static_cast<int>(Width);
  piece<Width> at[count];
};

// Reads a T in the widest accesses that its size allows. `from` is aligned to their width.
template <class T>
COHORT_DEVICE T read_wide(const void* from) {
  pieces<T> value;
  COHORT_UNROLL
  for (int i = 0; i < value.count; ++i) {
    value.at[i] = read_piece<value.width>(static_cast<const char*>(from) + i * value.width);
  }
  return from_bytes<T>(value);
}

template <class T, size_t Width = access_width(sizeof(T))>
COHORT_DEVICE void write_wide(void* to, const T& from) {
  const auto value = from_bytes<pieces<T, Width>>(from);
  COHORT_UNROLL
  for (int i = 0; i < value.count; ++i) write_piece(static_cast<char*>(to) + i * value.width, value.at[i]);
}

// As `to = from`, which nvcc may compile to a store for each byte if T is large and has padding.
template <class T>
COHORT_DEVICE void assign(T& to, const T& from) {
  if constexpr (sizeof(T) > widest_access) {
    write_wide<T, access_width(alignof(T))>(&to, from);
  } else {
    to = from;
  }
}

template <class T>
COHORT_DEVICE T atomic_add(T* to, T value) {
  return atomicAdd(to, value);
}

template <class T>
COHORT_DEVICE void atomic_or(T* to, T value) {
  atomicOr(to, value);
}

template <class T>
COHORT_DEVICE void atomic_min(T* to, T value) {
  atomicMin(to, value);
}

template <class T>
COHORT_DEVICE void atomic_max(T* to, T value) {
  atomicMax(to, value);
}

// Each distinct list of arguments is one piece of the block's static shared memory.
template <size_t Size, size_t Align, class... Key>
COHORT_DEVICE unsigned char* static_shared() {
  __shared__ raw_bytes<Size, Align> memory;
  return memory.data;
}

#if defined(__CUDACC__)
extern __shared__ __align__(128) unsigned char dynamic_shared_bytes[];
#endif

}  // namespace detail::target

/// The block's dynamic shared memory, whose size the launch gives as `shared_bytes`. It is aligned to 128 bytes.
template <class T>
COHORT_DEVICE T* dynamic_shared() {
#if defined(__CUDACC__)
  return reinterpret_cast<T*>(detail::target::dynamic_shared_bytes);
#else
  return static_cast<T*>(detail::sim::dynamic_shared());
#endif
}

}  // namespace cohort
