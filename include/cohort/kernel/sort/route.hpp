// The way of one array through a sort: from its input, back and forth between two places, to its output.
#pragma once

#include <cohort/core/bytes.hpp>
#include <cohort/core/config.hpp>
#include <cohort/core/iterators.hpp>
#include <cohort/core/traits.hpp>
#include <cohort/kernel/segments/forms.hpp>
#include <cohort/target/transfer.hpp>
#include <cohort/tuning/problem.hpp>

namespace cohort::detail {

// `spare` is in the workspace. `home` is the output itself if that is plain memory of the right type, and otherwise a
// second spare.
enum class place : unsigned char { input, spare, home };

// Items travel as an Item. Out is `absent` if they are not wanted, and all three are for a sort without values.
template <class Item, class In, class Out>
struct route {
  using item = Item;
  static constexpr bool exists = is_given<Item>;
  static constexpr int item_bytes = exists ? static_cast<int>(sizeof(Item)) : 0;

  In in;
  Out out;
  void* spare = nullptr;
  void* home = nullptr;

  COHORT_DEVICE Item* memory(place where) const { return static_cast<Item*>(where == place::spare ? spare : home); }

  // Calls f with an iterator over the items from `first` on. Its code exists once if the input is plain memory too.
  template <class F>
  COHORT_DEVICE void read(place where, index first, F f) const {
    if constexpr (is_one_of<In, Item*, const Item*>) {
      f((where == place::input ? in : static_cast<const Item*>(memory(where))) + first);
    } else if (where == place::input) {
      f(in + first);
    } else {
      f(static_cast<const Item*>(memory(where)) + first);
    }
  }

  COHORT_DEVICE auto output_from([[maybe_unused]] index first) const {
    if constexpr (is_plain_pointer<Out>) {
      return target::as_computed(out + first);
    } else if constexpr (is_given<Out>) {
      return out + first;
    } else {
      return absent{};
    }
  }

  template <class Iterator>
  COHORT_DEVICE static Item item_at(const Iterator& first, index i) {
    const value_at<Iterator> found = first[i];
    return convert<Item>(found);
  }
};

using no_route = route<absent, absent, absent>;

// The input of an argsort's values: each item's own position, modulo `period` unless that is 0.
template <class Origin>
struct positions {
  using value_type = Origin;
  index first;
  index period;

  COHORT_DEVICE Origin operator[](index i) const {
    const auto position = static_cast<Origin>(first + i);
    return period == 0 ? position : position % static_cast<Origin>(period);
  }
  COHORT_DEVICE positions operator+(index i) const { return {first + i, period}; }
};

// What every kernel of a sort gets. Segments is one of segments/forms.hpp, or `absent`.
template <class Keys, class Values, class Segments>
struct sort_arrays {
  using keys_type = Keys;
  using values_type = Values;
  using segments_type = Segments;

  Keys keys;
  Values values;
  Segments segments;
  index items;

  COHORT_ANYWHERE static constexpr problem describe(int arch) {
    constexpr int key_bytes = Keys::item_bytes;
    return with_segments<Segments>({.arch = arch,
                                    .input_bytes = key_bytes,
                                    .accumulator_bytes = key_bytes,
                                    .output_bytes = key_bytes,
                                    .value_bytes = Values::item_bytes});
  }
};

}  // namespace cohort::detail
