// Brings a tile of any input into a block's registers as blocked accumulators.
#pragma once

#include <cohort/coop/exchange.hpp>
#include <cohort/coop/load.hpp>
#include <cohort/core/config.hpp>
#include <cohort/core/iterators.hpp>
#include <cohort/group/block.hpp>
#include <cohort/target/memory.hpp>

namespace cohort::detail {

template <class Input>
inline constexpr bool lies_in_memory = is_plain_pointer<source_type<Input>>;

// Tiles start at multiples of this many items where they can, which makes their accesses wide and their lines whole.
COHORT_ANYWHERE constexpr int tile_alignment(int input_bytes, int tile_items) {
  return tile_items < 512 ? 1 : 128 / static_cast<int>(target::access_width(static_cast<size_t>(input_bytes)));
}

// How far item `position` lies past the last such start.
template <int Alignment, class Input>
COHORT_DEVICE int misalignment(const Input& input, index position) {
  auto place = static_cast<size_t>(position);
  if constexpr (lies_in_memory<Input>) {
    place += target::address_of(source_of(input)) / target::access_width(sizeof(*source_of(input)));
  }
  return static_cast<int>(place % Alignment);
}

template <class Input>
COHORT_DEVICE void prefetch_items([[maybe_unused]] const Input& input, [[maybe_unused]] index first,
                                  [[maybe_unused]] index last) {
  if constexpr (lies_in_memory<Input>) target::prefetch(source_of(input) + first, source_of(input) + last);
}

// Loading and arranging are two steps, so that a kernel can do other work while the loads are under way.
// Memory is read in wide blocked accesses, beneath any maps. Other iterators are read striped, which keeps whatever
// they read coalesced.
template <int N, int Threads, class Input>
COHORT_DEVICE auto fetch_tile(block<Threads> group, const Input& input, int count) {
  if constexpr (lies_in_memory<Input>) {
    return load<N>(group, source_of(input), valid{count});
  } else {
    return load<N, striped>(group, input, valid{count});
  }
}

// `memory` is scratch for an exchange of the result.
template <class A, int Threads, class Input, class T, int N, class Layout>
COHORT_DEVICE items<A, N> arrange_tile(block<Threads> group, const Input& input, const items<T, N, Layout>& fetched,
                                       int count, unsigned char* memory) {
  constexpr bool has_maps = lies_in_memory<Input> && !is_plain_pointer<Input>;
  constexpr bool harmless = !has_maps && (is_same<T, A> || (arithmetic<T> && arithmetic<A>));
  auto x = blank<items<A, N, Layout>>();
  COHORT_UNROLL
  for (int i = 0; i < N; ++i) {
    if (!harmless && position<Layout, N>(group.rank(), Threads, i) >= count) continue;
    if constexpr (has_maps) {
      x[i] = convert<A>(apply_maps(input, fetched[i]));
    } else {
      x[i] = convert<A>(fetched[i]);
    }
  }
  return exchange<blocked>(group, x, scratch{memory, sizeof(x) * Threads});
}

}  // namespace cohort::detail
