// Trials of the calls that gather, scatter or spread rows, with their results by a serial loop.
#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <numeric>
#include <optional>
#include <vector>

#include "matrix/trial.hpp"

namespace matrix {
namespace {

using row_list = std::vector<std::size_t>;

// The rows that a call works on, as its options pick, weigh and mask them.
struct sequence {
  const cell& each;
  trial& made;
  std::size_t rows = 0;
  std::size_t heads = 1;  // the weights, or dot products, of a row
  std::vector<row_list> segments{};

  [[nodiscard]] bool has(std::size_t row) const { return !each.has_where || number_in(each.key, made.keys[row]) != 0; }

  [[nodiscard]] value item(std::size_t row, std::size_t column) const {
    return made.values[(each.has_indices ? made.indices[row].words[0] : row) * made.columns + column];
  }

  [[nodiscard]] double number(std::size_t row, std::size_t column) const {
    return static_cast<double>(number_in(each.type, item(row, column)));
  }

  [[nodiscard]] std::size_t head_of(std::size_t row, std::size_t column) const {
    return row * heads + column / (made.columns / heads);
  }

  [[nodiscard]] row_list present(row_list all) const {
    std::erase_if(all, [&](std::size_t row) { return !has(row); });
    return all;
  }
};

// Widths of whole pieces of 16 bytes take other kernels than the rest, and so do those up to 5.
std::size_t draw_columns(random& source) {
  const auto shape = source() % 4;
  if (shape < 2) return between(source, 1, 5);
  return shape == 2 ? 4 << between(source, 0, 7) : 6 + support::random_size(source, 7);
}

void draw_groups_by_ids(sequence& all, random& source) {
  const std::int64_t most = std::int64_t{1 << 18} / static_cast<std::int64_t>(all.made.columns);
  all.segments.resize(std::min(draw_scatter_size(source), most));
  all.made.ids = draw_ids(all.each.id, source, static_cast<std::int64_t>(all.rows), std::ssize(all.segments));
  for (std::size_t row = 0; row < all.rows; ++row) {
    if (const std::uint64_t id = all.made.ids[row].words[0]; id < all.segments.size()) all.segments[id].push_back(row);
  }
}

void draw_ragged_rows(sequence& all, random& source) {
  auto rows = static_cast<std::int64_t>(all.rows);
  const auto ranges = draw_segments(all.each, source, rows, all.made);
  all.rows = rows;
  row_list order(rows);
  std::iota(order.begin(), order.end(), 0);
  if (all.each.form == form::grouped) {
    std::shuffle(order.begin(), order.end(), source);
    all.made.order = {all.each.pick, all.rows};
    for (std::size_t place = 0; place < all.rows; ++place) all.made.order.set(place, {{order[place]}});
  }
  for (const auto [begin, end] : ranges) all.segments.emplace_back(order.begin() + begin, order.begin() + end);
}

// None, few, most or all are set, and a set one has any value but zero.
array draw_flags(type of, random& source, std::size_t rows) {
  constexpr std::uint64_t shares[]{0, 1, 1, 16, 32, 32, 63, 64};
  const std::uint64_t share = shares[source() % std::size(shares)];
  array flags{of, rows};
  for (std::size_t row = 0; row < rows; ++row) {
    const value set = of.is_float() ? value{{}, -0.25} : of_bits(of, std::uint64_t{1} << source() % (8 * of.bytes));
    flags.set(row, source() % 64 < share ? set : value{});
  }
  return flags;
}

// Gives the number of rows of the values. An absent row's index is out of range.
std::size_t draw_indices(const sequence& all, random& source) {
  const auto sources =
      between(source, 1, 2 * static_cast<std::int64_t>(all.rows >> source() % 2 * (source() % 12)) + 1);
  all.made.indices = {all.each.pick, all.rows};
  for (std::size_t row = 0; row < all.rows; ++row) {
    all.made.indices.set(row, of_bits(all.each.pick, all.has(row) ? source() % sources : ~std::uint64_t{0}));
  }
  return sources;
}

void draw_values(const cell& each, random& source, std::size_t rows, trial& made) {
  const op how = each.call == call::argmin   ? op::minimum
                 : each.call == call::argmax ? op::maximum
                 : each.op == op::none       ? op::plus
                                             : each.op;
  data_source data{source, how, each.type};
  const bool is_small = each.is_statistic() || each.call == call::softmax;
  // Far from zero, a naive variance loses its digits and a naive exponential overflows.
  const bool is_far = each.op != op::mean && each.type.kind != kind::boolean && source() % 2 == 0;
  const std::int64_t least = is_far ? 100 : each.type.kind == kind::unsigned_integer ? 0 : -4;
  const std::int64_t span = each.type.kind == kind::boolean ? 4 : 7;
  made.values = {each.type, rows * made.columns};
  for (std::size_t i = 0; i < made.values.size(); ++i) {
    made.values.set(i, is_small ? of_number(each.type, static_cast<double>(between(source, least, least + span)))
                                : data.next(static_cast<std::int64_t>(i / made.columns + i % made.columns)));
  }
  made.init = made.if_empty = {each.result(), 1};
  made.init.set(0, data.next(between(source, 0, static_cast<std::int64_t>(rows))));
  made.if_empty.set(0, each.type.kind == kind::record ? data.next(0) : of_number(each.result(), 77));
}

value fold(const sequence& all, const row_list& rows, std::size_t column) {
  const cell& each = all.each;
  const type of = each.result();
  auto total = each.has_init ? std::optional{all.made.init[0]} : std::nullopt;
  for (const std::size_t row : rows) {
    value term = all.item(row, column);
    if (each.has_weights) term = combine(op::multiplies, of, term, all.made.weights[all.head_of(row, column)]);
    total = total ? combine(each.op, of, *total, term) : term;
  }
  return total.value_or(identity(each.op, of));
}

double sum_of_exponentials(const sequence& all, const row_list& rows, std::size_t column) {
  double sum = 0;
  for (const std::size_t row : rows) sum += std::exp(all.number(row, column));
  return sum;
}

double statistic(const sequence& all, const row_list& rows, std::size_t column) {
  const cell& each = all.each;
  if (each.op == op::logsumexp) return std::log(sum_of_exponentials(all, rows, column));
  if (rows.empty()) return std::numeric_limits<double>::quiet_NaN();
  double sum = 0, weights = 0, squares = 0;
  for (const std::size_t row : rows) {
    const auto weight =
        static_cast<double>(each.has_weights ? number_in(each.weight, all.made.weights[all.head_of(row, column)]) : 1);
    sum += weight * all.number(row, column);
    weights += weight;
  }
  const double mean = sum / weights;
  if (each.op == op::mean) return mean;
  for (const std::size_t row : rows) squares += std::pow(all.number(row, column) - mean, 2);
  const double variance = squares / std::max(weights - all.made.ddof, 0.0);
  return each.op == op::variance ? variance : std::sqrt(variance);
}

value position(const sequence& all, const row_list& rows, std::size_t column) {
  if (rows.empty()) return of_number(all.each.result(), -1);
  std::size_t best = rows[0];
  for (const std::size_t row : rows) {
    if (beats(all.each.call == call::argmax, all.each.type, all.item(best, column), all.item(row, column))) best = row;
  }
  return {{best}};
}

value reduction(const sequence& all, const row_list& rows, std::size_t column) {
  if (rows.empty() && all.each.has_if_empty) return all.made.if_empty[0];
  if (all.each.is_statistic()) return {{}, statistic(all, rows, column)};
  return (all.each.is_fold() ? fold : position)(all, rows, column);
}

void expect_reductions(const sequence& all, std::size_t segment) {
  const row_list rows = all.present(all.segments[segment]);
  for (std::size_t column = 0; column < all.made.columns; ++column) {
    all.made.expected.set(segment * all.made.columns + column, reduction(all, rows, column));
  }
}

void expect_copies(const sequence& all, std::size_t segment) {
  for (const std::size_t row : all.segments[segment]) {
    for (std::size_t column = 0; column < all.made.columns; ++column) {
      all.made.expected.set(row * all.made.columns + column,
                            all.each.call == call::expand ? all.item(segment, column) : value{{segment}});
    }
  }
}

void expect_softmax(const sequence& all, std::size_t segment) {
  const row_list present = all.present(all.segments[segment]);
  for (std::size_t column = 0; column < all.made.columns; ++column) {
    const double sum = sum_of_exponentials(all, present, column);
    for (const std::size_t row : all.segments[segment]) {
      const double share = all.has(row) ? std::exp(all.number(row, column)) / sum : 0;
      all.made.expected.set(row * all.made.columns + column, {{}, share});
    }
  }
}

void expect_dots(const sequence& all, std::size_t segment) {
  const type of = all.each.result();
  const std::size_t columns = all.made.columns;
  for (const std::size_t row : all.segments[segment]) {
    value sum;
    for (std::size_t column = 0; column < columns; ++column) {
      if (column % (columns / all.heads) == 0) sum = {};
      const value product =
          combine(op::multiplies, of, all.made.weights[segment * columns + column], all.item(row, column));
      sum = combine(op::plus, of, sum, product);
      all.made.expected.set(all.head_of(row, column), sum);
    }
  }
}

void expect_recurrence(const sequence& all, std::size_t segment) {
  const type of = all.each.result();
  trial& made = all.made;
  row_list rows = all.segments[segment];
  if (all.each.reverse) std::reverse(rows.begin(), rows.end());
  for (std::size_t column = 0; column < made.columns; ++column) {
    value state = all.each.has_init ? made.init[0] : value{};
    for (const std::size_t row : rows) {
      const std::size_t i = row * made.columns + column;
      const value factor = made.weights[made.weights.size() == 1 ? 0 : i];
      state = combine(op::plus, of, combine(op::multiplies, of, factor, state), made.values[i]);
      made.expected.set(i, state);
    }
  }
}

auto expectation_of(call which) {
  switch (which) {
    case call::expand:
    case call::segment_ids: return expect_copies;
    case call::softmax: return expect_softmax;
    case call::dot: return expect_dots;
    case call::linear_recurrence: return expect_recurrence;
    default: return expect_reductions;
  }
}

std::size_t weight_count(const sequence& all, random& source) {
  if (all.each.call == call::dot) return all.segments.size() * all.made.columns;
  if (all.each.call == call::linear_recurrence) return source() % 4 == 0 ? 1 : all.made.values.size();
  return all.rows * all.heads;
}

// A 16-bit result may be off by one in its last place. A mean's sums are exact, and other sums round at each step.
void allow_rounding(const cell& each, trial& made) {
  const type of = each.result();
  const bool is_half = of == type{kind::floating, 2};
  const double of_floats = each.op == op::mean ? 3e-7 : 1e-4;
  made.relative_error = of.kind == kind::bfloat ? 8e-3 : is_half ? 1e-3 : of.bytes == 4 ? of_floats : 1e-10;
  made.absolute_error = each.op == op::logsumexp ? made.relative_error : is_half ? 1e-7 : 0;
}

}  // namespace

std::int64_t draw_scatter_size(random& source) {
  constexpr std::int64_t bounds[][2]{{1, 40}, {1, 1400}, {1400, 13'000}, {13'000, 70'000}};
  const auto [least, most] = bounds[source() % std::size(bounds)];
  return between(source, least, most);
}

// Sums stay exact in a float, and a recurrence forgets its past only at a rare zero.
array draw_weights(const cell& each, random& source, std::size_t count) {
  const type of = each.weight;
  const bool is_recurrence = each.call == call::linear_recurrence;
  const std::uint64_t rarity = is_recurrence ? 2 + support::random_size(source, 16) : 8;
  const double choices[]{1, -1, 2, 0.5};
  const auto next = [&] {
    if (source() % rarity == 0) return value{};
    if (each.op == op::mean) return of_number(of, static_cast<double>(between(source, 1, 2)));
    return of.is_float() ? value{{}, choices[source() % (is_recurrence ? 2 : 4)]} : of_bits(of, source() | 1);
  };
  array weights{of, count};
  for (std::size_t i = 0; i < count; ++i) weights.set(i, next());
  return weights;
}

trial draw_gather(const cell& each, random& source, std::int64_t items) {
  trial made{{each.type, 0}, {each.result(), 0}};
  if (each.has_columns) made.columns = draw_columns(source);
  sequence all{each, made, items / made.columns};
  if (source() % 2 == 0) all.heads = std::gcd(made.columns, static_cast<std::size_t>(between(source, 1, 12)));
  (each.call == call::scatter_reduce ? draw_groups_by_ids : draw_ragged_rows)(all, source);

  if (each.has_where) made.keys = draw_flags(each.key, source, all.rows);
  const std::size_t sources = each.has_indices ? draw_indices(all, source) : all.rows;
  draw_values(each, source, each.call == call::expand ? all.segments.size() : sources, made);
  if (each.has_weights) made.weights = draw_weights(each, source, weight_count(all, source));
  made.ddof = static_cast<double>(between(source, 0, 3)) / 2;
  if (each.is_statistic() || each.call == call::softmax) allow_rounding(each, made);

  const bool may_be_in_place =
      (each.call == call::softmax && !each.has_indices) || each.call == call::linear_recurrence;
  made.is_in_place = may_be_in_place && each.type == each.result() && source() % 3 == 0;
  const std::size_t rows = each.writes_each_row() ? all.rows : all.segments.size();
  made.expected =
      made.is_in_place ? made.values : array{each.result(), rows * (each.call == call::dot ? all.heads : made.columns)};
  for (std::size_t segment = 0; segment < all.segments.size(); ++segment) expectation_of(each.call)(all, segment);
  return made;
}

}  // namespace matrix
