// Tells a block that it is the last of its grid to finish, so that it can join the results with no second launch.
#pragma once

#include <cohort/core/config.hpp>
#include <cohort/group/block.hpp>
#include <cohort/target/memory.hpp>
#include <cohort/target/signals.hpp>

namespace cohort::detail {

// A count in workspace that may hold anything, since clearing it would take a launch too. Its high 48 bits hold a tag
// while the kernel runs: the first block to find none writes it, and the last block removes it. No block waits.
struct arrivals {
  static constexpr index most_blocks = 0x7fff;

  target::signal* word;

  // Every thread calls this, and later is_last or leave_early. Work between the two hides this one's latency.
  template <int Threads>
  COHORT_DEVICE void enter(block<Threads> group) const {
    if (group.rank() != Threads - 1) return;
    const target::signal found = target::read_signal(word);
    if ((found ^ tag) > (anything_left | count_mask)) target::replace_if(word, found, tag);
  }

  // The last block sees what all others wrote before this call. A word may also serve just some of the grid's blocks.
  template <int Threads>
  COHORT_DEVICE bool is_last(block<Threads> group, int blocks = target::block_count()) const {
    group.sync();
    if (group.rank() == Threads - 1) joins() = is_final(count_in(blocks), blocks);
    group.sync();
    return joins();
  }

  // A block that knows whether it will leave anything to join says so from its last thread. If it will not, it counts
  // as finished at once, and its end waits for no fence. After a barrier, joins() says if the join still falls to it.
  COHORT_DEVICE void will_leave_something() const { target::set_bits(word, anything_left); }
  COHORT_DEVICE void leave_early() const {
    const target::signal before = count_in(target::block_count());
    joins() = is_final(before, target::block_count()) && (before & anything_left) != 0;
  }

  COHORT_DEVICE static bool& joins() { return *reinterpret_cast<bool*>(target::static_shared<1, 1, arrivals>()); }

 private:
  static constexpr target::signal tag = 0xb5a3'1c96'e24d'0000;
  static constexpr target::signal anything_left = 0x8000;
  static constexpr target::signal count_mask = most_blocks;

  COHORT_DEVICE static bool is_final(target::signal before, int blocks) {
    return static_cast<int>(before & count_mask) == blocks - 1;
  }

  COHORT_DEVICE target::signal count_in(int blocks) const {
    const target::signal before = target::count_in(word);
    if (is_final(before, blocks)) target::write_signal(word, 0);
    return before;
  }
};

}  // namespace cohort::detail
