// The forms that a tile's segments take. apply(f) calls f(segment_of), where segment_of(item) gives a tile_segment.
// walls(word) has a bit for each of 32 items that begins a segment or lies in none, and wanted(own)(i) says whether
// a thread's item lies in one.
#pragma once

#include <cohort/core/config.hpp>
#include <cohort/kernel/segments/marks.hpp>
#include <cohort/kernel/sort/stripes.hpp>
#include <cohort/target/arithmetic.hpp>

namespace cohort::detail {

// A tile that is one segment.
struct whole_tile {
  int size;

  COHORT_DEVICE static bool has_gaps() { return false; }
  COHORT_DEVICE static every_item wanted(const auto& /*own*/) { return {}; }
  COHORT_DEVICE int longest() const { return size; }
  COHORT_DEVICE void apply(auto f) const {
    f([&](int /*item*/) { return tile_segment{0, size}; });
  }
};

// The segments that window_marks has. Only a window can have several.
template <class Marks>
struct marked_tile {
  const Marks& marks;
  bool is_window;

  COHORT_DEVICE bool has_gaps() const { return is_window; }
  COHORT_DEVICE auto wanted(const auto& own) const {
    return [this, &own](int i) { return marks.covers(own.item(i)); };
  }
  COHORT_DEVICE int longest() const { return marks.longest; }
  COHORT_DEVICE unsigned walls(int word) const { return marks.words[word].edges | ~marks.words[word].covered; }
  COHORT_DEVICE void apply(auto f) const { is_window ? f(marks) : whole_tile{marks.size}.apply(f); }
};

// The segments of a tile that holds whole rows of one size.
class tile_rows {
 public:
  COHORT_DEVICE explicit tile_rows(int size) : size_(size), reciprocal_((1U << 31) / static_cast<unsigned>(size) + 1) {}

  COHORT_DEVICE static bool has_gaps() { return false; }
  COHORT_DEVICE static every_item wanted(const auto& /*own*/) { return {}; }
  COHORT_DEVICE int longest() const { return size_; }
  COHORT_DEVICE unsigned walls(int word) const {
    unsigned bits = 0;
    COHORT_NO_UNROLL
    for (int bit = begin_of(32 * word + 31) - 32 * word; bit >= 0; bit -= size_) bits |= 1U << bit;
    return bits;
  }
  COHORT_DEVICE void apply(auto f) const {
    f([&](int item) { return tile_segment{begin_of(item), size_}; });
  }

 private:
  COHORT_DEVICE int begin_of(int item) const {
    return static_cast<int>(target::high_product(2 * static_cast<unsigned>(item), reciprocal_)) * size_;
  }

  int size_;
  unsigned reciprocal_;
};

}  // namespace cohort::detail
