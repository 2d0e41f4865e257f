// The total of a run of items since its last segment head. Joining these is associative, and all zero bytes are its
// identity, whatever the operator.
#pragma once

#include <cohort/core/config.hpp>
#include <cohort/target/combine.hpp>

namespace cohort::detail {

// An empty run has no items, an open one has no head, and a closed one owes nothing to earlier runs.
enum class span : unsigned { empty = 0, open = 1, closed = 3 };  // NOLINT(performance-enum-size): fills a register

template <class A>
struct span_total {
  A value;
  span state;
};

template <class Op>
struct joining {
  Op& op;

  template <class A>
  COHORT_DEVICE span_total<A> operator()(const span_total<A>& earlier, const span_total<A>& later) const {
    const bool joins = later.state == span::open && earlier.state != span::empty;
    return {joins                        ? combine(op, earlier.value, later.value)
            : later.state == span::empty ? earlier.value
                                         : later.value,
            static_cast<span>(static_cast<unsigned>(earlier.state) | static_cast<unsigned>(later.state))};
  }
};

}  // namespace cohort::detail
