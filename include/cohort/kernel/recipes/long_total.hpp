// A total to which parts are added one after another, however many.
#pragma once

#include <cohort/coop/detail/fold.hpp>
#include <cohort/core/config.hpp>
#include <cohort/core/operators.hpp>
#include <cohort/core/optional.hpp>

namespace cohort::detail {

template <class A, class Op>
inline constexpr bool is_float_sum = is_same<Op, plus_operator> && is_one_of<A, float, double>;

// A float sum keeps what its roundings lose, so that its error does not grow with the number of parts.
template <class A, class Op>
class long_total {
  static constexpr bool compensates = is_float_sum<A, Op>;

 public:
  COHORT_DEVICE explicit long_total(const optional<A>& first = {}) : total_(first) {}

  COHORT_DEVICE void add(Op& op, const optional<A>& part) {
    const optional<A> earlier = total_;
    total_ = join(op, earlier, part);
    if constexpr (compensates) {
      const A added = *total_ - *earlier;
      if (earlier && part) lost_ += (*earlier - (*total_ - added)) + (*part - added);
    }
  }

  COHORT_DEVICE optional<A> get() const {
    if constexpr (compensates) {
      // Beside an infinite total, the loss is NaN. A loss of zero must not change the sign of a zero.
      if (lost_ < 0 || lost_ > 0) return optional<A>{*total_ + lost_};
    }
    return total_;
  }

 private:
  optional<A> total_;
  choose<compensates, A, absent> lost_{};
};

}  // namespace cohort::detail
