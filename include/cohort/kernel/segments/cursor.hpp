// Walks a chunk's segments in step with its tiles.
#pragma once

#include <cohort/core/config.hpp>
#include <cohort/core/items.hpp>
#include <cohort/core/iterators.hpp>
#include <cohort/kernel/segments/chunks.hpp>
#include <cohort/target/thread.hpp>
#include <cohort/target/transfer.hpp>

namespace cohort::detail {

// A thread owns every Threads-th segment and keeps its own place among them, so the block never has to agree on how
// many end in a tile. It holds the ends of its next Batch segments, which are on their way while it does other work.
//
// A visitor gets a segment's end counted from the tile's start. Only the low 32 bits of positions matter, since a
// chunk is shorter than that.
template <int Threads, int Batch, class Offsets>
class segment_cursor {
  using offset = value_at<Offsets>;
  using length = wrapping<offset>;

 public:
  COHORT_DEVICE segment_cursor(Offsets offsets, int segments, int first_owned)
      : offsets_(offsets), segments_(segments), first_(first_owned), next_(first_owned) {
    read_ahead();
  }

  // Moves past the segments that end within the next tile, and calls visit(end) for each.
  template <class Visit>
  COHORT_DEVICE void advance(unsigned tile_start, unsigned tile_size, Visit visit) {
    first_ = next_;
    for (bool more = true; more;) {
      const int before = next_;
      COHORT_UNROLL
      for (const unsigned end : ends_) {
        more &= (next_ < segments_) & (end - tile_start <= tile_size);
        if (more) visit(end - tile_start);
        if (more) next_ += Threads;
      }
      if (next_ != before) read_ahead();
    }
  }

  // If the last advance took more than one batch, asks for the offsets of another like it. For one thread.
  // Asking for more would push those of other blocks out of the L2 cache before they are used. Where a tile takes few,
  // it may ask for a burst now and then, which memory serves faster than as many short reads.
  COHORT_DEVICE void prefetch(bool in_bursts) const {
    if constexpr (is_plain_pointer<Offsets>) {
      const int moved = min_of(next_ - first_, 8 * Threads);
      if (moved >= Batch * Threads) {
        prefetch_between(next_ + Batch * Threads, next_ + moved + (Batch + 1) * Threads);
      } else if (in_bursts && next_ / burst != first_ / burst) {
        const int from = next_ / burst * burst + (Batch + 2) * Threads;
        prefetch_between(from, from + burst);
      }
    }
  }

  // Calls visit(segment, end, length) for each segment that the last advance moved past.
  template <class Visit>
  COHORT_DEVICE void revisit(unsigned tile_start, Visit visit) const {
    COHORT_NO_UNROLL
    for (int segment = first_; segment < next_; segment += Batch * Threads) {
      const Offsets from = offsets_ + segment;
      items<length, Batch> begins{};
      items<length, Batch> ends{};
      COHORT_UNROLL
      for (int i = 0; i < Batch; ++i) {
        if (segment + i * Threads >= next_) continue;
        begins[i] = static_cast<length>(static_cast<offset>(from[i * Threads]));
        ends[i] = static_cast<length>(static_cast<offset>(from[i * Threads + 1]));
      }
      COHORT_UNROLL
      for (int i = 0; i < Batch; ++i) {
        if (segment + i * Threads >= next_) break;
        visit(target::known_below(segment, longest_chunk) + i * Threads, static_cast<unsigned>(ends[i]) - tile_start,
              ends[i] - begins[i]);
      }
    }
  }

 private:
  static constexpr int burst = 1024;

  COHORT_DEVICE void prefetch_between(int first, int end) const {
    target::prefetch(offsets_ + min_of(first, segments_), offsets_ + min_of(end, segments_));
  }

  COHORT_DEVICE void read_ahead() {
    const Offsets from = offsets_ + min_of(next_, segments_);
    COHORT_UNROLL
    for (int i = 0; i < Batch; ++i) {
      if (next_ + i * Threads < segments_) ends_[i] = static_cast<unsigned>(static_cast<offset>(from[i * Threads + 1]));
    }
  }

  Offsets offsets_;
  int segments_;
  int first_;
  int next_;
  items<unsigned, Batch> ends_{};
};

}  // namespace cohort::detail
