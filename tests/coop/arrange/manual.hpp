// The examples of the reference pages. Each runs in a block of four threads, and gives what its comments say.
#pragma once

#include <gtest/gtest.h>

#include <vector>

#include "support/results.hpp"
#include "support/values.hpp"

namespace arrange::manual {

template <class... Values>
__device__ void keep(int* out, Values... values) {
  int i = 0;
  ((out[4 * i++ + threadIdx.x] = values), ...);
}

inline void expect_rows(void (*kernel)(int*, const int*), const std::vector<int>& in, const std::vector<int>& rows) {
  const co::buffer<int> input{in};
  EXPECT_EQ(support::results(rows.size(), {.block = 4}, kernel, input.data()), rows);
}

static __global__ void move_items(int* out, const int* in) {
  const auto group = co::this_block<4>();
  const int x = in[group.rank()];
  // [scatter]
  // x is 5, 6, 7, 8
  const int rotated = co::scatter(group, x, (group.rank() + 1) % 4);  // 8, 5, 6, 7
  // [scatter]
  // [broadcast]
  // x is 5, 6, 7, 8
  const int third = co::broadcast(group, x, 2);  // 7, 7, 7, 7
  // [broadcast]
  // [compact]
  // x is 5, 6, 7, 8
  const auto [even, count] = co::compact(group, x, x % 2 == 0, co::fill{0});  // 6, 8, 0, 0 and 2
  // [compact]
  keep(out, rotated, third, even, count);
}

TEST(Manual, Movement) { expect_rows(move_items, {5, 6, 7, 8}, {8, 5, 6, 7, 7, 7, 7, 7, 6, 8, 0, 0, 2, 2, 2, 2}); }

static __global__ void fetch_items(int* out, const int* in) {
  const auto group = co::this_block<4>();
  const int x = in[group.rank()];
  // [gather]
  // x is 5, 6, 7, 8
  const int ahead = co::gather(group, x, group.rank() + 2, co::fill{0});  // 7, 8, 0, 0
  const int turned = co::rotate(group, x, 1);                             // 6, 7, 8, 5
  // [gather]
  // [votes]
  // x is 5, 6, 7, 8
  const bool some = co::any(group, x > 7);   // true
  const bool every = co::all(group, x > 7);  // false
  // [votes]
  keep(out, ahead, turned, some, every);
}

TEST(Manual, GatherAndVotes) {
  expect_rows(fetch_items, {5, 6, 7, 8}, {7, 8, 0, 0, 6, 7, 8, 5, 1, 1, 1, 1, 0, 0, 0, 0});
}

static __global__ void look_at_neighbours(int* out, const int* in) {
  const auto group = co::this_block<4>();
  const int x = in[group.rank()];
  // [neighbours]
  // x is 3, 3, 7, 9
  const int previous = co::shift(group, x, 0);                       // 0, 3, 3, 7
  const int steps = co::adjacent_difference(group, x, co::edge{1});  // 2, 0, 4, 2
  const bool head = co::head_flags(group, x);                        // 1, 0, 1, 1
  const bool tail = co::tail_flags(group, x, co::edge{9});           // 0, 1, 1, 0
  // [neighbours]
  keep(out, previous, steps, head, tail);
}

TEST(Manual, Neighbours) {
  expect_rows(look_at_neighbours, {3, 3, 7, 9}, {0, 3, 3, 7, 2, 0, 4, 2, 1, 0, 1, 1, 0, 1, 1, 0});
}

static __global__ void summarise(int* out, const int* in) {
  const auto group = co::this_block<4>();
  const int x = in[group.rank()];
  // [each]
  // x is 2, 5, 1, 5
  const auto moments = co::sum_each(group, co::items<int, 2>{x, x * x});  // 13 and 55
  // [each]
  // [argmax]
  // x is 2, 5, 1, 5
  const auto [value, index] = co::argmax(group, x);  // 5 and 1
  // [argmax]
  keep(out, moments[0], moments[1], value, index);
}

TEST(Manual, Summaries) {
  expect_rows(summarise, {2, 5, 1, 5}, {13, 13, 13, 13, 55, 55, 55, 55, 5, 5, 5, 5, 1, 1, 1, 1});
}

static __global__ void order(int* out, const int* in) {
  const auto group = co::this_block<4>();
  const int x = in[group.rank()];
  // [sort]
  // x is 20, 50, 10, 50
  const int falling = co::sort(group, x, co::descending);             // 50, 50, 20, 10
  const auto [keys, from] = co::sort_by_key(group, x, group.rank());  // 10, 20, 50, 50 and 2, 0, 1, 3
  // [sort]
  // [top_k]
  // x is 20, 50, 10, 50
  const auto top = co::top_k_by_key(group, x, group.rank(), 3);  // keys 50, 50, 20 and values 1, 3, 0
  // [top_k]
  keep(out, falling, keys, from, group.rank() < 3 ? top.keys : -1, group.rank() < 3 ? top.values : -1);
}

TEST(Manual, Order) {
  expect_rows(order, {20, 50, 10, 50}, {50, 50, 20, 10, 10, 20, 50, 50, 2, 0, 1, 3, 50, 50, 20, -1, 1, 3, 0, -1});
}

static __global__ void order_structs(int* out, const int* in) {
  const auto group = co::this_block<4>();
  const int x = in[group.rank()];
  // [by]
  struct hit {
    int tile;
    float depth;
  };
  // x is 21, 13, 25, 12
  const hit own{x / 10, static_cast<float>(x % 10)};
  const auto farthest_first = [](const hit& h) { return -h.depth; };
  const hit next = co::sort(group, own, co::by{&hit::tile, farthest_first});  // {1, 3}, {1, 2}, {2, 5}, {2, 1}
  // [by]
  keep(out, next.tile, static_cast<int>(next.depth));
}

TEST(Manual, KeyFunctions) { expect_rows(order_structs, {21, 13, 25, 12}, {1, 1, 2, 2, 3, 2, 5, 1}); }

}  // namespace arrange::manual
