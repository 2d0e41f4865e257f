// Trials of the sorts, top-k, merges and searches, with their results by the standard library.
#include <algorithm>
#include <bit>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <numeric>
#include <vector>

#include "matrix/keys.hpp"
#include "matrix/trial.hpp"

namespace matrix {
namespace {

using positions = std::vector<std::int64_t>;
using ordinals = std::vector<std::uint64_t>;

// A number that is less for a lesser key. Without a comparator it is the one whose bits co::key_bits counts.
std::uint64_t ordinal_of(const cell& each, const array& keys, std::size_t i) {
  const type of = keys.of;
  if (of.kind == kind::record) return keys.last_word(i) / 2;
  if (each.op == op::own) return std::bit_cast<std::uint64_t>(std::fabs(static_cast<double>(number_in(of, keys[i]))));
  const std::uint64_t bits = keys.raw(i)[0];
  const std::uint64_t sign = std::uint64_t{1} << (8 * of.bytes - 1);
  if (!of.is_float()) return of.kind == kind::signed_integer ? bits ^ sign : bits;
  if (std::isnan(keys[i].real)) return sign | (sign - 1);
  return bits < sign ? sign + bits : sign - (bits - sign);
}

// For each key, a number that is less if it comes earlier.
ordinals ordinals_of(const cell& each, const trial& made, const array& keys) {
  const auto width = made.end_bit - made.first_bit;
  ordinals all(keys.size());
  for (std::size_t i = 0; i < all.size(); ++i) {
    std::uint64_t ordinal = ordinal_of(each, keys, i);
    if (each.has_key_bits) ordinal = width == 0 ? 0 : ordinal << (64 - made.end_bit) >> (64 - width);
    all[i] = each.descends() ? ~ordinal : ordinal;
  }
  return all;
}

positions in_order(const ordinals& all, stress::range rows) {
  positions from(rows.end - rows.begin);
  std::iota(from.begin(), from.end(), rows.begin);
  std::ranges::stable_sort(from, {}, [&](std::int64_t i) { return all[i]; });
  return from;
}

positions in_order(const ordinals& all) { return in_order(all, {0, std::ssize(all)}); }

void gather(const array& items, const positions& from, array& out, std::size_t first = 0) {
  if (items.size() == 0) return;
  for (const std::int64_t i : from) out.set_raw(first++, items.raw(i));
}

void write_indices(const positions& from, array& out, std::size_t first) {
  for (const std::int64_t i : from) out.set(first++, of_bits(out.of, i));
}

array joined(array first, const array& then) {
  first.bytes.insert(first.bytes.end(), then.bytes.begin(), then.bytes.end());
  return first;
}

array sorted(const cell& each, const trial& made, const array& keys) {
  array out = keys;
  gather(keys, in_order(ordinals_of(each, made, keys)), out);
  return out;
}

// None if the cell has no values.
array draw_values(const cell& each, random& source, const array& keys) {
  array values{each.second_result(), each.value_bytes > 0 ? keys.size() : 0};
  for (std::size_t i = 0; i < values.size(); ++i) values.set_raw(i, {source(), source(), source()});
  return values;
}

void draw_sort(const cell& each, random& source, key_source& keys, std::int64_t items, trial& made) {
  const auto ranges = draw_segments(each, source, items, made);
  made.values = keys.draw(items);
  made.carried = draw_values(each, source, made.values);
  made.is_in_place = each.call == call::sort && source() % 3 == 0;
  made.is_second_in_place = source() % 3 == 0;
  made.expected = made.is_in_place ? made.values : array{each.result(), made.values.size()};
  made.second_expected = made.is_second_in_place ? made.carried : array{made.carried.of, made.carried.size()};

  const ordinals all = ordinals_of(each, made, made.values);
  for (const auto rows : ranges) {
    const positions from = in_order(all, rows);
    if (each.call == call::argsort) write_indices(from, made.expected, rows.begin);
    if (each.call == call::sort) gather(made.values, from, made.expected, rows.begin);
    gather(made.carried, from, made.second_expected, rows.begin);
  }
}

void draw_top_k(const cell& each, random& source, key_source& keys, std::int64_t items, trial& made) {
  const auto ranges = draw_segments(each, source, items, made);
  made.values = keys.draw(items);
  made.init = keys.draw(1);
  const std::int64_t most = (2 * items + 4096) / std::max<std::int64_t>(std::ssize(ranges), 1);
  made.k = std::min<std::int64_t>(support::random_size(source, source() % 2 == 0 ? 7 : most_row_bits), most + 1);
  made.expected = {each.type, ranges.size() * made.k};
  made.second_expected = {each.index(), made.expected.size()};
  if (each.has_init) gather(made.init, positions(made.expected.size(), 0), made.expected);

  const ordinals all = ordinals_of(each, made, made.values);
  for (std::size_t s = 0; s < ranges.size(); ++s) {
    positions from = in_order(all, ranges[s]);
    from.resize(std::min<std::size_t>(from.size(), made.k));
    gather(made.values, from, made.expected, s * made.k);
    from.resize(made.k, -1);
    write_indices(from, made.second_expected, s * made.k);
  }
}

// Of similar sizes, or with one far shorter than the other.
void draw_two(random& source, key_source& keys, std::int64_t items, trial& made) {
  std::int64_t first = between(source, 0, source() % 2 == 0 ? items : items >> between(source, 0, 16));
  if (source() % 2 == 0) first = items - first;
  made.values = keys.draw(first);
  made.other_keys = keys.draw(items - first);
}

void draw_merge(const cell& each, random& source, trial& made) {
  made.values = sorted(each, made, made.values);
  made.other_keys = sorted(each, made, made.other_keys);
  made.carried = draw_values(each, source, made.values);
  made.other_carried = draw_values(each, source, made.other_keys);

  const array keys = joined(made.values, made.other_keys), values = joined(made.carried, made.other_carried);
  const positions from = in_order(ordinals_of(each, made, keys));
  made.expected = keys;
  made.second_expected = values;
  gather(keys, from, made.expected);
  gather(values, from, made.second_expected);
}

void draw_search(const cell& each, random& source, trial& made) {
  made.values = sorted(each, made, made.values);
  if (source() % 2 == 0) made.other_keys = sorted(each, made, made.other_keys);

  const ordinals all = ordinals_of(each, made, made.values);
  positions found;
  for (const std::uint64_t needle : ordinals_of(each, made, made.other_keys)) {
    const auto equal = std::ranges::equal_range(all, needle);
    found.push_back((each.call == call::lower_bound ? equal.begin() : equal.end()) - all.begin());
  }
  made.expected = {each.index(), found.size()};
  write_indices(found, made.expected, 0);
}

}  // namespace

trial draw_order(const cell& each, random& source, std::int64_t items) {
  trial made{{each.type, 0}, {each.result(), 0}};
  key_source keys{source, each.type, each.op != op::own};
  made.first_bit = between(source, 0, 8 * each.type.bytes - 1);
  made.end_bit = between(source, made.first_bit, 8LL * each.type.bytes);
  if (each.is_sort()) {
    draw_sort(each, source, keys, items, made);
  } else if (each.call == call::top_k) {
    draw_top_k(each, source, keys, items, made);
  } else {
    draw_two(source, keys, items, made);
    (each.is_search() ? draw_search : draw_merge)(each, source, made);
  }
  return made;
}

}  // namespace matrix
