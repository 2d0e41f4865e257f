// Random segments in each form that a call takes. A form has the `ranges` it stands for and the call's `arguments`.
#pragma once

#include <algorithm>
#include <cmath>
#include <limits>
#include <random>
#include <tuple>
#include <utility>
#include <vector>

#include "stress/trial.hpp"

namespace stress {

struct range {
  int64_t begin, end;
};

struct segments {
  std::vector<range> ranges;
  bool are_valid = true;  // Bad ones give unspecified values, but no hang and no access outside the arrays.
};

// Offsets from 0 to `rows`, or over a part of that.
inline std::vector<int64_t> draw_offsets(random& source, int64_t rows) {
  const int64_t first = source() % 3 == 0 ? between(source, 0, rows) : 0;
  const int64_t last = source() % 3 == 0 ? between(source, first, rows) : rows;
  const auto shape = source() % 6;
  if (shape == 0) return support::random_offsets<int64_t>(source, first, last);

  const int64_t scale = 2 + support::random_size(source, source() % 2 == 0 ? 6 : 16);
  const auto next_length = [&]() -> int64_t {
    if (shape == 1) return scale - 1;
    if (shape == 2) return between(source, 0, scale);
    if (shape == 3) return source() % 10 == 0 ? between(source, 1, 20 * scale) : 0;
    if (shape == 4) return source() % 2000 == 0 ? between(source, 0, rows) : between(source, 0, 4);
    return static_cast<int64_t>(std::pow(std::uniform_real_distribution{1e-12, 1.0}(source), -1 / 1.1));
  };
  const auto empty_ones = [&] { return source() % 4 == 0 ? support::random_size(source, 11) : 0; };
  std::vector<int64_t> offsets(1 + empty_ones(), first);
  while (offsets.back() < last) offsets.push_back(std::min(offsets.back() + next_length(), last));
  offsets.insert(offsets.end(), empty_ones(), last);
  return offsets;
}

inline std::vector<range> draw_ranges(random& source, int64_t rows) {
  const auto offsets = draw_offsets(source, rows);
  std::vector<range> ranges(offsets.size() - 1);
  for (std::size_t s = 0; s < ranges.size(); ++s) ranges[s] = {offsets[s], offsets[s + 1]};
  return ranges;
}

inline std::vector<range> scattered_ranges(random& source, int64_t rows, bool may_overlap) {
  auto all = draw_ranges(source, rows);
  if (source() % 2 == 0) std::erase_if(all, [&](range) { return source() % 4 == 0; });
  if (may_overlap && source() % 2 == 0) {
    for (range& each : all) {
      const int64_t shift = between(source, -each.begin, rows - each.end);
      each = {each.begin + shift, each.end + shift};
    }
    all.insert(all.end(), between(source, 0, 2), {0, rows});
  }
  if (source() % 2 == 0) std::shuffle(all.begin(), all.end(), source);
  return all;
}

// Narrow offsets cover the rows that they can name.
template <class Offset>
int64_t within_reach(int64_t rows) {
  return std::cmp_less(rows, std::numeric_limits<Offset>::max()) ? rows : std::numeric_limits<Offset>::max();
}

template <class Offset>
placed<Offset> place_offsets(random& source, std::vector<Offset> offsets, int64_t rows, bool are_valid) {
  for (auto faults = are_valid || offsets.empty() ? 0 : between(source, 1, 4); faults > 0; --faults) {
    const Offset bad[] = {static_cast<Offset>(between(source, -rows, 2 * rows)), static_cast<Offset>(source()),
                          std::numeric_limits<Offset>::min(), std::numeric_limits<Offset>::max()};
    const Offset chosen = bad[source() % 4];
    offsets[source() % offsets.size()] = chosen;
  }
  return {source, offsets};
}

struct whole : segments {
  whole(random& /*source*/, matrix& shape, bool /*may_overlap*/) : segments{{{0, shape.rows}}} {}

  static std::tuple<> arguments() { return {}; }
};

// Trims the rows to a whole number of segments.
class by_size : public segments {
 public:
  by_size(random& source, matrix& shape, bool /*may_overlap*/)
      : size_(std::clamp<int64_t>(support::random_size(source, 14), 1, std::max<int64_t>(shape.rows, 1))) {
    shape.rows -= shape.rows % size_;
    for (int64_t row = 0; row < shape.rows; row += size_) ranges.push_back({row, row + size_});
  }

  [[nodiscard]] auto arguments() const { return std::tuple{co::fixed_size{size_}}; }

 private:
  int64_t size_;
};

template <class Offset>
class by_offsets : public segments {
 public:
  by_offsets(random& source, matrix& shape, bool /*may_overlap*/)
      : segments{draw_ranges(source, within_reach<Offset>(shape.rows)), source() % 12 != 0},
        offsets_(place_offsets(source, listed(), shape.rows, are_valid)) {}

  auto arguments() { return std::tuple{offsets_.view()}; }

 private:
  [[nodiscard]] std::vector<Offset> listed() const {
    std::vector<Offset> offsets{static_cast<Offset>(ranges.empty() ? 0 : ranges[0].begin)};
    for (const range& each : ranges) offsets.push_back(static_cast<Offset>(each.end));
    return offsets;
  }

  placed<Offset> offsets_;
};

template <class Offset>
class by_bounds : public segments {
 public:
  by_bounds(random& source, matrix& shape, bool may_overlap)
      : segments{scattered_ranges(source, within_reach<Offset>(shape.rows), may_overlap), source() % 12 != 0},
        begins_(place_offsets(source, listed(&range::begin), shape.rows, are_valid)),
        ends_(place_offsets(source, listed(&range::end), shape.rows, are_valid)) {}

  auto arguments() { return std::tuple{co::bounds{begins_.view(), ends_.view()}}; }

 private:
  [[nodiscard]] std::vector<Offset> listed(int64_t range::* side) const {
    std::vector<Offset> sides(ranges.size());
    for (std::size_t s = 0; s < sides.size(); ++s) sides[s] = static_cast<Offset>(ranges[s].*side);
    return sides;
  }

  placed<Offset> begins_, ends_;
};

}  // namespace stress
