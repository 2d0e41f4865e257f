// A number of items in six bytes, which take one word of a chain where an `index` takes two.
#pragma once

#include <cohort/coop/chain.hpp>
#include <cohort/core/config.hpp>
#include <cohort/group/block.hpp>

namespace cohort::detail {

class tally {
 public:
  COHORT_DEVICE explicit tally(index count)
      : parts_{static_cast<unsigned short>(count), static_cast<unsigned short>(count >> 16),
               static_cast<unsigned short>(count >> 32)} {}

  COHORT_DEVICE index count() const { return index{parts_[2]} << 32 | (unsigned{parts_[1]} << 16 | parts_[0]); }

 private:
  unsigned short parts_[3];
};

struct add_tallies {
  COHORT_DEVICE tally operator()(tally a, tally b) const { return tally{a.count() + b.count()}; }
};

// Posts the tile's count, and gives the sum of the earlier tiles'.
template <int Threads>
COHORT_DEVICE index count_before(block<Threads> group, const chain_link<tally>& link, int count) {
  return chained_prefix(group, link, tally{count}, add_tallies{}, init{tally{0}}).count();
}

}  // namespace cohort::detail
