// Merges the equal words of a list, and adds up their counts.
#pragma once

#include <cohort/cohort.hpp>

#include "collisions.hpp"
#include "hash.hpp"
#include "words.hpp"

namespace counting {

struct add_counts {
  __device__ word operator()(word first, word then) const { return {first.begin, first.end, first.count + then.count}; }
};

// Writes the first word of each run of hashes, with the count of all that equal it. Gives the number of runs.
inline long long count_runs(const word_list& words, const co::buffer<unsigned>& hashes,
                            const co::buffer<bool>& collides, word* out) {
  const auto counted = [all = words.data(), is_other = collides.data()]
      __device__(long long i) -> word { return is_other[i] ? word{} : all[i]; };
  co::buffer<unsigned> no_keys;
  co::buffer<long long> runs(1);
  co::device::reduce_by_key(hashes, co::tabulated(words.size(), counted), no_keys, co::view{out, words.size()}, runs,
                            add_counts{});
  return runs.to_host()[0];
}

// Moves one of each distinct word to the front of the list, and gives their number. That one is the earliest in the
// list, since every step is stable.
//
// A round settles one word for each hash. Those that collide with it wait for the next round, so the result is exact
// with any hash.
template <class Hash>
long long tally(const text& file, word_list& words) {
  long long settled = 0;
  for (long long round = 0, left = size_of(words); left > 0; ++round) {
    word* waiting = words.data() + settled;
    auto hashes = hash_words(file, waiting, left, Hash{round});
    word_list sorted(left);
    co::device::sort_by_key(hashes, co::view{waiting, left}, hashes, sorted);

    const auto collides = find_collisions(file, sorted, hashes);
    const long long runs = count_runs(sorted, hashes, collides, waiting);
    settled += runs;

    co::buffer<long long> collisions(1);
    co::device::select(sorted, collides, co::view{waiting + runs, left - runs}, collisions);
    left = collisions.to_host()[0];
  }
  return settled;
}

}  // namespace counting
