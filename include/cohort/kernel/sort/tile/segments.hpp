// The forms that a tile's segments take. apply(f) calls f(segment_of), where segment_of(item) gives a tile_segment.
#pragma once

#include <cohort/core/config.hpp>
#include <cohort/kernel/segments/marks.hpp>
#include <cohort/target/arithmetic.hpp>

namespace cohort::detail {

// The segments of a tile: one for all items, or else those that `marks` has.
template <class Marks = absent>
struct whole_or_marked {
  int size;
  const Marks* marks = nullptr;

  COHORT_DEVICE bool has_gaps() const { return is_given<Marks> && marks != nullptr; }
  COHORT_DEVICE void apply(auto f) const {
    if constexpr (is_given<Marks>) {
      if (has_gaps()) return f(*marks);
    }
    f([&](int /*item*/) { return tile_segment{0, size}; });
  }
};

// The segments of a tile that holds whole rows of one size.
class tile_rows {
 public:
  COHORT_DEVICE explicit tile_rows(int size) : size_(size), reciprocal_((1U << 31) / static_cast<unsigned>(size) + 1) {}

  COHORT_DEVICE static bool has_gaps() { return false; }
  COHORT_DEVICE void apply(auto f) const {
    f([&](int item) {
      return tile_segment{static_cast<int>(target::high_product(2 * static_cast<unsigned>(item), reciprocal_)) * size_,
                          size_};
    });
  }

 private:
  int size_;
  unsigned reciprocal_;
};

}  // namespace cohort::detail
