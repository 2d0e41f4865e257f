// Trials of select and partition, with their results by the standard library.
#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <numeric>
#include <vector>

#include "matrix/trial.hpp"

namespace matrix {
namespace {

// Stretches that are all kept, all left out, or mixed, so that tiles differ in their counts.
std::vector<bool> draw_choices(random& source, std::int64_t rows) {
  std::vector<bool> kept;
  const int stretch_bits = source() % 2 == 0 ? 15 : most_row_bits;
  while (std::ssize(kept) < rows) {
    const std::uint64_t rarity = source() % 2 == 0 ? 2 : 1 + support::random_size(source, 12);
    const bool usual = source() % 2 == 0;
    for (auto left = 1 + support::random_size(source, stretch_bits); left > 0; --left) {
      kept.push_back(usual != (source() % rarity == 0));
    }
  }
  kept.resize(rows);
  return kept;
}

// A set flag has one bit, which a narrower type would lose. A float's is a fraction, and its zero has either sign.
array draw_flags(type of, random& source, const std::vector<bool>& kept) {
  array flags{of, kept.size()};
  for (std::size_t i = 0; i < kept.size(); ++i) {
    const std::uint64_t bit = kept[i] ? std::uint64_t{1} << source() % (8 * of.bytes) : 0;
    flags.set(i, of.is_float() ? value{{}, (source() % 2 == 0 ? 0.5 : -0.5) * (kept[i] ? 1 : 0)} : of_bits(of, bit));
  }
  return flags;
}

void draw_item(random& source, array& items, std::size_t i) {
  const std::uint64_t first = source() % 2 == 0 ? source() : source() % 100;
  items.set_raw(i, {items.of.kind == kind::boolean ? first % 2 : first, source(), source()});
}

bool is_kept(const array& items, std::size_t i) {
  if (items.of.kind == kind::record) return own_keeps(record<std::uint64_t, 1>{{items.last_word(i)}});
  return own_keeps(number_in(items.of, items[i]));
}

}  // namespace

trial draw_selection(const cell& each, random& source, std::int64_t items) {
  const std::size_t columns = each.has_columns ? 1 + support::random_size(source, source() % 4 == 0 ? 15 : 6) : 1;
  const auto kept = draw_choices(source, items / static_cast<std::int64_t>(columns));
  trial made{{each.type, kept.size() * columns}, {each.type, 0}};
  made.columns = columns;
  const bool by_predicate = each.op == op::own;
  if (!by_predicate) made.keys = draw_flags(each.key, source, kept);
  for (std::size_t i = 0; i < made.values.size(); ++i) {
    draw_item(source, made.values, i);
    while (by_predicate && is_kept(made.values, i) != kept[i]) draw_item(source, made.values, i);
  }

  std::vector<std::size_t> rows(kept.size());
  std::iota(rows.begin(), rows.end(), 0);
  const std::size_t count =
      rows.size() - std::ranges::stable_partition(rows, [&](std::size_t row) { return kept[row]; }).size();
  array results{each.type, (each.call == call::select ? count : rows.size()) * columns};
  for (std::size_t i = 0; i < results.size(); ++i)
    results.set_raw(i, made.values.raw(rows[i / columns] * columns + i % columns));
  made.expected = in_any_room(source, results, columns);
  made.expect_count(each, count);
  return made;
}

}  // namespace matrix
