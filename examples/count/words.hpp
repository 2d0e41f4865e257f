// Where the words of a text are. A word is a run of bytes other than ASCII's white space.
#pragma once

#include <algorithm>
#include <utility>
#include <vector>

#include <cohort/cohort.hpp>

#include "arrays.hpp"
#include "text.hpp"

namespace counting {

// The bytes [begin, end) of the text, which stand for `count` occurrences.
struct word {
  long long begin, end, count;

  [[nodiscard]] __host__ __device__ long long size() const { return end - begin; }
};

using word_list = co::buffer<word>;

__device__ inline bool is_space(unsigned char byte) { return byte == ' ' || (byte >= '\t' && byte <= '\r'); }

inline long long count_words(const text& file) {
  const auto starts_word = [bytes = file.data()]
      __device__(long long i) -> int { return !is_space(bytes[i]) && (i == 0 || is_space(bytes[i - 1])); };
  co::buffer<long long> words(1);
  co::device::reduce(co::tabulated(file.size(), starts_word), words, co::plus);
  return words.to_host()[0];
}

inline long long size_of_byte_order_mark(const text& file) {
  const std::vector<unsigned char> mark{0xef, 0xbb, 0xbf};
  return fetch(file.data(), std::min(size_of(file), 3LL)) == mark ? 3 : 0;
}

// Word i is [edges[2 * i], edges[2 * i + 1]).
struct word_batch {
  co::buffer<long long> edges;
  long long words;
  bool is_last;
};

// The first `most` words of the text that starts at `from`.
inline word_batch find_words(const text& file, long long from, long long most) {
  const auto is_edge = [bytes = file.data(), from, size = size_of(file)] __device__(long long i) -> bool {
    return (i == from || is_space(bytes[i - 1])) != (i == size || is_space(bytes[i]));
  };
  const auto position = [from] __device__(long long i) -> long long { return from + i; };
  co::buffer<long long> edges(2 * most), count(1);
  co::device::select(co::tabulated(size_of(file) - from + 1, position), is_edge, edges, count);
  const long long all = count.to_host()[0] / 2;
  return {std::move(edges), std::min(all, most), all <= most};
}

}  // namespace counting
