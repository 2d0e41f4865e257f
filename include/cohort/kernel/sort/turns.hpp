// The tiles that a block takes in the second half of a pass. What it needs to know of each arrives in shared memory
// while it works on the one before, so no thread waits for a read.
#pragma once

#include <cohort/core/config.hpp>
#include <cohort/kernel/sort/round.hpp>
#include <cohort/target/transfer.hpp>

namespace cohort::detail {

struct numbered_tile {
  int number;
  pass_tile tile;  // It has no items if the round has none left.
};

struct turn_notes {
  numbered_tile next;
  long_range ranges[2];
};

// A turn is next(), sync(), range() and look_ahead(). A sync() comes between two, and the range stays valid until the
// next turn's.
template <int Threads>
class tile_turns {
 public:
  COHORT_DEVICE tile_turns(block<Threads> group, const sort_work& work, const sort_round& round)
      : group_(group), work_(work), round_(round) {
    if (is_clerk()) start_reading(target::block_index());
    sync();
  }

  COHORT_DEVICE numbered_tile next() {
    const numbered_tile found = notes_.next;
    side_ ^= 1;
    if (group_.rank() < static_cast<int>(sizeof(long_range) / sizeof(piece))) {
      target::start_copy<sizeof(piece)>(
          reinterpret_cast<piece*>(notes_.ranges + side_) + group_.rank(),
          reinterpret_cast<const piece*>(&round_.range(work_, found.tile.range)) + group_.rank());
    }
    return found;
  }

  COHORT_DEVICE const long_range& range() const { return notes_.ranges[side_]; }

  // Each block's first two tiles need no ticket.
  COHORT_DEVICE void look_ahead() {
    if (!is_clerk()) return;
    start_reading(2 * target::block_count() + ticket_);
    ticket_ = target::atomic_add(&work_.counters->tickets, 1);
  }

  // After look_ahead(), one thread calls f with the items of the next turn.
  COHORT_DEVICE void with_next(auto f) const {
    if (!is_clerk()) return;
    target::wait_for_copies();
    f(notes_.next.tile.items);
  }

  COHORT_DEVICE void sync() const {
    target::wait_for_copies();
    group_.sync();
  }

 private:
  using piece = target::piece<target::widest_access>;

  COHORT_DEVICE bool is_clerk() const { return group_.rank() == Threads - 1; }

  COHORT_DEVICE void start_reading(int number) const {
    notes_.next.number = number;
    if (number < round_.tiles) {
      target::start_copy<sizeof(pass_tile)>(&notes_.next.tile, work_.tiles + number);
    } else {
      notes_.next.tile = {};
    }
  }

  block<Threads> group_;
  const sort_work& work_;
  const sort_round& round_;
  turn_notes& notes_ = *reinterpret_cast<turn_notes*>(target::static_shared<sizeof(turn_notes), 16, turn_notes>());
  int side_ = 0;
  int ticket_ = target::block_index() - target::block_count();
};

}  // namespace cohort::detail
