// Types, operators and seeded data that show faults which all-ones data and plus would hide.
#pragma once

#include <cstddef>
#include <cstdint>
#include <ostream>
#include <random>
#include <type_traits>
#include <vector>

#include <cohort/cohort.hpp>

namespace co = cohort;

namespace support {

#if defined(COHORT_SIMULATOR)
inline constexpr bool on_simulator = true;
#else
inline constexpr bool on_simulator = false;
#endif

#if defined(__SANITIZE_THREAD__) || defined(COHORT_RACECHECK)
inline constexpr bool watches_for_races = true;
#else
inline constexpr bool watches_for_races = false;
#endif

#if defined(__SANITIZE_ADDRESS__)
inline constexpr bool is_sanitized = true;
#else
inline constexpr bool is_sanitized = watches_for_races;
#endif

// Kernels are then many times slower, so tests take smaller inputs.
inline constexpr bool is_slow = on_simulator || watches_for_races;

// A race shows in any round.
constexpr int seeds(int rounds) { return watches_for_races ? rounds / 6 + 1 : rounds; }

using random = std::mt19937_64;

inline std::int64_t between(random& source, std::int64_t low, std::int64_t high) {
  return std::uniform_int_distribution<std::int64_t>{low, high}(source);
}

// The map x -> a * x + b. Composing maps is associative, but does not commute.
struct affine {
  std::uint32_t a, b;

  friend bool operator==(const affine&, const affine&) = default;
  friend std::ostream& operator<<(std::ostream& out, const affine& f) {
    return out << '(' << f.a << ", " << f.b << ')';
  }
};

struct compose {
  __host__ __device__ affine operator()(affine first, affine then) const {
    return {first.a * then.a, first.b * then.a + then.b};
  }
};

// Count words of any size and alignment, with no default constructor. Each pair of words is an affine map.
template <class Word, int Count, std::size_t Align = alignof(Word)>
struct alignas(Align) record {
  Word words[Count];

  __host__ __device__ explicit record(std::uint64_t seed) : words{} {
    for (int i = 0; i < Count; ++i) words[i] = static_cast<Word>((seed * (2 * i + 0x9e3779b1U) >> 7) | (i % 2 == 0));
  }

  friend bool operator==(const record&, const record&) = default;
};

struct compose_records {
  template <class Word, int Count, std::size_t Align>
  __host__ __device__ auto operator()(record<Word, Count, Align> first, const record<Word, Count, Align>& then) const {
    for (int i = 0; i + 1 < Count; i += 2) {
      const std::uint64_t factor = then.words[i];
      first.words[i] = static_cast<Word>(first.words[i] * factor);
      first.words[i + 1] = static_cast<Word>(first.words[i + 1] * factor + then.words[i + 1]);
    }
    if (Count % 2 == 1) first.words[Count - 1] = then.words[Count - 1];
    return first;
  }
};

using three_bytes = record<std::uint8_t, 3>;
using twenty_four_bytes = record<std::uint64_t, 3>;
using over_aligned = record<std::uint32_t, 2, 64>;

// Floats are small whole numbers, so that their sums are exact in any order.
template <class T>
T random_value(random& source) {
  if constexpr (std::is_same_v<T, affine>) {
    return {static_cast<std::uint32_t>(source() | 1), static_cast<std::uint32_t>(source())};
  } else if constexpr (std::is_same_v<T, bool>) {
    return source() % 2 == 0;
  } else if constexpr (std::is_integral_v<T>) {
    return static_cast<T>(source());
  } else if constexpr (std::is_convertible_v<T, float>) {
    return static_cast<T>(static_cast<float>(between(source, -8, 8)));
  } else {
    return T{source()};
  }
}

template <class T>
std::vector<T> random_values(random& source, std::size_t count) {
  std::vector<T> values;
  values.reserve(count);
  while (values.size() < count) values.push_back(random_value<T>(source));
  return values;
}

}  // namespace support
