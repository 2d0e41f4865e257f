// The cells of gathering, scattering and ragged rows that a seed draws.
#pragma once

#include <array>
#include <cstdint>
#include <initializer_list>

#include "matrix/sample.hpp"

namespace matrix {

// The types with lower numbers are no records.
inline constexpr int number_type_count = 13;

constexpr type any_number(dice& source) { return type_numbered(source.below(number_type_count), source); }

// Floats are not multiplied, since a row that is picked many times would overflow their product.
constexpr op any_fold(type of, dice& source) {
  if (of.kind == kind::record) return op::own;
  constexpr std::array ops{op::minimum, op::maximum, op::own, op::multiplies, op::bit_and_, op::bit_or_, op::bit_xor_};
  return ops.at(source.below(of.is_float() ? 3 : 7));
}

constexpr form any_form(call which, dice& source) {
  if (which == call::scatter_reduce || which == call::histogram) return form::whole;
  if (which == call::linear_recurrence) return static_cast<form>(source.below(5));
  constexpr std::array forms{form::offsets, form::offsets, form::long_offsets, form::fixed_size,
                             form::bounds,  form::grouped, form::grouped,      form::whole};
  return forms.at(source.below(which >= call::expand ? 7 : 8));
}

constexpr type any_weight(const cell& each, dice& source) {
  if (each.call == call::histogram || each.op == op::mean) return any_number(source);
  if (each.type.kind == kind::boolean || source.below(2) == 0) return each.type;
  return each.type.is_float() ? float32 : type{kind::signed_integer, 1};
}

constexpr cell gather_cell(call which, op how, type of, dice& source) {
  const auto one_in = [&](int bound) { return source.below(bound) == 0; };
  cell each{.call = which, .op = how, .type = of, .form = any_form(which, source), .is_gather = true};
  const bool reduces = each.is_fold(), is_sum = how == op::plus || how == op::mean;
  const bool masks = reduces || which == call::argmin || which == call::argmax || which == call::softmax;
  each.has_columns = which != call::histogram && which != call::segment_ids && (which == call::dot || one_in(2));
  each.widens = of.kind != kind::record && which != call::expand && one_in(3);
  each.reverse = which == call::linear_recurrence && one_in(2);
  each.has_indices = (masks || which == call::dot) && one_in(2);
  each.has_weights = which == call::histogram || each.takes_factors() || (is_sum && one_in(2));
  each.has_where = masks && one_in(2);
  each.has_if_empty = reduces && one_in(3);
  each.has_init = ((reduces && !each.is_statistic()) || which == call::linear_recurrence) && one_in(3);
  if (how == op::own && !each.has_if_empty) each.has_init = true;
  each.is_reproducible = which == call::reduce && is_sum && of.is_float() && one_in(4);

  // With nothing that picks its rows, it would be a cell of the first suite.
  const bool picks = each.has_weights || each.has_where || each.form == form::grouped;
  if (masks && !picks && which < call::scatter_reduce && !each.is_statistic()) each.has_indices = true;

  each.pick = std::array{int32, int32, int64, type{kind::unsigned_integer, 4}}.at(source.below(4));
  each.key = std::array{type{}, type{}, type{kind::unsigned_integer, 1}, int32, float32}.at(source.below(5));
  each.id = one_in(2) ? int32 : type_numbered(source.below(8), source);
  each.weight = any_weight(each, source);
  return each;
}

// Reductions and searches have each type, and other calls drawn ones. Scatters are few, since each has a dozen kernels.
constexpr cell_list gather_sample(std::uint64_t seed) {
  dice source{seed * 5 + 1};
  cell_list drawn;
  const auto add = [&](call which, op how, type of) { drawn.add(gather_cell(which, how, of, source)); };
  constexpr std::array statistics{op::mean, op::variance, op::standard_deviation, op::logsumexp};
  const auto any_float = [&] { return type_numbered(8 + source.below(4), source); };

  for (int number = 0; number < type_count; ++number) {
    const type of = type_numbered(number, source);
    add(call::reduce, any_fold(of, source), of);
    if (of.kind == kind::record) {
      add(call::reduce, op::own, of);
      add(call::expand, op::none, of);
      continue;
    }
    add(call::reduce, op::plus, of);
    add(source.below(2) == 0 ? call::argmin : call::argmax, op::none, of);
    if (of.is_integral()) {
      add(call::reduce, statistics.at(source.below(statistics.size())), of);
      continue;
    }
    for (const op how : statistics) add(call::reduce, how, of);
    add(call::reduce, op::plus, of);
    for (const call which : {call::softmax, call::softmax, call::dot, call::linear_recurrence})
      add(which, op::none, of);
  }
  for (int i = 0; i < 5; ++i) {
    for (const call which : {call::expand, call::dot, call::linear_recurrence})
      add(which, op::none, any_number(source));
    add(call::segment_ids, op::none, int32);
  }
  for (int i = 0; i < 2; ++i) {
    add(call::softmax, op::none, type_numbered(source.below(8), source));
    add(call::scatter_reduce, op::plus, any_float());
    add(call::scatter_reduce, op::own, type_numbered(number_type_count, source));
    const type of = any_number(source);
    add(call::scatter_reduce, any_fold(of, source), of);
  }
  add(call::scatter_reduce, op::plus, type_numbered(source.below(8), source));
  for (const op how : statistics) add(call::scatter_reduce, how, any_float());
  add(call::histogram, op::indices, type_numbered(source.below(8), source));
  for (const op rule : {op::even, op::edges}) add(call::histogram, rule, any_number(source));

  cell_list shuffled;
  while (drawn.size > 0) shuffled.add(drawn.take_any(source));
  return shuffled;
}

}  // namespace matrix
