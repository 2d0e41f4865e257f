// Keys that come in runs, and trials of unique, run_length_encode and reduce_by_key.
#include <cstddef>
#include <cstdint>
#include <vector>

#include "matrix/keys.hpp"
#include "matrix/trial.hpp"

namespace matrix {
namespace {

using stress::range;

// Whether key i is in the run of the key before it.
bool continues(const cell& each, const array& keys, std::size_t i) {
  if (keys.of.kind == kind::record) {
    return own_equal(record<std::uint64_t, 1>{{keys.last_word(i - 1)}}, {{keys.last_word(i)}});
  }
  const long double before = number_in(keys.of, keys[i - 1]), own = number_in(keys.of, keys[i]);
  return each.has_own_equal ? own_equal(before, own) : before == own;
}

std::vector<range> runs_in(const cell& each, const array& keys) {
  std::vector<range> runs;
  for (std::int64_t i = 0; i < std::ssize(keys); ++i) {
    if (i == 0 || !continues(each, keys, i)) runs.push_back({i, i});
    ++runs.back().end;
  }
  return runs;
}

// Makes key i the one before it with another sign, or with one other bit.
void vary(random& source, array& keys, std::size_t i) {
  const type of = keys.of;
  raw_item words = keys.raw(i - 1);
  const std::uint64_t bit = of.kind == kind::boolean ? 0 : source() % (8 * of.bytes);
  if (of.kind == kind::signed_integer && source() % 2 == 0) {
    words[0] = 0 - words[0];
  } else if (of.is_float() && source() % 2 == 0) {
    words[0] ^= std::uint64_t{1} << (8 * of.bytes - 1);
  } else {
    words.at(bit / 64) ^= std::uint64_t{1} << bit % 64;
  }
  keys.set_raw(i, words);
}

}  // namespace

// Neighbouring runs differ as little as they can, and the keys of a run as much.
std::vector<range> draw_runs(const cell& each, random& source, std::int64_t rows, trial& made) {
  made.keys = key_source{source, each.key, true}.draw(rows);
  for (const range run : stress::draw_ranges(source, rows)) {
    if (run.begin > 0 && run.begin < run.end && source() % 2 == 0) vary(source, made.keys, run.begin);
    for (std::int64_t i = run.begin + 1; i < run.end; ++i) {
      vary(source, made.keys, i);
      if (!continues(each, made.keys, i)) made.keys.set_raw(i, made.keys.raw(i - 1));
    }
  }
  return runs_in(each, made.keys);
}

trial draw_list_of_runs(const cell& each, random& source, std::int64_t items) {
  trial made = each.is_fold() ? draw_fold(each, source, items) : trial{{each.type, 0}, {each.result(), 0}};
  const auto runs = each.is_fold() ? runs_in(each, made.keys) : draw_runs(each, source, items, made);
  array heads{each.key, runs.size()}, lengths{each.index(), runs.size()};
  for (std::size_t i = 0; i < runs.size(); ++i) {
    heads.set_raw(i, made.keys.raw(runs[i].begin));
    lengths.set(i, of_bits(lengths.of, runs[i].end - runs[i].begin));
  }
  made.second_expected = in_any_room(source, heads);
  if (each.call != call::unique)
    made.expected = in_any_room(source, each.is_fold() ? made.expected : lengths, made.columns);
  made.expect_count(each, runs.size());
  return made;
}

}  // namespace matrix
