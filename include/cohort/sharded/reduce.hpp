// co::sharded::reduce, segmented_reduce, scatter_reduce, argmin, argmax and histogram.
#pragma once

#include <string_view>

#include <cohort/device/argmin.hpp>
#include <cohort/device/histogram.hpp>
#include <cohort/device/reduce.hpp>
#include <cohort/device/scatter_reduce.hpp>
#include <cohort/sharded/call.hpp>
#include <cohort/sharded/folds.hpp>

namespace cohort {
namespace detail {

// Stands for the output of a reduction that stops early, and holds the place of its partials.
template <class Out>
struct unfinished {
  using value_type = Out;
  void* pointer;

  Out& operator[](index) const;
};

// What the reductions of a rank's rows share. Recipe is the one that the plain call has.
template <class In, class Picks, class Out, class Recipe>
struct shard_fold {
  using partial_arrays = arrays<picked_input<In, Picks>, Out*, partial_recipe<Recipe>>;

  view<In> values;
  Picks picks;
  view<Out*> out;
  partial_recipe<Recipe> recipe;

  template <bool Finishes = true>
  [[nodiscard]] auto joiner(const auto& launcher) const {
    return rank_joiner<partial_arrays, Finishes>{launcher, recipe};
  }

  [[nodiscard]] static view<unfinished<Out>> partials_at(void* memory, auto count) { return {{memory}, count}; }
};

// States the terms of a fold.
template <class In, class Picks, class Out, class Recipe, class... Options>
auto shard_fold_of(const auto& launcher, peers& ranks, const view<In>& values, const Picks& picks,
                   const view<Out*>& out, const Recipe& recipe, const Options&... options) {
  static_assert(!has_option<kind::indices, Options...>, "cohort: co::indices does not apply to a sharded call");
  const index rows = shape_in(launcher.name(), values, options...).rows;
  // The rank's own work sees only the place of its partials.
  static_cast<void>(picks.read(launcher.name(), rows, out));
  ranks.state_rows(rows);
  if constexpr (has_option<kind::reproducible, Options...>) require_reproducible_room(launcher.name(), ranks);
  state_type(ranks, "the type of values", values);
  state_type(ranks, "the type of out", out);
  state_options(ranks, options...);
  const shard_fold<In, Picks, Out, Recipe> made{values, picks, out, {recipe}};
  ranks.state("the size of a partial result", sizeof(typename decltype(made)::partial_arrays::output));
  return made;
}

template <class Op, class... Options>
auto shard_reduction(const auto& launcher, peers& ranks, const auto& values_array, auto& out_array, Op op,
                     const Options&... options) {
  check_reduction_options<Options...>();
  const auto values = input_view(values_array);
  const auto out = plain_view(out_array);
  const auto picks = picks_in(absent{}, options...);
  using Input = picked_input<decltype(values.begin()), bare<decltype(picks)>>;
  state_operator(ranks, op);
  refuse_overlap(launcher.name(), values, "values", out);
  return shard_fold_of(launcher, ranks, values, picks, out,
                       reduction_recipe<Input, decltype(out.begin())>(op, options...), options...);
}

struct never_waits {
  static constexpr bool waits = false;
};

struct sharded_reduce_algorithm : never_waits {
  static constexpr std::string_view name = "sharded::reduce";

  static void run(auto& launcher, peers& ranks, const auto& values, auto& out, auto op, auto... options) {
    const auto own = shard_reduction(launcher, ranks, values, out, op, options...);
    reduce_shards(launcher, ranks, own.joiner(launcher), plain_output_of(own.out), false, [&](void* partials) {
      reduce_by_recipe(launcher, own.values, own.picks, absent{}, own.partials_at(partials, own.out.size()), own.recipe,
                       options...);
    });
  }
};

struct sharded_scatter_reduce_algorithm : never_waits {
  static constexpr std::string_view name = "sharded::scatter_reduce";

  static void run(auto& launcher, peers& ranks, const auto& values, const auto& ids, auto& out, auto op,
                  auto... options) {
    const auto own = shard_reduction(launcher, ranks, values, out, op, options...);
    refuse_overlap(name, input_view(ids), "ids", own.out);
    state_type(ranks, "the type of ids", input_view(ids));
    reduce_shards(launcher, ranks, own.joiner(launcher), plain_output_of(own.out), false, [&](void* partials) {
      scatter_by_recipe(launcher, own.values, own.picks, input_view(ids), own.partials_at(partials, own.out.size()),
                        own.recipe, options...);
    });
  }
};

struct sharded_segmented_reduce_algorithm : never_waits {
  static constexpr std::string_view name = "sharded::segmented_reduce";

  template <class Segments, class Op>
  static void run(auto& launcher, peers& ranks, const auto& values, const Segments& segments, auto& out, Op op,
                  auto... options) {
    static_assert(device_array<const Segments>, "cohort: a sharded call takes its segments as an array of offsets");
    if constexpr (device_array<const Segments>) {
      fold<Op>(launcher, ranks, shard_reduction(launcher, ranks, values, out, op, options...), input_view(segments),
               options...);
    }
  }

 private:
  template <class Op, class In, class Picks, class Out, class Recipe, class Offsets>
  static void fold(auto& launcher, peers& ranks, const shard_fold<In, Picks, Out, Recipe>& own,
                   const view<Offsets>& offsets, const auto&... options) {
    static_assert(!hides_value<Offsets>, "cohort: give the offsets' lambda a trailing return type");
    using Offset = known_value<Offsets, index>;
    state_type(ranks, "the type of offsets", offsets);
    const auto offsets_at = [](const void* memory, auto count) {
      return view{static_cast<const Offset*>(memory), count};
    };
    const index columns = count_of(columns_in(options...));
    shard_offsets format{nullptr, sizeof(Offset)};
    if constexpr (is_plain_pointer<Offsets>) format.memory = offsets.begin();
    const auto fold_whole = [&](const void* memory, const own_segments* which) {
      // With no segments, no offset is read.
      const auto whole = offsets_at(memory, offsets.size() > 1 ? offsets.size() : 0);
      const choosing_recipe<with_address<Recipe>> recipe{{own.recipe, which}};
      const auto start = [&](const auto& picks) {
        reduce_by_recipe(launcher, own.values, picks, whole, own.out, recipe, options...);
      };
      with_fastest_picks<Op, view<Offsets>>(own.picks, start, options...);
    };
    const auto fold_part = [&](const void* memory, void* partials) {
      reduce_by_recipe(launcher, own.values, own.picks, offsets_at(memory, 2), own.partials_at(partials, columns),
                       own.recipe, options...);
    };
    reduce_shard_segments(launcher, ranks, own.joiner(launcher), offsets, format, own.out, plain_output_of(own.out),
                          columns, fold_whole, fold_part);
  }
};

template <bool Greatest>
struct sharded_position_algorithm : never_waits {
  static constexpr std::string_view name = Greatest ? "sharded::argmax" : "sharded::argmin";

  template <class... Options>
  static void run(auto& launcher, peers& ranks, const auto& values, auto& out_array, Options... options) {
    accepts<kind::columns, kind::where, kind::on, kind::workspace, kind::checked, kind::tune>::check<Options...>();
    const auto out = plain_view(out_array);
    using Index = bare<decltype(*out.begin())>;
    static_assert(integer<Index> && !is_same<Index, bool>,
                  "cohort: argmin and argmax write indices, so out holds integers");
    const auto narrow = with_absent_rows(position_recipe<Greatest, unsigned>{}, options...);
    using Wide = partial_recipe<decltype(with_absent_rows(position_recipe<Greatest, index>{}, options...))>;
    const auto own =
        shard_fold_of(launcher, ranks, input_view(values), picks_in(absent{}, options...), out, narrow, options...);
    refuse_overlap(name, own.values, "values", out);
    constexpr index_format format{sizeof(Index), signed_integer<Index>};
    require_index_room(name, ranks.all_rows(), format);
    reduce_shards(launcher, ranks, own.joiner(launcher), plain_output_of(out), true, [&](void* partials) {
      find_positions<decltype(own.recipe), choose<(sizeof(Index) > sizeof(unsigned)), Wide, absent>>(
          launcher, own.values, own.picks, absent{}, own.partials_at(partials, out.size()), format, options...);
    });
  }
};

struct sharded_histogram_algorithm : never_waits {
  static constexpr std::string_view name = "sharded::histogram";

  template <class... Options>
  static void run(auto& launcher, peers& ranks, const auto& samples_array, auto& counts_array, Options... options) {
    const auto samples = input_view(samples_array);
    auto counts = plain_view(counts_array);
    state_type(ranks, "the type of samples", samples);
    if constexpr (has_option<kind::weights, Options...>) {
      const auto addends = get_option<kind::weights>(options...).array;
      const auto recipe = fold_recipe_for<decltype(addends.begin()), decltype(counts.begin())>(plus, options...);
      const auto own = shard_fold_of(launcher, ranks, addends, picks_in(absent{}), counts, recipe, options...);
      refuse_overlap(name, addends, "weights", counts);
      reduce_shards(launcher, ranks, own.joiner(launcher), plain_output_of(counts), false, [&](void* partials) {
        sum_weights(launcher, samples, histogram_algorithm::rule_for(launcher, samples, counts, options...), addends,
                    own.partials_at(partials, counts.size()), own.recipe, options...);
      });
    } else {
      state_type(ranks, "the type of counts", counts);
      state_options(ranks, options...);
      count_shards(launcher, ranks, plain_output_of(counts),
                   [&] { histogram_algorithm::run(launcher, samples, counts, options...); });
    }
  }
};

}  // namespace detail

namespace sharded {

/// reduce(comm, values, out, op, options...) gives every rank the fold of all ranks' values, in order.
inline constexpr detail::sharded_algorithm<detail::sharded_reduce_algorithm> reduce{};

/// segmented_reduce(comm, values, offsets, out, op, options...) gives every rank the fold of every segment. All ranks
/// pass all the offsets, which count over the whole sequence.
inline constexpr detail::sharded_algorithm<detail::sharded_segmented_reduce_algorithm> segmented_reduce{};

/// scatter_reduce(comm, values, ids, out, op, options...) gives every rank the fold, in order, of all ranks' rows whose
/// id is g at out[g].
inline constexpr detail::sharded_algorithm<detail::sharded_scatter_reduce_algorithm> scatter_reduce{};

/// argmin(comm, values, out, options...) gives every rank the index in the whole sequence of the first least value.
inline constexpr detail::sharded_algorithm<detail::sharded_position_algorithm<false>> argmin{};

/// Like argmin, for the greatest value.
inline constexpr detail::sharded_algorithm<detail::sharded_position_algorithm<true>> argmax{};

/// histogram(comm, samples, counts, options...) gives every rank the histogram of all ranks' samples.
inline constexpr detail::sharded_algorithm<detail::sharded_histogram_algorithm> histogram{};

}  // namespace sharded
}  // namespace cohort
