// One flag in shared memory for each item of a tile, set where a segment starts.
#pragma once

#include <cohort/coop/detail/flag_bits.hpp>
#include <cohort/core/config.hpp>
#include <cohort/core/items.hpp>
#include <cohort/target/memory.hpp>
#include <cohort/target/signals.hpp>

namespace cohort::detail {

// Adds a head at each place of a grain that is outside [begin, end).
template <int N>
COHORT_DEVICE void add_heads_outside(flag_bits<N>& heads, int begin, int end) {
  const auto below = [](int place) { return place >= N ? ~0ULL : (1ULL << max_of(place, 0)) - 1; };
  const unsigned long long outside = (below(begin) | ~below(end)) & ~0ULL >> (64 - N);
  COHORT_UNROLL
  for (int i = 0; i < heads.word_count; ++i) heads.word[i] |= static_cast<unsigned>(outside >> 32 * i);
}

// Any thread marks any item, and after a barrier each takes the flags of its own grain. Packed flags are bits, which
// leave the room to a large tile. Others are bytes, which need no atomics: those of neighbouring short segments would
// queue up on one word.
template <int N, bool Packed>
class head_marks {
  using stored = choose<Packed, flag_bits<N>, choose<N % 4 == 0, words<N>, items<unsigned char, N>>>;

 public:
  static constexpr size_t grain_bytes = sizeof(stored);
  static constexpr size_t align = target::access_width(grain_bytes);

  // The group must sync before the first mark.
  COHORT_DEVICE head_marks(unsigned char* memory, int rank)
      : memory_(memory), own_(memory + rank * static_cast<int>(grain_bytes)) {
    clear();
  }

  COHORT_DEVICE void mark(unsigned position) const {
    if constexpr (Packed) {
      target::set_bits(&reinterpret_cast<stored*>(memory_)[position / N].word[position % N / 32],
                       1U << position % N % 32);
    } else {
      target::raise_flag(reinterpret_cast<bool*>(memory_) + position);
    }
  }

  COHORT_DEVICE flag_bits<N> own() const {
    if constexpr (Packed) {
      return target::read_wide<stored>(own_);
    } else {
      return pack(target::read_wide<stored>(own_));
    }
  }

  COHORT_DEVICE void clear() const { target::write_wide(own_, stored{}); }

 private:
  // The multiplication gathers bits 0 and 4 of each byte into the top byte, with no carries between them.
  COHORT_DEVICE static flag_bits<N> pack(const stored& flags) {
    const auto fours = to_words(flags);
    flag_bits<N> bits{};
    COHORT_UNROLL
    for (int i = 0; i < fours.count; i += 2) {
      const unsigned eight =
          fours.word[i] + (i + 1 < fours.count ? fours.word[min_of(i + 1, fours.count - 1)] * 16 : 0);
      bits.word[i / 8] |= eight * 0x01020408U >> 24 << i % 8 * 4;
    }
    return bits;
  }

  unsigned char* memory_;
  unsigned char* own_;
};

}  // namespace cohort::detail
