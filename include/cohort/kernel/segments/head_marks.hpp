// One flag in shared memory for each item of a tile, set where a segment starts.
#pragma once

#include <cohort/coop/detail/flag_bits.hpp>
#include <cohort/core/config.hpp>
#include <cohort/core/items.hpp>
#include <cohort/group/block.hpp>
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

// A flag is a byte, so that any thread can set it with a plain store. Bits would need atomics, and those of
// neighbouring short segments would queue up on one word. One more flag follows the tile, for the next one's first
// item.
template <int Threads, int N>
class head_marks {
  using grain = items<unsigned char, N>;

 public:
  static constexpr size_t bytes = Threads * N + 1;

  // The block must sync before the first mark.
  COHORT_DEVICE head_marks() : flags_(reinterpret_cast<bool*>(target::static_shared<bytes, 16, head_marks>())) {
    target::write_wide(own(), grain{});
    if (block<Threads>::rank() == 0) flags_[Threads * N] = false;
  }

  COHORT_DEVICE void mark(unsigned position) const { target::raise_flag(flags_ + position); }

  // Gives the thread's flags and clears them. Items outside [begin, end), and the one at `begin`, come back as heads,
  // so that no operator sees them or joins them to others.
  COHORT_DEVICE flag_bits<N> take(int begin, int end) {
    const int first = block<Threads>::rank() * N;
    auto heads = pack(target::read_wide<grain_words>(own()));
    target::write_wide(own(), grain{});
    if (first <= begin || first + N > end) add_heads_outside(heads, begin + 1 - first, end - first);
    if (first == 0) {
      heads.word[0] |= starts_with_head_;
      starts_with_head_ = flags_[Threads * N];
      flags_[Threads * N] = false;
    }
    return heads;
  }

 private:
  using grain_words = choose<N % 4 == 0, words<N>, grain>;

  // The multiplication gathers bits 0 and 4 of each byte into the top byte, with no carries between them.
  COHORT_DEVICE static flag_bits<N> pack(const grain_words& flags) {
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

  COHORT_DEVICE bool* own() const { return flags_ + block<Threads>::rank() * N; }

  bool* flags_;
  unsigned starts_with_head_ = 0;  // at rank 0, for the next tile
};

}  // namespace cohort::detail
