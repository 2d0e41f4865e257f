// The words that a tile's sort keeps about each key and bin.
#pragma once

#include <cohort/core/config.hpp>

namespace cohort::detail {

struct halves {
  unsigned bits;

  COHORT_DEVICE static unsigned of(unsigned low, unsigned high) { return low + (high << 16); }
  COHORT_DEVICE unsigned low() const { return bits & 0xffff; }
  COHORT_DEVICE unsigned high() const { return bits >> 16; }
};

// A stretch of the tile: a segment, or the keys of a bin.
struct tile_stretch : halves {
  COHORT_DEVICE unsigned begin() const { return low(); }
  COHORT_DEVICE unsigned size() const { return high(); }
};

inline constexpr unsigned no_item = 0x8000;

// A key's bin and its slot there. An item in no segment has a bin to itself.
template <bool HasGaps>
struct bin_ticket : halves {
  COHORT_DEVICE unsigned bin() const { return bits & (no_item - 1); }
  COHORT_DEVICE bool is_item() const { return !HasGaps || (bits & no_item) == 0; }
  COHORT_DEVICE unsigned slot() const { return high(); }
};

// A key's slot, and the count of its bin, which is 0 for an item in no segment. In a register, `link` is the key's
// place among the bins. Beside the key there, it is the key's origin.
struct bin_tag {
  static constexpr int count_bits = 9;
  static constexpr unsigned count_mask = (1U << count_bits) - 1;
  unsigned bits;

  COHORT_DEVICE static unsigned of(unsigned link, unsigned slot, unsigned count) {
    return (link << 2 * count_bits) + (slot << count_bits) + count;
  }
  COHORT_DEVICE bin_tag with_link(unsigned other) const { return {(bits & (of(1, 0, 0) - 1)) | of(other, 0, 0)}; }
  COHORT_DEVICE int link() const { return static_cast<int>(bits >> 2 * count_bits); }
  COHORT_DEVICE int slot() const { return static_cast<int>(bits >> count_bits & count_mask); }
  COHORT_DEVICE int count() const { return static_cast<int>(bits & count_mask); }
};

}  // namespace cohort::detail
