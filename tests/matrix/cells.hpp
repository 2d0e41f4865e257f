// The cells of the matrix: each is one choice of call, operator, type and options, and so has kernels of its own.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <initializer_list>
#include <utility>

namespace matrix {

// NOLINTBEGIN(performance-enum-size)
enum class call {
  reduce,
  inclusive_scan,
  exclusive_scan,
  argmin,
  argmax,
  histogram,
  adjacent_difference,
  sort,
  argsort,
  top_k,
  merge,
  lower_bound,
  upper_bound
};

// For a histogram, the rule of its bins. For a call that orders keys, `own` is a comparator.
enum class op {
  plus,
  multiplies,
  minimum,
  maximum,
  bit_and_,
  bit_or_,
  bit_xor_,
  own,
  mean,
  none,
  indices,
  even,
  edges
};

enum class kind { boolean, signed_integer, unsigned_integer, floating, bfloat, record };

enum class form { whole, offsets, long_offsets, fixed_size, bounds };
// NOLINTEND(performance-enum-size)

inline constexpr const char* call_names[]{"reduce",    "inclusive_scan",      "exclusive_scan", "argmin",  "argmax",
                                          "histogram", "adjacent_difference", "sort",           "argsort", "top_k",
                                          "merge",     "lower_bound",         "upper_bound"};

struct type {
  matrix::kind kind;
  int bytes;
  int word_bytes;  // its alignment

  constexpr type(matrix::kind of = kind::boolean, int size = 1, int word_size = 0)
      : kind(of), bytes(size), word_bytes(word_size > 0 ? word_size : size) {}

  friend constexpr bool operator==(const type&, const type&) = default;

  [[nodiscard]] constexpr bool is_float() const { return kind == kind::floating || kind == kind::bfloat; }
  [[nodiscard]] constexpr bool is_integral() const { return kind <= kind::unsigned_integer; }
};

inline constexpr type int32{kind::signed_integer, 4}, int64{kind::signed_integer, 8};
inline constexpr type float32{kind::floating, 4}, float64{kind::floating, 8};

struct cell {
  matrix::call call = call::reduce;
  matrix::op op = op::plus;
  matrix::type type{};
  bool reverse = false;  // For a call that orders keys, the direction that is not its default.
  matrix::form form = form::whole;
  bool has_columns = false;
  bool has_init = false;  // For top-k, co::fill.
  bool widens = false;    // The output has a wider type.
  bool is_reproducible = false;
  int value_bytes = 0;  // of what moves with each key
  bool has_key_bits = false;

  [[nodiscard]] constexpr bool is_scan() const { return call == call::inclusive_scan || call == call::exclusive_scan; }
  [[nodiscard]] constexpr bool is_fold() const { return call == call::reduce || is_scan(); }
  [[nodiscard]] constexpr bool orders_keys() const { return call >= call::sort; }
  [[nodiscard]] constexpr bool is_sort() const { return call == call::sort || call == call::argsort; }
  [[nodiscard]] constexpr bool is_search() const { return call == call::lower_bound || call == call::upper_bound; }
  [[nodiscard]] constexpr bool descends() const { return reverse != (call == call::top_k); }

  [[nodiscard]] constexpr matrix::type index() const { return widens ? int64 : int32; }

  // Of a sort's or merge's values, or of the indices of top-k.
  [[nodiscard]] constexpr matrix::type second_result() const {
    if (value_bytes == 0) return index();
    const int word_bytes = std::min(value_bytes & -value_bytes, 8);
    return {word_bytes == value_bytes ? kind::unsigned_integer : kind::record, value_bytes, word_bytes};
  }

  [[nodiscard]] constexpr matrix::type result() const {
    if (call == call::sort || call == call::top_k || call == call::merge) return type;
    if (!is_fold() && call != call::adjacent_difference) return index();
    if (!widens) return type;
    if (type.is_float()) return type.bytes == 2 ? float32 : float64;
    return {type.kind == kind::unsigned_integer ? kind::unsigned_integer : kind::signed_integer, 8};
  }

  [[nodiscard]] constexpr matrix::type offset() const { return form == form::long_offsets ? int64 : int32; }

  // Of a histogram's range or edges.
  [[nodiscard]] constexpr matrix::type edge() const {
    return op == op::even ? (type.is_float() ? float64 : int64) : (type.is_float() ? float32 : int32);
  }
};

// The standard engines are not constexpr.
struct dice {
  std::uint64_t state;

  constexpr int below(int bound) {
    state = state * 6364136223846793005U + 1442695040888963407U;
    return static_cast<int>((state >> 33) % bound);
  }
};

struct cell_list {
  std::array<cell, 576> cells{};
  int size = 0;

  constexpr void add(const cell& each) { cells.at(size++) = each; }
};

// Every family of calls, with each type, operator and direction that it takes.
constexpr cell_list core_cells(bool with_means) {
  cell_list list;
  const auto add_folds = [&](op how, type of) {
    list.add({call::reduce, how, of});
    for (const bool reverse : {false, true}) list.add({call::inclusive_scan, how, of, reverse});
  };
  const auto add_number = [&](type of) {
    for (const call each : {call::sort, call::argsort, call::top_k, call::merge, call::lower_bound}) {
      list.add({each, op::none, of});
    }
    list.add({call::sort, op::none, of, false, form::offsets});
    for (const op how : {op::plus, op::multiplies, op::minimum, op::maximum, op::own}) add_folds(how, of);
    for (const call search : {call::argmin, call::argmax}) list.add({search, op::none, of});
    for (const op rule : {op::even, op::edges}) list.add({call::histogram, rule, of});
    list.add({call::adjacent_difference, op::none, of});
    if (of.is_integral()) {
      for (const op how : {op::bit_and_, op::bit_or_, op::bit_xor_}) add_folds(how, of);
      list.add({call::histogram, op::indices, of});
    } else if (with_means) {
      list.add({call::reduce, op::mean, of});
    }
  };
  add_number({kind::boolean, 1});
  add_number({kind::bfloat, 2});
  for (const int bytes : {1, 2, 4, 8}) {
    add_number({kind::signed_integer, bytes});
    add_number({kind::unsigned_integer, bytes});
    if (bytes > 1) add_number({kind::floating, bytes});
  }
  for (int bytes = 1; bytes <= 24; ++bytes) {
    add_folds(op::own, {kind::record, bytes, 1});
    list.add({call::adjacent_difference, op::own, {kind::record, bytes, 1}});
  }
  for (const type of : {int32, float64, type{kind::record, 3, 1}, type{kind::record, 24, 1}}) {
    for (const call each : {call::sort, call::top_k, call::merge, call::lower_bound}) list.add({each, op::own, of});
    list.add({call::sort, op::own, of, false, form::offsets});
  }
  return list;
}

constexpr cell with_drawn_order(cell each, dice& source) {
  const bool is_segmented_sort = each.form != form::whole;
  if (is_segmented_sort) each.form = static_cast<form>(1 + source.below(4));
  if (each.call == call::top_k) each.form = static_cast<form>(source.below(5));
  if (each.call == call::sort && (is_segmented_sort || each.op == op::own) && source.below(3) == 0) {
    each.call = call::argsort;
  }
  if (each.is_search() && source.below(2) == 0) each.call = call::upper_bound;
  if ((each.call == call::sort || each.call == call::merge) && source.below(2) == 0) {
    each.value_bytes = std::array{1, 2, 3, 4, 4, 8, 12, 24}.at(source.below(8));
  }
  each.reverse = source.below(2) == 0;
  each.widens = each.call != call::sort && each.call != call::merge && source.below(2) == 0;
  each.has_init = each.call == call::top_k && source.below(2) == 0;
  each.has_key_bits = each.call != call::top_k && each.op == op::none && source.below(5) == 0;
  return each;
}

constexpr cell with_drawn_options(cell each, dice& source) {
  const bool is_record = each.type.kind == kind::record;
  while (is_record && each.type.word_bytes < 8 && each.type.bytes % (2 * each.type.word_bytes) == 0 &&
         source.below(4) > 0) {
    each.type.word_bytes *= 2;
  }
  if (each.orders_keys()) return with_drawn_order(each, source);
  each.widens = !is_record && source.below(3) == 0;
  if (each.call == call::histogram) return each;
  if (each.is_scan() && source.below(2) == 0) each.call = call::exclusive_scan;
  each.has_columns = source.below(3) == 0;
  if (each.call == call::adjacent_difference) {
    each.reverse = source.below(2) == 0;
    return each;
  }
  each.form = static_cast<form>(source.below(5));
  const bool needs_init = each.op == op::own && each.call != call::inclusive_scan;
  each.has_init = needs_init || (each.is_fold() && each.op != op::mean && source.below(3) == 0);
  each.is_reproducible =
      each.call == call::reduce && each.op == op::plus && each.type.is_float() && source.below(2) == 0;
  return each;
}

// Cells that have shown a fault of a compiler. Every sample starts with them.
inline constexpr std::array known_traps{
    cell{call::inclusive_scan, op::minimum, float32, true, form::offsets},
    cell{call::inclusive_scan, op::maximum, float32, true, form::whole},
    cell{call::reduce, op::own, {kind::record, 3, 1}, false, form::whole, true, true},
};

// The known traps, and then each core cell once, in an order and with options that the seed picks.
constexpr cell_list sample(std::uint64_t seed, bool with_means = false) {
  dice source{seed};
  cell_list core = core_cells(with_means);
  cell_list list;
  for (const cell& each : known_traps) list.add(each);
  for (int left = core.size; left > 0; --left) {
    cell& drawn = core.cells.at(source.below(left));
    list.add(with_drawn_options(std::exchange(drawn, core.cells.at(left - 1)), source));
  }
  return list;
}

}  // namespace matrix
