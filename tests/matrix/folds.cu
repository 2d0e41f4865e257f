// Trials of reductions, scans, argmin and argmax, with their results by a serial loop.
#include <optional>
#include <vector>

#include "matrix/trial.hpp"
#include "stress/segments.hpp"

namespace matrix {
namespace {

using stress::range;

// The fold of one column of a segment. A scan's results are written on the way.
value fold(const cell& each, trial& made, range rows, std::size_t column) {
  const type of = each.result();
  auto total = each.has_init ? std::optional{made.init[0]} : std::nullopt;
  const auto so_far = [&] { return total.value_or(identity(each.op, of)); };
  for (std::int64_t step = 0; step < rows.end - rows.begin; ++step) {
    const std::size_t i = (each.reverse ? rows.end - 1 - step : rows.begin + step) * made.columns + column;
    if (each.call == call::exclusive_scan) made.expected.set(i, so_far());
    total = total ? combine(each.op, of, *total, made.values[i]) : made.values[i];
    if (each.call == call::inclusive_scan) made.expected.set(i, so_far());
  }
  if (each.op != op::mean) return so_far();
  const double mean = so_far().real / static_cast<double>(rows.end - rows.begin);
  return {{}, of.bytes == 8 ? mean : static_cast<float>(mean)};
}

value position(const cell& each, const trial& made, range rows, std::size_t column) {
  const auto at = [&](std::int64_t row) { return made.values[row * made.columns + column]; };
  std::int64_t best = -1;
  for (std::int64_t row = rows.begin; row < rows.end; ++row) {
    if (best < 0 || beats(each.call == call::argmax, each.type, at(best), at(row))) best = row;
  }
  return of_bits(each.result(), best);
}

}  // namespace

trial draw_fold(const cell& each, random& source, std::int64_t items) {
  trial made{{each.type, 0}, {each.result(), 0}};
  // Up to 5 columns take other kernels than more do.
  if (each.has_columns) made.columns = source() % 2 == 0 ? between(source, 1, 5) : 6 + support::random_size(source, 7);
  auto rows = static_cast<std::int64_t>(items / made.columns);
  const auto ranges = draw_segments(each, source, rows, made);

  data_source data{source, each.is_fold() ? each.op : each.call == call::argmin ? op::minimum : op::maximum, each.type};
  made.values = {each.type, rows * made.columns};
  for (std::size_t i = 0; i < made.values.size(); ++i) {
    made.values.set(i, data.next(static_cast<std::int64_t>(i / made.columns + i % made.columns)));
  }
  made.init = {each.result(), 1};
  made.init.set(0, data.next(between(source, 0, rows)));

  made.is_in_place = each.is_scan() && each.type == each.result() && source() % 3 == 0;
  made.expected =
      made.is_in_place ? made.values : array{each.result(), (each.is_scan() ? rows : ranges.size()) * made.columns};
  for (std::size_t i = 0; i < ranges.size() * made.columns; ++i) {
    const range segment = ranges[i / made.columns];
    const std::size_t column = i % made.columns;
    const value result = each.is_fold() ? fold(each, made, segment, column) : position(each, made, segment, column);
    if (!each.is_scan()) made.expected.set(i, result);
  }
  return made;
}

}  // namespace matrix
