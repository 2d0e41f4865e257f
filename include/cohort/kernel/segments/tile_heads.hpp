// Where segments start within the tiles of a chunk.
#pragma once

#include <cohort/coop/detail/head_marks.hpp>
#include <cohort/core/config.hpp>
#include <cohort/group/block.hpp>
#include <cohort/kernel/segments/tile_chunk.hpp>
#include <cohort/target/memory.hpp>

namespace cohort::detail {

template <int Threads, int N>
class tile_heads {
  using marks = head_marks<N, false>;

 public:
  // The block must sync before the first tile.
  COHORT_DEVICE tile_heads() : marks_{memory(), block<Threads>::rank()} {
    if (block<Threads>::rank() == 0) next_tile_flag() = false;
  }

  // Moves the cursor past the segments that end in the tile. Items outside the chunk count as heads, and so does its
  // first, so that no operator sees them or joins them to others.
  template <class Cursor>
  COHORT_DEVICE flag_bits<N> mark(block<Threads> group, Cursor& cursor, const chunk_tile& tile) {
    cursor.advance(tile.origin, static_cast<unsigned>(tile.count), [&](unsigned end) { marks_.mark(end); });
    group.sync();
    auto heads = marks_.own();
    marks_.clear();
    const int first = group.rank() * N;
    const int begin = tile.start == 0 ? tile.chunk_begin : -1;
    if (first <= begin || first + N > tile.count) add_heads_outside(heads, begin + 1 - first, tile.count - first);
    if (first == 0) {
      heads.word[0] |= starts_with_head_;
      starts_with_head_ = next_tile_flag();
      next_tile_flag() = false;
    }
    return heads;
  }

 private:
  // A segment that ends with the tile marks one more flag, that of the next tile's first item.
  COHORT_DEVICE static unsigned char* memory() { return target::static_shared<Threads * N + 1, 16, tile_heads>(); }
  COHORT_DEVICE static bool& next_tile_flag() { return reinterpret_cast<bool*>(memory())[Threads * N]; }

  marks marks_;
  unsigned starts_with_head_ = 0;  // at rank 0
};

}  // namespace cohort::detail
