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
  static constexpr index most_blocks = 0xffff;

  target::signal* word;

  // Every thread calls both, in this order. Work between the two hides the first one's latency.
  template <int Threads>
  COHORT_DEVICE void enter(block<Threads> group) const {
    if (group.rank() != Threads - 1) return;
    const target::signal found = target::read_signal(word);
    if ((found ^ tag) > most_blocks) target::replace_if(word, found, tag);
  }

  // The last block sees what all others wrote before this call.
  template <int Threads>
  COHORT_DEVICE bool is_last(block<Threads> group) const {
    bool& last = *reinterpret_cast<bool*>(target::static_shared<1, 1, arrivals>());
    group.sync();
    if (group.rank() == Threads - 1) {
      last = target::count_in(word) == tag + static_cast<unsigned>(target::block_count() - 1);
      if (last) target::write_signal(word, 0);
    }
    group.sync();
    return last;
  }

 private:
  static constexpr target::signal tag = 0xb5a3'1c96'e24d'0000;
};

}  // namespace cohort::detail
