// Trials of the histogram, with their counts or sums by a serial loop.
#include <algorithm>
#include <cmath>
#include <limits>
#include <vector>

#include "matrix/trial.hpp"

namespace matrix {
namespace {

// All of them are exact in a float, and whole for integer samples.
std::vector<double> draw_edges(const cell& each, random& source, std::int64_t bins) {
  const double unit = each.type.is_float() ? 0.25 : 1;
  const double step = each.op == op::indices ? 1 : std::ldexp(unit, static_cast<int>(between(source, 0, 2)));
  std::vector edges{each.op == op::indices ? 0 : static_cast<double>(between(source, -20, 5))};
  while (std::ssize(edges) <= bins) {
    edges.push_back(edges.back() + (each.op == op::edges ? unit * static_cast<double>(between(source, 0, 3)) : step));
  }
  return edges;
}

}  // namespace

trial draw_histogram(const cell& each, random& source, std::int64_t items) {
  // Bins take copies of their counters, one block's, several blocks', or a hash table.
  constexpr std::int64_t fewest_bins[]{1, 600, 60'000, 300'000};
  const std::int64_t fewest = fewest_bins[source() % 4];
  const std::int64_t bins = each.has_weights ? draw_scatter_size(source) : between(source, fewest, fewest + 500);
  const auto edges = draw_edges(each, source, bins);
  trial made{{each.type, static_cast<std::size_t>(items)}, {each.result(), static_cast<std::size_t>(bins)}};
  made.edges = {each.edge(), each.op == op::edges ? edges.size() : 2};
  for (std::size_t i = 0; i < made.edges.size(); ++i) {
    made.edges.set(i, of_number(each.edge(), i + 1 < made.edges.size() ? edges[i] : edges.back()));
  }

  if (each.has_weights) made.weights = draw_weights(each, source, items);
  std::vector<value> totals(bins);
  for (std::int64_t i = 0; i < items; ++i) {
    const double drawn = edges[source() % edges.size()] + static_cast<double>(between(source, -4, 4)) / 4;
    const bool is_nan = each.type.is_float() && source() % 64 == 0;
    made.values.set(i, of_number(each.type, is_nan ? std::numeric_limits<double>::quiet_NaN() : drawn));
    const long double sample = number_in(each.type, made.values[i]);
    if (sample >= edges.front() && (sample < edges.back() || (sample == edges.back() && each.op != op::indices))) {
      value& total = totals[std::upper_bound(edges.begin(), edges.end() - 1, sample) - edges.begin() - 1];
      total = combine(op::plus, each.result(), total, each.has_weights ? made.weights[i] : value{{1}});
    }
  }
  for (std::int64_t bin = 0; bin < bins; ++bin) made.expected.set(bin, totals[bin]);
  return made;
}

}  // namespace matrix
