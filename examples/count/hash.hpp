// The hash of each word, by a segmented reduce over its bytes.
#pragma once

#include <cohort/cohort.hpp>

#include "words.hpp"

namespace counting {

// A word's bytes as the digits of a number, modulo a prime. Each round has another base, so words that collide in one
// round seldom do in the next.
class polynomial_hash {
 public:
  // Of some neighbouring bytes. `scale` is the base to the power of their number.
  struct state {
    unsigned value = 0, scale = 1;
  };

  explicit polynomial_hash(long long round) : base_(modulo((round % prime + 1) * 1'540'483'477ULL)) {}

  [[nodiscard]] __device__ state of_byte(unsigned char byte) const { return {byte + 1U, base_}; }

  // Associative, but not commutative.
  __device__ state operator()(state first, state then) const {
    return {modulo(1ULL * first.value * then.scale + then.value), modulo(1ULL * first.scale * then.scale)};
  }

  [[nodiscard]] __device__ static unsigned finish(state whole) { return whole.value; }

 private:
  static constexpr unsigned prime = (1U << 31) - 1;

  // For numbers below prime * (prime + 1).
  __host__ __device__ static unsigned modulo(unsigned long long number) {
    const auto folded = static_cast<unsigned>((number & prime) + (number >> 31));
    return folded >= prime ? folded - prime : folded;
  }

  unsigned base_;
};

template <class Hash>
co::buffer<unsigned> hash_words(const text& file, const word* words, long long size, Hash hash) {
  using state = typename Hash::state;
  const auto of_byte = [hash] __device__(unsigned char byte) -> state { return hash.of_byte(byte); };
  const auto begin = [words] __device__(long long i) -> long long { return words[i].begin; };
  const auto end = [words] __device__(long long i) -> long long { return words[i].end; };
  co::buffer<state> states(size);
  co::device::segmented_reduce(co::transformed(file, of_byte),
                               co::bounds{co::tabulated(size, begin), co::tabulated(size, end)}, states, hash,
                               co::init{state{}});
  return array_of<unsigned>(size,
                            [all = states.data()] __device__(long long i) -> unsigned { return Hash::finish(all[i]); });
}

}  // namespace counting
