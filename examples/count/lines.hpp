// The longest line of a text.
#pragma once

#include <cohort/cohort.hpp>

#include "text.hpp"

namespace counting {

inline constexpr int threads = 128, bytes_per_thread = 64, tile = threads * bytes_per_thread;

// Each block writes the positions of its tile's line feeds, after those of the tiles before it.
template <int Threads>
__global__ void list_line_feeds(const unsigned char* bytes, long long size, const long long* earlier_feeds,
                                long long* feeds) {
  const auto block = co::this_block<Threads>();
  const long long start = static_cast<long long>(blockIdx.x) * tile;
  const auto own = co::load<bytes_per_thread>(block, bytes + start, co::valid{size - start}, co::fill{0});
  int count = 0;
  for (const unsigned char byte : own) count += byte == '\n';
  long long* next = feeds + earlier_feeds[blockIdx.x] + co::exclusive_sum(block, count);
  for (int i = 0; i < bytes_per_thread; ++i) {
    if (own[i] == '\n') *next++ = start + block.rank() * bytes_per_thread + i;
  }
}

inline co::buffer<long long> find_line_feeds(const text& file, long long lines) {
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
  co::launch({.grid = tiles, .block = threads}, list_line_feeds<threads>, file.data(), size, in_tile.data(),
             feeds.data());
  co::synchronize();
  return feeds;
}

inline long long find_longest_line(const text& file, long long lines) {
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

}  // namespace counting
