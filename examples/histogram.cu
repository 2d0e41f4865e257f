// Counts the bytes of each of several texts, a tile at a time.
#include <cstddef>
#include <vector>

#include <cohort/cohort.hpp>

#include "verdict.hpp"

namespace co = cohort;

// [histogram]
// One block for each text of `length` bytes. It writes 256 counts.
__global__ void count_bytes(const unsigned char* texts, int length, unsigned* counts) {
  const auto block = co::this_block<128>();
  const unsigned char* text = texts + std::size_t{blockIdx.x} * length;
  co::items<unsigned, 2, co::striped> total{};
  for (int start = 0; start < length; start += 128 * 16) {
    const co::valid left{length - start};
    total += co::histogram<256>(block, co::load<16>(block, text + start, left), left);
  }
  co::store(block, counts + std::size_t{blockIdx.x} * 256, total);
}
// [histogram]

int main() {
  constexpr std::size_t count = 3;
  constexpr int length = 5001;
  std::vector<unsigned char> bytes(count * length);
  for (std::size_t i = 0; i < bytes.size(); ++i) bytes[i] = static_cast<unsigned char>(i * i / 7);

  const co::buffer<unsigned char> texts{bytes};
  co::buffer<unsigned> counts(count * 256);
  co::launch({.grid = count, .block = 128}, count_bytes, texts.data(), length, counts.data());

  std::vector<double> expected(counts.size());
  for (std::size_t i = 0; i < bytes.size(); ++i) ++expected[i / length * 256 + bytes[i]];
  return verdict("histogram", counts.to_host(), expected, 0);
}
