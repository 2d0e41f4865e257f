// Which words only share a hash, and not their bytes.
#pragma once

#include <cohort/cohort.hpp>

#include "arrays.hpp"
#include "words.hpp"

namespace counting {

// A thread compares one piece of a word, so a long word takes many threads and no more time for each.
inline constexpr long long piece_bytes = 32;

// For each of the sorted hashes, the position of the first that equals it.
inline co::buffer<long long> find_leaders(const co::buffer<unsigned>& hashes) {
  const auto position = [] __device__(long long i) -> long long { return i; };
  co::buffer<long long> leaders(hashes.size());
  co::device::segmented_inclusive_scan(co::tabulated(hashes.size(), position), co::runs{hashes}, leaders, co::minimum);
  return leaders;
}

// The offsets of each word's pieces, in the list of all pieces.
inline co::buffer<long long> cut_into_pieces(const word_list& words) {
  const auto pieces = [all = words.data(), size = size_of(words)]
      __device__(long long i) -> long long { return i < size ? (all[i].size() + piece_bytes - 1) / piece_bytes : 0; };
  co::buffer<long long> offsets(words.size() + 1);
  co::device::exclusive_scan(co::tabulated(offsets.size(), pieces), offsets, co::plus);
  return offsets;
}

// The word that each piece belongs to.
inline co::buffer<long long> find_owners(const co::buffer<long long>& offsets) {
  const long long words = size_of(offsets) - 1;
  const auto piece = [] __device__(long long i) -> long long { return i; };
  co::buffer<long long> owners(fetch(offsets.data() + words, 1)[0]);
  co::device::upper_bound(co::view{offsets.data() + 1, words}, co::tabulated(owners.size(), piece), owners);
  return owners;
}

__device__ inline bool differ_in_piece(const unsigned char* bytes, word a, word b, long long piece) {
  if (a.size() != b.size()) return true;
  if (a.begin == b.begin) return false;
  for (long long i = piece * piece_bytes; i < (piece + 1) * piece_bytes && i < a.size(); ++i) {
    if (bytes[a.begin + i] != bytes[b.begin + i]) return true;
  }
  return false;
}

// Flags each word that differs from the first with its hash. The words are in the order of their hashes.
inline co::buffer<bool> find_collisions(const text& file, const word_list& words, const co::buffer<unsigned>& hashes) {
  const auto leaders = find_leaders(hashes);
  const auto offsets = cut_into_pieces(words);
  const auto owners = find_owners(offsets);
  const auto differs = [bytes = file.data(), all = words.data(), leader = leaders.data(), first = offsets.data(),
                        owner = owners.data()] __device__(long long piece) -> bool {
    const long long i = owner[piece];
    return differ_in_piece(bytes, all[i], all[leader[i]], piece - first[i]);
  };
  co::buffer<bool> collides(words.size());
  co::device::segmented_reduce(co::tabulated(owners.size(), differs), offsets, collides, co::bit_or);
  return collides;
}

}  // namespace counting
