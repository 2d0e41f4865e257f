// Encodes a sequence as runs of equal items, a page to each block, and decodes it again.
#include <vector>

#include <cohort/cohort.hpp>

#include "verdict.hpp"

namespace co = cohort;

// [codec]
constexpr int page = 64 * 4;

struct encoded_page {
  int runs;
  int values[page], lengths[page];
};

__global__ void encode(const int* in, int count, encoded_page* pages) {
  const auto block = co::this_block<64>();
  const int first = static_cast<int>(blockIdx.x) * page;
  const co::valid left{count - first};
  const auto x = co::load<4>(block, in + first, left, co::fill{0});
  const auto tails = co::tail_flags(block, x, left);
  const int own = block.rank() * 4;
  const auto ends = co::compact(block, co::items<int, 4>{own + 1, own + 2, own + 3, own + 4}, tails);

  encoded_page& out = pages[blockIdx.x];
  const co::valid runs{ends.count};
  co::store(block, out.values, co::compact(block, x, tails).values, runs);
  co::store(block, out.lengths, co::adjacent_difference(block, ends.values, runs), runs);
  if (block.rank() == 0) out.runs = ends.count;
}

__global__ void decode(const encoded_page* pages, int* out) {
  const auto block = co::this_block<64>();
  const encoded_page& in = pages[blockIdx.x];
  const co::valid runs{in.runs};
  const auto values = co::load<4>(block, in.values, runs, co::fill{0});
  const auto lengths = co::load<4>(block, in.lengths, runs, co::fill{0});
  const auto sequence = co::run_length_decode<2>(block, values, lengths);
  for (int first = 0; first < sequence.size(); first += sequence.window_size()) {
    co::store(block, out + blockIdx.x * page + first, sequence.window(first).values,
              co::valid{sequence.size() - first});
  }
}
// [codec]

int main() {
  constexpr int count = 700;
  constexpr int page_count = (count + page - 1) / page;
  std::vector<int> sequence(count);
  for (int i = 0; i < count; ++i) sequence[i] = i * i / 900 % 5;

  const co::buffer<int> in{sequence};
  co::buffer<encoded_page> pages(page_count);
  co::buffer<int> out(count);
  co::launch({.grid = page_count, .block = 64}, encode, in.data(), count, pages.data());
  co::launch({.grid = page_count, .block = 64}, decode, pages.data(), out.data());

  // The sequence must come back, from no more runs than it has.
  std::vector<int> results = out.to_host();
  for (const encoded_page& encoded : pages.to_host()) results.push_back(encoded.runs);
  std::vector<double> expected(sequence.begin(), sequence.end());
  expected.resize(count + page_count);
  for (int i = 0; i < count; ++i) expected[count + i / page] += i % page == 0 || sequence[i] != sequence[i - 1] ? 1 : 0;
  return verdict("run_length", results, expected, 0);
}
