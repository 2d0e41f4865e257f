// Trials of adjacent_difference, with their results by a serial loop.
#include "matrix/trial.hpp"

namespace matrix {

trial draw_differences(const cell& each, random& source, std::int64_t items) {
  const std::int64_t columns = each.has_columns ? 1 + support::random_size(source, 7) : 1;
  items -= items % columns;
  const type of = each.result();
  trial made{{each.type, static_cast<std::size_t>(items)}, {of, static_cast<std::size_t>(items)}};
  made.columns = columns;
  data_source data{source, each.op, each.type};
  for (std::int64_t i = 0; i < items; ++i) made.values.set(i, data.next(i));

  const auto apply = [&](const value& a, const value& b) {
    if (each.op == op::own) return combine(each.op, of, a, b);
    return of.is_float() ? value{{}, a.real - b.real} : of_bits(of, a.words[0] - b.words[0]);
  };
  for (std::int64_t i = 0; i < items; ++i) {
    const std::int64_t other = each.reverse ? i + columns : i - columns;
    made.expected.set(i, other >= 0 && other < items ? apply(made.values[i], made.values[other]) : made.values[i]);
  }
  return made;
}

}  // namespace matrix
