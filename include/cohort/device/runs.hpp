// co::device::unique, run_length_encode and reduce_by_key.
#pragma once

#include <string_view>

#include <cohort/device/chains.hpp>
#include <cohort/device/counts.hpp>
#include <cohort/device/reduce.hpp>
#include <cohort/kernel/select/first_rows.hpp>
#include <cohort/kernel/select/folds.hpp>
#include <cohort/kernel/select/runs.hpp>

namespace cohort {
namespace detail {

// The operands that all three calls have.
template <class Keys, class Equal, class KeysOut, class Count>
struct run_arrays {
  view<Keys> keys;
  Equal equal;
  view<KeysOut> keys_out;
  integer_output<Count> count;

  // Gives the number of keys. `results` is the call's other output, and `values` its other input if it has one.
  index check(std::string_view where, std::string_view keys_out_name, named_memory results,
              const auto&... values) const {
    const index items = size_of(keys, where, "the size of keys");
    count.require_count(where, items);
    const named_outputs outputs{{keys_out_name, memory_of(keys_out)}, results, {"count", memory_of(count.out)}};
    (refuse_overlaps_with(where, values, "values", outputs), ...);
    refuse_overlaps(where, keys, "keys", outputs);
    return items;
  }

  template <class Measure, class... Options>
  void start(auto& launcher, const Measure& measure, const Options&... /*options*/) const {
    using Call = runs_call<key_runs<Keys, Equal>, KeysOut, Count, Measure>;
    const auto kernel = launcher.inspect(runs_entry<selector_type<Call, Options...>, Call>{});
    const auto items = static_cast<index>(keys.size());
    const tile_chain chain = take_chain(launcher, items / kernel.tile_items() + 1,
                                        count_and_carry_bytes(Measure::has_carry ? kernel.accumulator_bytes : 0));
    const short_output<KeysOut> to{keys_out.begin(), room_in(launcher.name(), keys_out, "keys_out")};
    start_chained(launcher, kernel, Call{chain, to, count.out.begin(), {keys.begin(), items, equal}, measure});
  }
};

template <class Keys, class Equal, class KeysOut, class Count>
auto run_arrays_of(const Keys& keys, const Equal& equal, KeysOut& keys_out, Count& count) {
  const auto out = writable_view(keys_out);
  const auto number = integers_in(count);
  return run_arrays<input_iterator<Keys>, Equal, decltype(out.begin()), decltype(number.out.begin())>{
      input_view(keys), equal, out, number};
}

void start_unique(auto& launcher, const auto& runs, const auto&... options) {
  runs.check(launcher.name(), "out", {});
  runs.start(launcher, no_measure{}, options...);
}

template <class Out>
void start_run_lengths(auto& launcher, const auto& runs, const integer_output<Out>& lengths, const auto&... options) {
  lengths.require_room(launcher.name(), "lengths",
                       runs.check(launcher.name(), "keys_out", {"lengths", memory_of(lengths.out)}));
  runs.start(launcher, run_lengths<Out>{{}, {lengths.out.begin(), room_in(launcher.name(), lengths.out, "lengths")}},
             options...);
}

// Rows and reproducible sums are the segmented reduce's work. It takes a segment for each row of the output. Those
// past the last run are empty, and their results are dropped.
template <class In, class Out, class Recipe>
void fold_runs_as_segments(auto& launcher, const auto& runs, const arrays<In, Out, Recipe>& all, index room,
                           const auto&... options) {
  const index columns = count_of(columns_in(options...));
  const auto rows = static_cast<index>(runs.keys.size());
  const index segments = min_of(rows, room / columns);
  run_offsets found{{}, {nullptr, segments + 1}, nullptr};
  launcher.take(found.offsets.first, segments + 1);
  launcher.take(found.runs, 1);
  // Offsets past the values count as their end.
  launcher.fill(found.offsets.first, 0x7f, (segments + 1) * sizeof(index));
  runs.start(launcher, found, options...);
  Out out = all.out;
  // An output of means divides by the runs' lengths.
  if constexpr (requires { out.use_offsets(found.offsets.first); }) out.use_offsets(found.offsets.first);
  const arrays<In, first_rows<Out>, Recipe> guarded{all.values, {out, found.runs, columns, 0}, all.recipe};
  start_segmented_reduce(launcher, guarded, segment_list<const index*>{found.offsets.first, segments, rows},
                         {1, rows, columns}, get_option<kind::columns>(options...));
}

// Without InOnePass it takes two.
template <bool InOnePass, class In, class Out, class Recipe, class... Options>
void start_run_folds(auto& launcher, const auto& runs, const view<In>& values, const view<Out>& out,
                     const Recipe& recipe, const Options&... options) {
  const auto columns = columns_in(options...);
  const index keys = runs.check(launcher.name(), "keys_out", {"out", memory_of(out)}, values);
  const index rows = rows_of(launcher.name(), values, count_of(columns));
  if (rows != keys)
    fail(launcher.name(), "values has ", rows, count_of(columns) > 1 ? " rows" : " items", ", but keys has ", keys);
  const index room = room_in(launcher.name(), out, "out", count_of(columns));
  const arrays<In, Out, Recipe> all{values.begin(), out.begin(), recipe};
  if constexpr (InOnePass) {
    runs.start(launcher, run_folds<bare<decltype(all)>>{room, all}, options...);
  } else {
    fold_runs_as_segments(launcher, runs, all, room, options...);
  }
}

template <class... Arguments>
using plain_run_options = accepts<kind::function, kind::on, kind::workspace, kind::checked, kind::tune, Arguments...>;

// The first of the arguments after a call's own, unless that is an option.
template <class... Arguments>
auto equal_among(const Arguments&... arguments) {
  if constexpr (has_option<kind::function, Arguments...>) {
    return get_option<kind::function>(arguments...);
  } else {
    return equality{};
  }
}

struct unique_algorithm {
  static constexpr std::string_view name = "unique";

  template <class Keys, class Out, class Count, class... Options>
  static void run(auto& launcher, const Keys& keys, Out& out, Count& count, Options... options) {
    plain_run_options<>::check<Options...>();
    start_unique(launcher, run_arrays_of(keys, equal_among(options...), out, count), options...);
  }
};

struct run_length_encode_algorithm {
  static constexpr std::string_view name = "run_length_encode";

  template <class Keys, class Out, class Lengths, class Count, class... Options>
  static void run(auto& launcher, const Keys& keys, Out& keys_out, Lengths& lengths, Count& count, Options... options) {
    plain_run_options<>::check<Options...>();
    start_run_lengths(launcher, run_arrays_of(keys, equal_among(options...), keys_out, count), integers_in(lengths),
                      options...);
  }
};

struct reduce_by_key_algorithm {
  static constexpr std::string_view name = "reduce_by_key";

  template <class Keys, class Values, class KeysOut, class Out, class Count, class Op, class... Options>
  static void run(auto& launcher, const Keys& keys, const Values& values_array, KeysOut& keys_out, Out& out_array,
                  Count& count, Op op, Options... options) {
    plain_run_options<kind::init, kind::accumulate, kind::columns, kind::reproducible>::check<Options...>();
    constexpr bool in_one_pass =
        !is_statistic<Op> && !has_option<kind::columns, Options...> && !has_option<kind::reproducible, Options...>;
    const auto values = input_view(values_array);
    const auto out = writable_view(out_array);
    start_run_folds<in_one_pass>(launcher, run_arrays_of(keys, equal_among(options...), keys_out, count), values, out,
                                 recipe_for<decltype(values.begin()), decltype(out.begin())>(op, options...),
                                 options...);
  }
};

}  // namespace detail

namespace device {

/// unique(keys, out, count, [equal], options...) writes the first key of each run of equal neighbours, and the number
/// of runs to count[0]. Writing stops at the end of an output, but all runs are counted.
inline constexpr detail::device_algorithm<detail::unique_algorithm> unique{};

/// run_length_encode(keys, keys_out, lengths, count, [equal], options...) also writes each run's length.
inline constexpr detail::device_algorithm<detail::run_length_encode_algorithm> run_length_encode{};

/// reduce_by_key(keys, values, keys_out, out, count, op, [equal], options...) also writes the fold of each run's
/// values.
inline constexpr detail::device_algorithm<detail::reduce_by_key_algorithm> reduce_by_key{};

}  // namespace device
}  // namespace cohort
