// The cells that a seed draws.
#pragma once

#include <array>
#include <cstdint>
#include <initializer_list>
#include <utility>

#include "matrix/cells.hpp"

namespace matrix {

// The standard engines are not constexpr.
struct dice {
  std::uint64_t state;

  constexpr int below(int bound) {
    state = state * 6364136223846793005U + 1442695040888963407U;
    return static_cast<int>((state >> 33) % bound);
  }
};

struct cell_list {
  std::array<cell, 672> cells{};
  int size = 0;

  constexpr void add(const cell& each) { cells.at(size++) = each; }

  constexpr cell take_any(dice& source) {
    cell& drawn = cells.at(source.below(size));
    return std::exchange(drawn, cells.at(--size));
  }
};

// Every family of folds, histograms and orders, with each type, operator and direction that it takes.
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

// Whether an operator takes a type.
constexpr bool folds(op how, type of) {
  if (of.kind == kind::record) return how == op::own;
  if (how >= op::bit_and_ && how <= op::bit_xor_) return of.is_integral();
  return how != op::mean || of.is_float();
}

inline constexpr int type_count = 16;

// Each type of number, and then records.
constexpr type type_numbered(int number, dice& source) {
  if (number < 8) return {number < 4 ? kind::signed_integer : kind::unsigned_integer, 1 << number % 4};
  if (number < 11) return {kind::floating, 2 << (number - 8)};
  if (number < 13) return number == 11 ? type{kind::bfloat, 2} : type{kind::boolean, 1};
  const int word_bytes = 1 << source.below(4);
  return {kind::record, word_bytes * (1 + source.below(24 / word_bytes)), word_bytes};
}

constexpr type any_type(dice& source) { return type_numbered(source.below(type_count), source); }

constexpr cell with_runs(cell each, type key, dice& source) {
  each.form = form::runs;
  each.key = key;
  each.has_own_equal = key.kind == kind::record || source.below(3) == 0;
  return each;
}

// A reduce_by_key, or a scan within runs.
constexpr cell fold_of_runs(call which, op how, type of, dice& source) {
  const bool reduces = which == call::reduce_by_key;
  cell each = with_drawn_options({reduces ? call::reduce : which, how, of, !reduces && source.below(2) == 0}, source);
  if (reduces) each.call = which;
  if (reduces && how == op::own) each.has_init = source.below(2) == 0;  // No run is empty.
  return with_runs(each, any_type(source), source);
}

// `way` is 0 for a predicate, 1 for flags, and 2 for flags of rows.
constexpr cell filter(call which, type of, int way, dice& source) {
  constexpr std::array flags{type{}, type{}, type{kind::unsigned_integer, 1}, int32, int64, float32};
  return {.call = which,
          .op = way == 0 ? op::own : op::none,
          .type = of,
          .has_columns = way == 2,
          .key = flags.at(source.below(flags.size()))};
}

// Each family of selection, runs and grouping with each type, and reduce_by_key with each operator.
constexpr cell_list selection_cells(dice& source, bool with_means) {
  cell_list list;
  const auto add = [&](cell each) {
    each.has_long_count = source.below(2) == 0 && !each.is_scan();
    list.add(each);
  };
  const auto either = [&](call a, call b) { return source.below(2) == 0 ? a : b; };
  const int operators = static_cast<int>(op::mean) + (with_means ? 1 : 0);
  for (int number = 0; number < type_count; ++number) {
    const type of = type_numbered(number, source);
    const call filters = either(call::select, call::partition), lists = either(call::unique, call::run_length_encode);
    add(filter(filters, of, source.below(3), source));
    const bool widens = lists == call::run_length_encode && source.below(2) == 0;
    add(with_runs({.call = lists, .op = op::none, .type = of, .widens = widens}, of, source));
    for (const call which : {call::reduce_by_key, call::inclusive_scan}) {
      op how = op::none;
      const int choices = which == call::reduce_by_key ? operators : static_cast<int>(op::mean);
      while (how == op::none || !folds(how, of)) how = static_cast<op>(source.below(choices));
      add(fold_of_runs(which, how, of, source));
    }
    if (number < 8) add({.call = call::group_by, .op = op::none, .type = of, .widens = source.below(2) == 0});
  }
  for (int way = 0; way < 3; ++way) {
    for (const call which : {call::select, call::partition}) add(filter(which, any_type(source), way, source));
  }
  for (int how = 0; how < operators; ++how) {
    type of = any_type(source);
    while (!folds(static_cast<op>(how), of)) of = any_type(source);
    add(fold_of_runs(call::reduce_by_key, static_cast<op>(how), of, source));
  }
  return list;
}

// Cells that have shown a fault of a compiler. Every sample starts with them.
inline constexpr std::array known_traps{
    cell{call::inclusive_scan, op::minimum, float32, true, form::offsets},
    cell{call::inclusive_scan, op::maximum, float32, true, form::whole},
    cell{call::reduce, op::own, {kind::record, 3, 1}, false, form::whole, true, true},
};

// The known traps, and then each other cell once, in an order and with options that the seed picks. Every seventh is
// one of selection, so the start of a sample has both kinds.
constexpr cell_list sample(std::uint64_t seed, bool with_means = false) {
  dice source{seed}, selection_source{~seed * 3};
  cell_list core = core_cells(with_means), selections = selection_cells(selection_source, with_means);
  cell_list list;
  for (const cell& each : known_traps) list.add(each);
  while (core.size + selections.size > 0) {
    const bool selects = selections.size > 0 && (list.size % 7 == 6 || core.size == 0);
    list.add(selects ? selections.take_any(selection_source) : with_drawn_options(core.take_any(source), source));
  }
  return list;
}

}  // namespace matrix
