// An output of which only some first rows are written. The device alone knows how many.
#pragma once

#include <cohort/core/config.hpp>
#include <cohort/core/iterators.hpp>

namespace cohort::detail {

template <class Out>
struct first_rows {
  using value_type = output_at<Out, void>;

  struct slot {
    Out to;
    bool is_written;

    template <class T>
    COHORT_DEVICE void operator=(const T& value) const {  // NOLINT(misc-unconventional-assign-operator)
      if (is_written) to[0] = value;
    }

    // It is never read, but this tells output_at that the items have a type.
    template <class T>
      requires is_same<T, value_type>
    explicit operator T() const;
  };

  Out out;
  const index* rows;
  index columns;
  index first;

  COHORT_DEVICE slot operator[](index i) const { return {out + (first + i), first + i < *rows * columns}; }
  COHORT_DEVICE first_rows operator+(index i) const { return {out, rows, columns, first + i}; }
};

}  // namespace cohort::detail
