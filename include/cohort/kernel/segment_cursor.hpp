// Walks a chunk's segments in step with its tiles.
#pragma once

#include <cohort/core/config.hpp>
#include <cohort/core/items.hpp>
#include <cohort/core/iterators.hpp>
#include <cohort/kernel/chunks.hpp>
#include <cohort/target/thread.hpp>
#include <cohort/target/transfer.hpp>

namespace cohort::detail {

// Thread r owns segments r, r + Threads and so on, and keeps its own place among them, so the block never has to agree
// on how many end in a tile. Offsets are read Batch at a time, to have that many loads under way.
//
// A visitor gets a segment's end counted from the tile's start, and at most its size. Only the low 32 bits of positions
// matter, since a chunk is shorter than that.
template <int Threads, int Batch, class Offsets>
class segment_cursor {
  using offset = value_at<Offsets>;
  using length = wrapping<offset>;

 public:
  COHORT_DEVICE segment_cursor(Offsets offsets, int segments, int rank)
      : offsets_(offsets), segments_(segments), first_(rank), next_(rank) {
    if (next_ < segments_) next_end_ = static_cast<unsigned>(offsets_[next_ + 1]);
  }

  // Moves past the segments that end within the next tile, and calls visit(end) for those that have items.
  template <class Visit>
  COHORT_DEVICE void advance(unsigned tile_start, unsigned tile_size, Visit visit) {
    first_ = next_;
    bool more = next_ < segments_ && next_end_ - tile_start <= tile_size;
    while (more) {
      const int segment = next_;
      const auto batch = read_batch(segment, segments_);
      const offset following = offsets_[lesser(segment + Batch * Threads + 1, segments_)];
      COHORT_UNROLL
      for (int i = 0; i < Batch; ++i) {
        const auto end = static_cast<unsigned>(batch[i].end);
        if (more) next_end_ = end;
        if (i > 0) more &= (segment + i * Threads < segments_) & (end - tile_start <= tile_size);
        if (more & (batch[i].begin != batch[i].end)) visit(end - tile_start);
        if (more) next_ += Threads;
      }
      more &= next_ < segments_;
      if (more) next_end_ = static_cast<unsigned>(following);
      more &= next_end_ - tile_start <= tile_size;
    }
  }

  // Asks for the offsets that the next advance is likely to read, if it goes as far as the last. For one thread.
  COHORT_DEVICE void look_ahead() const {
    if constexpr (is_plain_pointer<Offsets>) {
      const int moved = lesser(next_ - first_, 32 * Threads);
      if (moved == 0) return;
      const int first = lesser(next_ + (moved < Batch * Threads ? Batch * Threads - moved : 0), segments_);
      target::prefetch(offsets_ + first, offsets_ + lesser(next_ + moved + (Batch + 1) * Threads, segments_));
    }
  }

  // Calls visit(segment, end, length) for each segment that the last advance moved past.
  template <class Visit>
  COHORT_DEVICE void revisit(unsigned tile_start, Visit visit) const {
    COHORT_NO_UNROLL
    for (int segment = first_; segment < next_; segment += Batch * Threads) {
      const auto batch = read_batch(segment, next_);
      COHORT_UNROLL
      for (int i = 0; i < Batch; ++i) {
        if (segment + i * Threads >= next_) continue;
        visit(target::known_below(segment, longest_chunk) + i * Threads,
              static_cast<unsigned>(batch[i].end) - tile_start,
              static_cast<length>(static_cast<length>(batch[i].end) - static_cast<length>(batch[i].begin)));
      }
    }
  }

 private:
  struct bounds {
    offset begin, end;
  };

  COHORT_DEVICE items<bounds, Batch> read_batch(int first, int last) const {
    const Offsets from = offsets_ + first;
    items<bounds, Batch> batch{};
    COHORT_UNROLL
    for (int i = 0; i < Batch; ++i) {
      if (i == 0 || first + i * Threads < last) batch[i] = {from[i * Threads], from[i * Threads + 1]};
    }
    return batch;
  }

  Offsets offsets_;
  int segments_;
  int first_;
  int next_;
  unsigned next_end_ = 0;
};

}  // namespace cohort::detail
