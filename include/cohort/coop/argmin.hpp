// argmin and argmax: the first least or greatest item, and where it stands.
#pragma once

#include <cohort/coop/detail/arguments.hpp>
#include <cohort/coop/detail/key_order.hpp>
#include <cohort/coop/detail/levels.hpp>
#include <cohort/coop/reduce.hpp>
#include <cohort/core/config.hpp>
#include <cohort/core/items.hpp>
#include <cohort/core/limit.hpp>
#include <cohort/core/options.hpp>

namespace cohort {

/// What argmin and argmax return: an item and its position in the group's sequence.
template <class T>
struct indexed {
  T value;
  int index;
};

namespace detail {

template <bool Greatest>
struct argmin_function {
  template <any_group Group, class Payload, class... Arguments>
  COHORT_DEVICE auto operator()(Group group, const Payload& x, Arguments... arguments) const {
    accepts<kind::function, kind::valid, kind::scratch>::check<Arguments...>();
    using T = value_of<Payload>;
    constexpr int n = payload<Payload>::size;
    constexpr bool in_order = is_same<layout_of<Payload>, blocked>;
    const auto less = function_among<T, natural_order<!Greatest>>(arguments...);
    directed<Greatest, bare<decltype(less)>> beats{less};
    const auto values = as_items<T>(x);
    const auto tile = valid_items(group.size() * n, arguments...);
    const auto level = enter_level<indexed<T>>(group, arguments...);
    if (tile.is_empty()) return indexed<T>{blank<T>(), -1};

    const auto place = [&](int i) { return position<layout_of<Payload>, n>(group.rank(), group.size(), i); };
    indexed<T> best{values[0], place(0)};
    COHORT_UNROLL
    for (int i = 1; i < n; ++i) {
      if (tile.has(place(i)) && beats(values[i], best.value)) best = {values[i], place(i)};
    }

    const auto ranks = ranks_with_items<layout_of<Payload>, n>(tile, group.size());
    if constexpr (fits_in_warp<Group> && max_size<Group> == target::warp_size && arithmetic<T> &&
                  target::has_warp_reduction<minimum_operator, wrapping<T>> &&
                  !has_option<kind::function, Arguments...>) {
      // Two instructions find the winner, in place of ten shuffles.
      minimum_operator least;
      const unsigned key = is_nan(best.value) ? 0 : ordinal<Greatest>(best.value);
      const bool wins = key == reduce_ranks<true>(level, key, least, ranks);
      const int first = reduce_ranks<true>(level, wins ? best.index : highest<int>(), least, ranks);
      return indexed<T>{level.broadcast(best.value, in_order ? first / n : first % group.size()), first};
    } else {
      auto better = [&](const indexed<T>& a, const indexed<T>& b) {
        return (in_order || a.index < b.index ? beats(b.value, a.value) : !beats(a.value, b.value)) ? b : a;
      };
      best = reduce_ranks<true>(level, best, better, ranks);
      leave_level<Arguments...>(group);
      return best;
    }
  }

  template <class Group, class Payload, class...>
  COHORT_ANYWHERE static constexpr scratch_size need(size_t blocks) {
    return level_scratch<Group, indexed<value_of<Payload>>>(blocks);
  }
};

}  // namespace detail

/// argmin(group, x, [less], options...) gives every thread {value, index} of the first least item, or of the first NaN.
/// With no valid item, the index is -1.
COHORT_OBJECT detail::argmin_function<false> argmin{};

/// Like argmin, for the greatest item.
COHORT_OBJECT detail::argmin_function<true> argmax{};

}  // namespace cohort
