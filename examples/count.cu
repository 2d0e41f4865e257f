// Counts the lines, words and bytes of a file, finds its longest line, and charts its commonest bytes.
#include <algorithm>
#include <cerrno>
#include <chrono>
#include <cstddef>
#include <exception>
#include <fstream>
#include <iomanip>
#include <iostream>
#include <iterator>
#include <numeric>
#include <sstream>
#include <string>
#include <system_error>
#include <vector>

#include <cohort/cohort.hpp>

namespace co = cohort;

using text = co::buffer<unsigned char>;

__device__ bool is_space(unsigned char byte) { return byte == ' ' || (byte >= '\t' && byte <= '\r'); }

// [words]
long long count_words(const text& file) {
  const auto starts_word = [bytes = file.data()]
      __device__(long long i) -> int { return !is_space(bytes[i]) && (i == 0 || is_space(bytes[i - 1])); };
  co::buffer<long long> words(1);
  co::device::reduce(co::tabulated(file.size(), starts_word), words, co::plus);
  return words.to_host()[0];
}
// [words]

constexpr int threads = 128, bytes_per_thread = 64, tile = threads * bytes_per_thread;

// Each block writes the positions of its tile's line feeds, after those of the tiles before it.
__global__ void list_line_feeds(const unsigned char* bytes, long long size, const long long* earlier_feeds,
                                long long* feeds) {
  const auto block = co::this_block<threads>();
  const long long start = static_cast<long long>(blockIdx.x) * tile;
  const auto own = co::load<bytes_per_thread>(block, bytes + start, co::valid{size - start}, co::fill{0});
  int count = 0;
  for (const unsigned char byte : own) count += byte == '\n';
  long long* next = feeds + earlier_feeds[blockIdx.x] + co::exclusive_sum(block, count);
  for (int i = 0; i < bytes_per_thread; ++i) {
    if (own[i] == '\n') *next++ = start + block.rank() * bytes_per_thread + i;
  }
}

co::buffer<long long> find_line_feeds(const text& file, long long lines) {
  co::buffer<long long> feeds(lines);
  if (lines == 0) return feeds;
  const auto size = static_cast<long long>(file.size());
  const long long tiles = (size + tile - 1) / tile;
  const auto is_feed = [] __device__(unsigned char byte) -> int { return byte == '\n'; };
  const auto tile_start = [size] __device__(long long i) -> long long { return i * tile < size ? i * tile : size; };
  co::buffer<long long> in_tile(tiles);
  co::device::segmented_reduce(co::transformed(file, is_feed), co::tabulated(tiles + 1, tile_start), in_tile, co::plus,
                               co::accumulate<int>);
  co::device::exclusive_scan(in_tile, in_tile, co::plus);
  co::launch({.grid = tiles, .block = threads}, list_line_feeds, file.data(), size, in_tile.data(), feeds.data());
  co::synchronize();
  return feeds;
}

long long find_longest_line(const text& file, long long lines) {
  const auto feeds = find_line_feeds(file, lines);
  const auto length = [bytes = file.data(), size = static_cast<long long>(file.size()), ends = feeds.data(), lines]
      __device__(long long line) -> long long {
    const long long begin = line == 0 ? 0 : ends[line - 1] + 1;
    if (line == lines) return size - begin;
    return ends[line] - begin - (ends[line] > begin && bytes[ends[line] - 1] == '\r' ? 1 : 0);
  };
  co::buffer<long long> longest(1);
  co::device::reduce(co::tabulated(lines + 1, length), longest, co::maximum);
  return longest.to_host()[0];
}

std::string name_of(int byte) {
  std::ostringstream name;
  if (byte >= ' ' && byte <= '~') {
    name << '\'' << static_cast<char>(byte) << '\'';
  } else {
    name << "0x" << std::hex << std::setw(2) << std::setfill('0') << byte;
  }
  return name.str();
}

void chart(const std::vector<long long>& counts) {
  constexpr int bars = 10, width = 50;
  std::vector<int> order(counts.size());
  std::iota(order.begin(), order.end(), 0);
  std::stable_sort(order.begin(), order.end(), [&](int a, int b) { return counts[a] > counts[b]; });
  const long long most = counts[order[0]];
  if (most > 0) std::cout << "\ncommonest bytes\n";
  for (int i = 0; i < bars && counts[order[i]] > 0; ++i) {
    const long long count = counts[order[i]];
    std::cout << std::setw(6) << name_of(order[i]) << ' ' << std::string((count * width + most - 1) / most, '#') << ' '
              << count << '\n';
  }
}

std::vector<unsigned char> read_file(const char* path) try {
  std::ifstream in;
  in.exceptions(std::ios::failbit);
  in.open(path, std::ios::binary);
  return {std::istreambuf_iterator<char>{in}, {}};
} catch (const std::ios::failure&) {
  throw std::system_error{errno, std::generic_category(), std::string{"cannot read "} + path};
}

int main(int argc, char** argv) try {
  if (argc != 2) {
    std::cerr << "usage: count FILE\n";
    return 2;
  }
  const text file{read_file(argv[1])};
  co::buffer<long long> histogram(256);

  const auto start = std::chrono::steady_clock::now();
  co::device::histogram(file, histogram);
  const auto counts = histogram.to_host();
  const long long words = count_words(file);
  const long long longest = find_longest_line(file, counts['\n']);
  const std::chrono::duration<double, std::milli> time = std::chrono::steady_clock::now() - start;

  std::cout << "lines " << counts['\n'] << "\nwords " << words << "\nbytes " << file.size() << "\nlongest line "
            << longest << '\n';
  chart(counts);
  const std::string device = co::device_name();
  std::cout << "\ncounted on the " << (device == "CPU simulator" ? device : "GPU (" + device + ')') << " in "
            << std::fixed << std::setprecision(1) << time.count() << " ms\n";
} catch (const std::exception& failure) {
  std::cerr << "count: " << failure.what() << '\n';
  return 1;
}
