// The rows that a call takes, where options pick, weigh or mask them.
//
// The call works on a *sequence* of rows. Segments count *places*, and co::grouped names the sequence's row for each
// place. Flags, weights and indices go by those rows, and an index names the row's *source* in the values.
#pragma once

#include <cohort/core/config.hpp>
#include <cohort/core/iterators.hpp>
#include <cohort/core/math.hpp>
#include <cohort/kernel/launch/types.hpp>
#include <cohort/kernel/recipes/terms.hpp>
#include <cohort/target/transfer.hpp>

namespace cohort::detail {

// An array that the call lacks. It takes the room of a pointer, so that libcohort needs one layout for all calls.
struct left_out {
  using value_type = index;
  const void* unused = nullptr;
};

template <class Iterator>
inline constexpr bool is_there = !is_same<Iterator, left_out>;

// An item that is read once must not take the place of a gathered value in the L1 cache.
template <class Array>
COHORT_DEVICE value_at<Array> item_in_passing(const Array& array, index i) {
  if constexpr (is_plain_pointer<Array>) {
    return target::read_once(array + i);
  } else {
    return array[i];
  }
}

// Item i of an array of indices. It is below `limit`, whatever the array holds.
template <class Indices>
COHORT_DEVICE index look_up([[maybe_unused]] const Indices& indices, index i, [[maybe_unused]] index limit) {
  if constexpr (is_there<Indices>) {
    static_assert(integer<value_at<Indices>> && !is_same<value_at<Indices>, bool>, "cohort: indices are integers");
    const value_at<Indices> found = item_in_passing(indices, i);
    return static_cast<index>(min_of(static_cast<size_t>(found), static_cast<size_t>(limit - 1)));
  } else {
    return i;
  }
}

template <class Flags>
COHORT_DEVICE bool is_flagged([[maybe_unused]] const Flags& flags, [[maybe_unused]] index row) {
  if constexpr (is_there<Flags>) {
    return convert<bool, value_at<Flags>>(flags[row]);
  } else {
    return true;
  }
}

template <class Indices, class Order, class Weights, class Flags>
struct row_picks {
  using weight = value_at<Weights>;
  static constexpr bool has_indices = is_there<Indices>, has_order = is_there<Order>;
  static constexpr bool has_weights = is_there<Weights>, has_flags = is_there<Flags>;

  Indices indices;
  Order order;
  Weights weights;
  Flags flags;
  index rows;     // of the sequence
  index sources;  // of the values

  COHORT_DEVICE index row_at(index place) const { return look_up(order, place, rows); }
  COHORT_DEVICE index source_for(index row) const { return look_up(indices, row, sources); }
  COHORT_DEVICE bool has(index row) const { return is_flagged(flags, row); }

  template <bool IsReadOnce = false>
  COHORT_DEVICE weight weight_at([[maybe_unused]] index i) const {
    if constexpr (has_weights) {
      return IsReadOnce ? item_in_passing(weights, i) : weight(weights[i]);
    } else {
      return 1;
    }
  }
};

// As an iterator, it gives the term at each place of a sequence with one column.
template <class Values, class Picks>
struct picked {
  using values_type = Values;
  using picks_type = Picks;
  using value = value_at<Values>;
  using present_term = choose<Picks::has_weights, weighted<value, typename Picks::weight>, value>;
  using value_type = choose<Picks::has_flags, maybe<present_term>, present_term>;

  Values values;
  Picks picks;
  index first = 0;

  // read() gives the value, and is not called for an absent row.
  template <class Read>
  COHORT_DEVICE static value_type term_of([[maybe_unused]] bool is_present, Read read,
                                          [[maybe_unused]] typename Picks::weight weight) {
    const auto term = [&]() -> present_term {
      if constexpr (Picks::has_weights) {
        return {read(), weight};
      } else {
        return read();
      }
    };
    if constexpr (Picks::has_flags) {
      return is_present ? value_type{term(), 1} : blank<value_type>();
    } else {
      return term();
    }
  }

  COHORT_DEVICE value_type term_at(index row, index column, index columns, index head, index heads) const {
    const bool is_present = picks.has(row);
    const index at = picks.source_for(row) * columns + column;
    const auto weight = picks.template weight_at<true>(row * heads + head);
    if constexpr (is_memory<Values>) {
      // This read need not wait for the flag.
      const value item = values[at];
      return term_of(is_present, [&] { return item; }, weight);
    } else {
      return term_of(is_present, [&]() -> value { return values[at]; }, weight);
    }
  }

  COHORT_DEVICE value_type operator[](index i) const { return term_at(picks.row_at(first + i), 0, 1, 0, 1); }
  COHORT_DEVICE picked operator+(index i) const { return {values, picks, first + i}; }
};

template <class Values, class Indices, class Order, class Weights, class Flags>
inline constexpr bool hides_value<picked<Values, row_picks<Indices, Order, Weights, Flags>>> =
    hides_value<Values> || hides_value<Weights>;

// An output for argmin and argmax that takes places, and writes their rows. Bad offsets may lead to any place.
template <class Output, class Order>
struct rows_output {
  using value_type = void;

  Output out;
  Order order;
  index rows;

  struct slot {
    Output to;
    Order order;
    index rows;

    COHORT_DEVICE void operator=(index place) const {
      const index row = place >= 0 && place < rows ? look_up(order, place, rows) : -1;
      to[0] = static_cast<output_at<Output, index>>(row);
    }
  };

  COHORT_DEVICE slot operator[](index i) const { return {out + i, order, rows}; }
  COHORT_DEVICE rows_output operator+(index i) const { return {out + i, order, rows}; }
};

}  // namespace cohort::detail
