// The commonest words of a text.
#pragma once

#include <algorithm>
#include <string>
#include <vector>

#include <cohort/cohort.hpp>

#include "arrays.hpp"
#include "tally.hpp"
#include "words.hpp"

namespace counting {

// The first `size` of `words` are distinct.
struct vocabulary {
  word_list words;
  long long size = 0;
};

inline word_list joined(const vocabulary& known, const word_batch& batch) {
  const auto word_at = [words = known.words.data(), size = known.size, edges = batch.edges.data()]
      __device__(long long i) -> word {
    return i < size ? words[i] : word{edges[2 * (i - size)], edges[2 * (i - size) + 1], 1};
  };
  return array_of<word>(known.size + batch.words, word_at);
}

template <class Hash>
vocabulary find_vocabulary(const text& file, long long batch_words) {
  vocabulary known;
  for (long long from = size_of_byte_order_mark(file);;) {
    const word_batch batch = find_words(file, from, batch_words);
    known.words = joined(known, batch);
    known.size = tally<Hash>(file, known.words);
    if (batch.is_last) return known;
    from = fetch(batch.edges.data() + 2 * batch.words - 1, 1)[0];
  }
}

// Of two words that are as common, the later ranks lower.
struct ranks_lower {
  __device__ bool operator()(word a, word b) const {
    return a.count != b.count ? a.count < b.count : a.begin > b.begin;
  }
};

struct ranked_word {
  std::string spelling;
  long long count;

  bool operator==(const ranked_word&) const = default;
};

// A word takes about 100 bytes while it is tallied, so a large text goes in batches. The search for each reads all the
// rest of the text, so there are at most 32.
inline long long batch_for(long long words) { return std::max(std::min(words, 1LL << 23), words / 32 + 1); }

// The k commonest words, or all if there are fewer. A byte order mark is no part of the first.
template <class Hash = polynomial_hash>
std::vector<ranked_word> commonest_words(const text& file, long long k, long long batch_words) {
  const vocabulary all = find_vocabulary<Hash>(file, batch_words);
  word_list best(std::min(k, all.size));
  co::buffer<long long> positions(best.size());
  co::device::top_k(co::view{all.words.data(), all.size}, best.size(), best, positions, ranks_lower{});

  std::vector<ranked_word> ranking;
  for (const word each : best.to_host()) {
    const auto bytes = fetch(file.data() + each.begin, each.size());
    ranking.push_back({{bytes.begin(), bytes.end()}, each.count});
  }
  return ranking;
}

}  // namespace counting
