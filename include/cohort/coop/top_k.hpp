// top_k and top_k_by_key: the start of a sort, for less work.
#pragma once

#include <cohort/coop/compact.hpp>
#include <cohort/coop/detail/arguments.hpp>
#include <cohort/coop/detail/counts.hpp>
#include <cohort/coop/detail/key_order.hpp>
#include <cohort/coop/detail/key_queues.hpp>
#include <cohort/coop/detail/radix_select.hpp>
#include <cohort/coop/detail/rank_sort.hpp>
#include <cohort/coop/detail/sort_method.hpp>
#include <cohort/coop/detail/tournament.hpp>
#include <cohort/coop/sort.hpp>
#include <cohort/core/config.hpp>
#include <cohort/core/items.hpp>
#include <cohort/core/limit.hpp>
#include <cohort/core/options.hpp>

namespace cohort {
namespace detail {

namespace kind {
COHORT_OPTION_KIND(top_k);
}

// Carries k to the method, among the options.
struct wanted_keys : option<kind::top_k> {
  int count;
};

// A method, as in sort_method.hpp, that selects the wanted keys, packs them, and sorts only those.
template <class Group, class Key, int N, class Origins, bool Descending>
struct by_selecting {
  using selector = radix_selector<Group, wrapping<Key>, bits_in<Key>>;
  using merging = by_merging<Group, Key, N, Origins, Descending>;
  static constexpr scratch_size scratch = then_counts<Group>(either({selector::bytes}, merging::scratch));

  template <bool Whole, class... Arguments>
  COHORT_DEVICE static void run(items<Key, N>& keys, Origins& origins, limit<Whole> tile, unsigned char* memory,
                                const Arguments&... arguments) {
    const Group group;
    const int k = min_of(get_option<kind::top_k>(arguments...).count, tile.count);
    if (k <= 0) return;
    const auto ordinals = ordinals_of<Descending>(keys, limit<true>{N});
    unsigned char* counts = counts_in<Group>(memory, scratch.bytes);
    const auto flags =
        selector::select(group, ordinals, tile.from(group.rank() * N), static_cast<unsigned>(k), memory, counts);

    const unsigned first = count_flags(group, flags, counts).values;
    const bool few = are_few(group, k);
    const auto packed_keys = pack(group, keys, flags, first, memory);
    const int place = few ? sorted_place(group, packed_keys, k, directed<Descending, natural_order<>>{}) : 0;
    keys = take(packed_keys, k, place);
    if constexpr (is_given<Origins>) {
      const auto packed = take(pack(group, origins, flags, first, memory), k, place);
      COHORT_UNROLL
      for (int i = 0; i < N; ++i) origins[i] = i < k - group.rank() * N ? packed[i] : 0;
    }
    if (!few) merging::run(keys, origins, limit<false>{k}, memory);
  }

 private:
  // The thread's grain of the packed items, which are sorted first if they are few.
  template <class T>
  COHORT_DEVICE static items<T, N> take(shared_tile<T, N> packed, int k, int place) {
    const Group group;
    if (are_few(group, k)) move_to_place(group, packed, k, place);
    const auto grain = packed.read_grain(group.rank());
    group.sync();
    return grain;
  }
};

// A method that plays a tournament for a small k, and leaves a greater one to the General method. It takes only the
// scratch of that one, so a warp's top-k shares automatic scratch with its sort.
template <class Group, class Key, int N, class Origins, bool Descending, class General>
struct by_playing {
  static constexpr scratch_size scratch = General::scratch;

  template <bool Whole, class... Arguments>
  COHORT_DEVICE static void run(items<Key, N>& keys, Origins& origins, limit<Whole> tile, unsigned char* memory,
                                const Arguments&... arguments) {
    const int k = min_of(get_option<kind::top_k>(arguments...).count, tile.count);
    if constexpr (can_play) {
      if (k <= most_rounds) return play(keys, origins, tile, k, memory);
    }
    General::run(keys, origins, tile, memory, arguments...);
  }

 private:
  static constexpr bool is_warp = fits_in_warp<Group>;
  using tournament = key_tournament<Group, wrapping<Key>>;
  // A warp alone pays for every pop, but in a block only one warp does.
  using queue = choose<is_warp, ranked_queue<Group, Key, N, Descending>, searched_queue<Group, Key, N, Descending>>;

  // Past so many, the rounds cost more than the general method. They are cheapest where one instruction reduces a warp.
  static constexpr int cheap_rounds =
      max_size<Group> == target::warp_size && sizeof(Key) <= 4 ? min_of(8 * N + 8, 48) : 12;
  static constexpr int most_rounds =
      min_of<int>(cheap_rounds, is_warp ? max_size<Group> * sizeof(Key) / 2 : cheap_rounds);

  // A warp's winners take the place of its queues' first heads.
  static constexpr size_t entries_at = round_up(max_size<Group> * N * sizeof(Key), target::widest_access);
  static constexpr size_t winners_at = is_warp ? 0 : entries_at + tournament::bytes;
  static constexpr bool can_play = max_size<Group> > 1 && N <= 32 && scratch.align >= sizeof(unsigned short) &&
                                   winners_at + most_rounds * sizeof(unsigned short) <= scratch.bytes;

  template <bool Whole>
  COHORT_DEVICE static void play(items<Key, N>& keys, Origins& origins, limit<Whole> tile, int k,
                                 unsigned char* memory) {
    const Group group;
    auto* winners = reinterpret_cast<unsigned short*>(memory + winners_at);
    const int first = group.rank() * N;
    queue own{keys, tile.from(first), memory};
    if constexpr (is_warp) group.sync();
    tournament::play(group, own, k, winners, memory + entries_at);
    group.sync();

    const bool has_winners = is_warp || first < k;
    origins_of<N> slots{};
    COHORT_UNROLL
    for (int i = 0; i < N; ++i) {
      if (has_winners && i < k - first) slots[i] = target::read_wide<unsigned short>(winners + first + i);
    }
    if constexpr (is_warp) group.sync();
    own.collect(slots, has_winners, keys, origins);
    group.sync();
  }
};

// Picks the method for each type of key.
template <class Group, int N, class Origins, bool Descending, class... Arguments>
struct top_k_methods {
  template <class Key>
  using general =
      choose<has_digits<Key, Arguments...> && !fits_in_warp<Group>, by_selecting<Group, Key, N, Origins, Descending>,
             by_merging<Group, Key, N, Origins, Descending>>;

  template <class Key>
  using for_key =
      choose<has_digits<Key, Arguments...>, by_playing<Group, Key, N, Origins, Descending, general<Key>>, general<Key>>;
};

template <bool WithValues>
struct selecting {
  // The query need not name the comparator, so it allows for one.
  template <class Group, class Keys, class... Arguments>
  COHORT_ANYWHERE static constexpr scratch_size need(size_t /*blocks*/) {
    return either(method<Group, Keys, Arguments...>::scratch,
                  method<Group, Keys, Arguments..., natural_order<>>::scratch);
  }

 protected:
  // Several keys for an item take a whole sort.
  template <class Group, class Keys, class... Arguments>
  using method = typename choose<
      is_given<sole_key<value_of<Keys>, option_type<kind::by, Arguments...>>>,
      method_picker<top_k_methods, Group, Keys, WithValues, descends<true, Arguments...>(), Arguments...>,
      method_picker<sort_methods, Group, Keys, WithValues, descends<true, Arguments...>(), Arguments...>>::type;

  template <class Group, class Keys, class Values, class Count, class... Arguments>
  COHORT_DEVICE static auto run(Group group, const Keys& keys, const Values& values, Count k,
                                const Arguments&... arguments) {
    accepts<kind::function, kind::valid, kind::ascending, kind::descending, kind::by,
            kind::scratch>::check<Arguments...>();
    target::expect(is_below(k, valid_items(group.size() * payload<Keys>::size, arguments...).count + 1),
                   "top_k is given a k that is negative or above the number of valid items");
    return put_in_order<method<Group, Keys, Arguments...>>(group, keys, values, wanted_keys{{}, static_cast<int>(k)},
                                                           arguments...);
  }
};

struct top_k_function : selecting<false> {
  template <any_group Group, class Keys, class Count, class... Arguments>
  COHORT_DEVICE auto operator()(Group /*group*/, const Keys& keys, Count k, Arguments... arguments) const {
    static_assert(integer<Count>, "cohort: top_k takes an integer k after the keys");
    return run(within_block<Group>{}, keys, absent{}, integer_or_zero(k), arguments...);
  }
};

struct top_k_by_key_function : selecting<true> {
  template <any_group Group, class Keys, class Values, class Count, class... Arguments>
  COHORT_DEVICE auto operator()(Group /*group*/, const Keys& keys, const Values& values, Count k,
                                Arguments... arguments) const {
    static_assert(integer<Count>, "cohort: top_k_by_key takes the values and then an integer k after the keys");
    if constexpr (integer<Count>) {
      return run(within_block<Group>{}, keys, values, k, arguments...);
    } else {
      return run(within_block<Group>{}, keys, keys, 0, arguments...);
    }
  }
};

}  // namespace detail

/// top_k(group, keys, k, [less], options...) gives a payload whose first k items of the group's sequence are the k
/// greatest keys, from the greatest on. Of equal keys the earlier comes first. The other items are unspecified.
COHORT_OBJECT detail::top_k_function top_k{};

/// top_k_by_key(group, keys, values, k, [less], options...) gives {keys, values}: top_k, with each key's value.
COHORT_OBJECT detail::top_k_by_key_function top_k_by_key{};

}  // namespace cohort
