// co::sharded::sort, sort_by_key and top_k.
#pragma once

#include <string_view>

#include <cohort/device/sort.hpp>
#include <cohort/device/top_k.hpp>
#include <cohort/sharded/call.hpp>
#include <cohort/sharded/orders.hpp>

namespace cohort {
namespace detail {

// States the terms of an order.
template <bool DescendsByDefault, class In, class Key, class... Arguments>
void state_order(std::string_view where, peers& ranks, const view<In>& keys, const view<Key*>& out,
                 const Arguments&... arguments) {
  static_assert(is_same<known_value<In, Key>, Key>, "cohort: in a sharded call, the keys keep their type");
  ranks.state_rows(size_of(keys, where, "the size of keys"));
  state_type(ranks, "the type of keys", out);
  ranks.state("the order", descends<DescendsByDefault, Arguments...>() ? "descending" : "ascending",
              has_option<kind::function, Arguments...> ? " by a comparator" : "");
  state_options(ranks, arguments...);
}

template <class Key>
auto order_of_shards(std::string_view where, const auto&... arguments) {
  return comparing(order_for(where, sorted_array<Key, const Key*, absent>{{nullptr, 0}, {}, {}}, arguments...));
}

// An array of the caller's, or else one of its size in the workspace.
template <class T>
view<T*> own_or(const view<T*>& own, void* const* memory) {
  return memory != nullptr ? view<T*>{static_cast<T*>(*memory), own.size()} : own;
}

template <class T>
view<const T*> received_like(const view<T*>& out, const void* memory) {
  return {static_cast<const T*>(memory), out.size()};
}

struct sharded_sort_algorithm {
  static constexpr std::string_view name = "sharded::sort";
  static constexpr bool waits = true;

  static void run(auto& launcher, peers& ranks, const auto& keys, auto& out_array, auto... arguments) {
    const auto out = plain_view(out_array);
    using Key = bare<decltype(*out.begin())>;
    state_order<false>(name, ranks, input_view(keys), out, arguments...);
    const auto sort_own = [&](const pair_memory* from, const pair_memory* to) {
      auto sorted = own_or(out, to != nullptr ? &to->keys : nullptr);
      if (from == nullptr) return sort_algorithm::run(launcher, keys, sorted, arguments...);
      sort_algorithm::run(launcher, received_like(out, from->keys), sorted, arguments...);
    };
    sort_shards<Key>(launcher, ranks, {static_cast<index>(out.size()), sizeof(Key), 0},
                     order_of_shards<Key>(name, arguments...), sort_own);
  }
};

struct sharded_sort_by_key_algorithm {
  static constexpr std::string_view name = "sharded::sort_by_key";
  static constexpr bool waits = true;

  static void run(auto& launcher, peers& ranks, const auto& keys, const auto& values, auto& keys_out_array,
                  auto& values_out_array, auto... arguments) {
    const auto keys_out = plain_view(keys_out_array);
    const auto values_out = plain_view(values_out_array);
    using Key = bare<decltype(*keys_out.begin())>;
    state_order<false>(name, ranks, input_view(keys), keys_out, arguments...);
    state_type(ranks, "the type of values_out", values_out);
    const auto sort_own = [&](const pair_memory* from, const pair_memory* to) {
      auto sorted_keys = own_or(keys_out, to != nullptr ? &to->keys : nullptr);
      auto sorted_values = own_or(values_out, to != nullptr ? &to->values : nullptr);
      if (from == nullptr)
        return sort_by_key_algorithm::run(launcher, keys, values, sorted_keys, sorted_values, arguments...);
      sort_by_key_algorithm::run(launcher, received_like(keys_out, from->keys), received_like(values_out, from->values),
                                 sorted_keys, sorted_values, arguments...);
    };
    const std::size_t row_bytes =
        sizeof(*values_out.begin()) * static_cast<std::size_t>(count_of(columns_in(arguments...)));
    sort_shards<Key>(launcher, ranks, {static_cast<index>(keys_out.size()), sizeof(Key), row_bytes},
                     order_of_shards<Key>(name, arguments...), sort_own);
  }
};

struct sharded_top_k_algorithm {
  static constexpr std::string_view name = "sharded::top_k";
  static constexpr bool waits = false;

  static void run(auto& launcher, peers& ranks, const auto& keys, auto k, auto& keys_out_array, auto& indices_array,
                  auto... arguments) {
    auto keys_out = plain_view(keys_out_array);
    auto indices = plain_view(indices_array);
    using Key = bare<decltype(*keys_out.begin())>;
    using Index = bare<decltype(*indices.begin())>;
    state_order<true>(name, ranks, input_view(keys), keys_out, arguments...);
    state_type(ranks, "the type of indices", indices);
    top_k_of_shards<Key, Index>(launcher, ranks, plain_output_of(keys_out), plain_output_of(indices),
                                {sizeof(Index), signed_integer<Index>}, top_k_order(arguments...),
                                [&] { top_k_algorithm::run(launcher, keys, k, keys_out, indices, arguments...); });
  }
};

}  // namespace detail

namespace sharded {

/// sort(comm, keys, out, [less], options...) gives each rank as many keys as it gave, so that the ranks hold the whole
/// sequence in stable order. It waits for the stream.
inline constexpr detail::sharded_algorithm<detail::sharded_sort_algorithm> sort{};

/// sort_by_key(comm, keys, values, keys_out, values_out, [less], options...) is sort, with each key's value.
inline constexpr detail::sharded_algorithm<detail::sharded_sort_by_key_algorithm> sort_by_key{};

/// top_k(comm, keys, k, keys_out, indices, [less], options...) gives every rank the k greatest keys of the whole
/// sequence, and their indices in it.
inline constexpr detail::sharded_algorithm<detail::sharded_top_k_algorithm> top_k{};

}  // namespace sharded
}  // namespace cohort
