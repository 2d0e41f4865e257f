// A cell as a C++ call, which the compiler of this unit turns into kernels.
#pragma once

#include <cuda_bf16.h>
#include <cuda_fp16.h>

#include <cstdint>
#include <tuple>
#include <type_traits>
#include <utility>

#include <cohort/cohort.hpp>

#include "matrix/gather_sample.hpp"
#include "matrix/own_operators.hpp"
#include "matrix/runner.hpp"
#include "matrix/sample.hpp"

namespace matrix {

namespace co = cohort;

template <kind Kind, int Bytes, int WordBytes = Bytes>
auto example_of() {
  using word = co::detail::unsigned_of_size<WordBytes>;
  if constexpr (Kind == kind::record) {
    return record<word, Bytes / WordBytes>{};
  } else if constexpr (Kind == kind::floating) {
    return std::get<Bytes / 4>(std::tuple<__half, float, double>{});
  } else {
    return std::get<static_cast<int>(Kind)>(std::tuple<bool, std::make_signed_t<word>, word, word, __nv_bfloat16>{});
  }
}

struct own_operator {
  template <class T>
  __device__ T operator()(const T& first, const T& then) const {
    return own(first, then);
  }
};

struct own_comparator {
  template <class T>
  __device__ bool operator()(const T& a, const T& b) const {
    return own_less(a, b);
  }
};

struct own_equality {
  template <class T>
  __device__ bool operator()(const T& a, const T& b) const {
    return own_equal(a, b);
  }
};

struct own_predicate {
  template <class T>
  __device__ bool operator()(const T& item) const {
    return own_keeps(item);
  }
};

template <class T>
auto view_of(const cohort_output& array) {
  return co::view{static_cast<T*>(array.data), array.count};
}

template <class T>
auto view_of(const cohort_input& array) {
  return co::view{static_cast<const T*>(array.data), array.count};
}

// A tuple of what make() gives, or an empty one.
template <bool Wanted, class Make>
auto only_if(Make make) {
  if constexpr (Wanted) {
    return std::tuple{make()};
  } else {
    return std::tuple{};
  }
}

template <call Call, form Form, bool ByKey>
auto algorithm_of() {
  namespace device = co::device;
  constexpr auto place = static_cast<int>(Call);
  if constexpr (Call >= call::select) {
    return std::get<place - static_cast<int>(call::select)>(std::tuple{device::select, device::partition,
                                                                       device::unique, device::run_length_encode,
                                                                       device::reduce_by_key, device::group_by});
  } else if constexpr (ByKey) {
    return std::get < Call == call::merge
               ? 2
               : Form != form::whole >
                             (std::tuple{device::sort_by_key, device::segmented_sort_by_key, device::merge_by_key});
  } else if constexpr (Form == form::whole) {
    return std::get<place>(std::tuple{device::reduce, device::inclusive_scan, device::exclusive_scan, device::argmin,
                                      device::argmax, device::histogram, device::adjacent_difference, device::sort,
                                      device::argsort, device::top_k, device::merge, device::lower_bound,
                                      device::upper_bound});
  } else {
    return std::get<place>(std::tuple{device::segmented_reduce, device::segmented_inclusive_scan,
                                      device::segmented_exclusive_scan, device::segmented_argmin,
                                      device::segmented_argmax, nullptr, nullptr, device::segmented_sort,
                                      device::segmented_argsort, device::segmented_top_k});
  }
}

template <form Form, class Order = void>
auto segments_of(const arguments& given) {
  const auto offsets =
      view_of<std::conditional_t<Form == form::long_offsets, std::int64_t, std::int32_t>>(given.offsets);
  if constexpr (Form == form::whole) {
    return std::tuple{};
  } else if constexpr (Form == form::fixed_size) {
    return std::tuple{co::fixed_size{given.segment_size}};
  } else if constexpr (Form == form::bounds) {
    return std::tuple{co::bounds{offsets, view_of<std::int32_t>(given.ends)}};
  } else if constexpr (Form == form::grouped) {
    return std::tuple{co::grouped{view_of<Order>(given.order), offsets}};
  } else {
    return std::tuple{offsets};
  }
}

template <std::uint64_t Seed>
inline constexpr cell_list sample_of = sample(Seed);

template <op How>
auto operator_of() {
  return only_if<(How <= op::own)>([] {
    return std::get<static_cast<int>(How) % 8>(std::tuple{co::plus, co::multiplies, co::minimum, co::maximum,
                                                          co::bit_and, co::bit_or, co::bit_xor, own_operator{}});
  });
}

template <const cell_list& List, int Number, class Result>
auto options_of_fold(const arguments& given) {
  constexpr cell c = List.cells[Number];
  return std::tuple_cat(only_if<c.has_init>([&] { return co::init{*static_cast<const Result*>(given.init)}; }),
                        only_if<c.has_columns>([&] { return co::columns{given.columns}; }),
                        only_if<c.reverse>([] { return co::reverse; }),
                        only_if<c.is_reproducible>([] { return co::reproducible; }));
}

template <std::uint64_t Seed, int Number, class Item, class Result>
auto arguments_of_fold(const arguments& given) {
  constexpr cell c = sample_of<Seed>.cells[Number];
  using edge = decltype(example_of<c.edge().kind, c.edge().bytes>());
  const auto* range = static_cast<const edge*>(given.range);
  return std::tuple_cat(std::tuple{view_of<Item>(given.values)}, segments_of<c.form>(given),
                        std::tuple{view_of<Result>(given.out)}, operator_of<c.op>(),
                        only_if<(c.op == op::even)>([&] { return co::even{range[0], range[1]}; }),
                        only_if<(c.op == op::edges)>([&] { return co::edges{view_of<edge>(given.edges)}; }),
                        options_of_fold<sample_of<Seed>, Number, Result>(given));
}

template <std::uint64_t Seed, int Number, class Key, class Result>
auto arguments_of_order(const arguments& given) {
  constexpr cell c = sample_of<Seed>.cells[Number];
  constexpr type of = c.second_result();
  using second = decltype(example_of<of.kind, of.bytes, of.word_bytes>());
  constexpr bool by_key = c.value_bytes > 0, merges = c.call == call::merge, selects = c.call == call::top_k;
  return std::tuple_cat(
      std::tuple{view_of<Key>(given.values)}, only_if<by_key>([&] { return view_of<second>(given.carried); }),
      only_if<(merges || c.is_search())>([&] { return view_of<Key>(given.other_keys); }),
      only_if<(merges && by_key)>([&] { return view_of<second>(given.other_carried); }), segments_of<c.form>(given),
      only_if<selects>([&] { return given.k; }), std::tuple{view_of<Result>(given.out)},
      only_if<(by_key || selects)>([&] { return view_of<second>(given.second_out); }),
      only_if<(c.op == op::own)>([] { return own_comparator{}; }),
      only_if<c.reverse>([] { return std::get<selects>(std::tuple{co::descending, co::ascending}); }),
      only_if<c.has_init>([&] { return co::fill{*static_cast<const Key*>(given.init)}; }),
      only_if<c.has_key_bits>([&] { return co::key_bits{given.first_bit, given.end_bit}; }));
}

template <std::uint64_t Seed, int Number, class Item, class Result>
auto arguments_of_selection(const arguments& given) {
  constexpr cell c = sample_of<Seed>.cells[Number];
  using key = decltype(example_of<c.key.kind, c.key.bytes, c.key.word_bytes>());
  using counter = decltype(example_of<c.count().kind, c.count().bytes>());
  const std::tuple values{view_of<Item>(given.values)};
  const std::tuple keys{view_of<key>(given.keys)};
  const std::tuple out{view_of<Result>(given.out)};
  const std::tuple count{view_of<counter>(given.count)};
  const auto equal = only_if<c.has_own_equal>([] { return own_equality{}; });
  const auto options = options_of_fold<sample_of<Seed>, Number, Result>(given);
  if constexpr (c.filters()) {
    const std::tuple keep{std::get < c.op == op::own > (std::tuple_cat(keys, std::tuple{own_predicate{}}))};
    return std::tuple_cat(values, keep, out, count, options);
  } else if constexpr (c.lists_runs()) {
    return std::tuple_cat(keys, only_if<c.is_fold()>([&] { return std::get<0>(values); }),
                          std::tuple{view_of<key>(given.second_out)},
                          only_if<(c.call != call::unique)>([&] { return std::get<0>(out); }), count,
                          operator_of<c.op>(), equal, options);
  } else if constexpr (c.is_scan()) {
    const auto runs = std::apply([](const auto&... parts) { return co::runs{parts...}; }, std::tuple_cat(keys, equal));
    return std::tuple_cat(values, std::tuple{runs}, out, operator_of<c.op>(), options);
  } else {
    return std::tuple_cat(values, out, std::tuple{view_of<counter>(given.second_out)});
  }
}

template <std::uint64_t Seed, int Number>
void run_compiled(const arguments& given) {
  constexpr cell c = sample_of<Seed>.cells[Number];
  using item = decltype(example_of<c.type.kind, c.type.bytes, c.type.word_bytes>());
  using result = decltype(example_of<c.result().kind, c.result().bytes, c.result().word_bytes>());
  const auto algorithm = algorithm_of<c.call, c.form, (c.value_bytes > 0)>();
  if constexpr (c.is_selection()) {
    std::apply(algorithm, arguments_of_selection<Seed, Number, item, result>(given));
  } else if constexpr (c.orders_keys()) {
    std::apply(algorithm, arguments_of_order<Seed, Number, item, result>(given));
  } else {
    std::apply(algorithm, arguments_of_fold<Seed, Number, item, result>(given));
  }
}

template <std::uint64_t Seed>
inline constexpr cell_list gathers_of = gather_sample(Seed);

template <call Call, bool IsSegmented>
auto gather_algorithm_of() {
  namespace device = co::device;
  if constexpr (Call < call::scatter_reduce) {
    return algorithm_of<Call, (IsSegmented ? form::offsets : form::whole), false>();
  } else if constexpr (Call == call::linear_recurrence && !IsSegmented) {
    return device::linear_recurrence;
  } else {
    constexpr int place = static_cast<int>(Call) - static_cast<int>(call::scatter_reduce);
    return std::get<place>(std::tuple{device::scatter_reduce, device::expand, device::segment_ids,
                                      device::segmented_softmax, device::segmented_dot,
                                      device::segmented_linear_recurrence});
  }
}

template <op How>
auto statistic_of(double ddof) {
  return only_if<(How >= op::mean && How <= op::logsumexp)>([&] {
    constexpr int place = (static_cast<int>(How) - static_cast<int>(op::mean)) & 3;
    return std::get<place>(std::tuple{co::mean, co::variance{ddof}, co::standard_deviation{ddof}, co::logsumexp});
  });
}

template <std::uint64_t Seed, int Number>
void run_gather(const arguments& given) {
  constexpr cell c = gathers_of<Seed>.cells[Number];
  using item = decltype(example_of<c.type.kind, c.type.bytes, c.type.word_bytes>());
  using result = decltype(example_of<c.result().kind, c.result().bytes, c.result().word_bytes>());
  using pick = decltype(example_of<c.pick.kind, c.pick.bytes>());
  using edge = decltype(example_of<c.edge().kind, c.edge().bytes>());
  const auto weights = view_of<decltype(example_of<c.weight.kind, c.weight.bytes>())>(given.weights);
  const auto flags = view_of<decltype(example_of<c.key.kind, c.key.bytes>())>(given.keys);
  const auto ids = view_of<decltype(example_of<c.id.kind, c.id.bytes>())>(given.ids);
  const auto* range = static_cast<const edge*>(given.range);
  const auto arrays =
      std::tuple_cat(only_if<c.takes_factors()>([&] { return weights; }),
                     only_if<(c.call != call::segment_ids)>([&] { return view_of<item>(given.values); }),
                     only_if<(c.call == call::scatter_reduce)>([&] { return ids; }), segments_of<c.form, pick>(given),
                     std::tuple{view_of<result>(given.out)});
  const auto rule = std::tuple_cat(operator_of<c.op>(), statistic_of<c.op>(given.ddof),
                                   only_if<(c.op == op::even)>([&] { return co::even{range[0], range[1]}; }),
                                   only_if<(c.op == op::edges)>([&] { return co::edges{view_of<edge>(given.edges)}; }));
  const auto picks = std::tuple_cat(
      only_if<c.has_indices>([&] { return co::indices{view_of<pick>(given.indices)}; }),
      only_if<(c.has_weights && !c.takes_factors())>([&] { return co::weights{weights}; }),
      only_if<c.has_where>([&] { return co::where{flags}; }),
      only_if<c.has_if_empty>([&] { return co::if_empty{*static_cast<const result*>(given.if_empty)}; }));
  std::apply(gather_algorithm_of<c.call, c.is_segmented()>(),
             std::tuple_cat(arrays, rule, picks, options_of_fold<gathers_of<Seed>, Number, result>(given)));
}

// Adds every Parts-th of the first Size cells of a sample, from number Part on.
template <std::uint64_t Seed, int Size, bool HasOnlyGathers, int Parts, int Part>
bool add_part() {
  if constexpr (Part < Size) {
    constexpr int gather = Part - (HasOnlyGathers ? 0 : sample_of<Seed>.size);
    if constexpr (gather < 0) {
      runners().push_back({sample_of<Seed>.cells[Part], run_compiled<Seed, Part>});
    } else if constexpr (gather < gathers_of<Seed>.size) {
      runners().push_back({gathers_of<Seed>.cells[gather], run_gather<Seed, gather>});
    }
    add_part<Seed, Size, HasOnlyGathers, Parts, Part + Parts>();
  }
  return true;
}

}  // namespace matrix
