// Results whose size only the device knows: the integers that describe them, and the rest of their outputs.
#pragma once

#include <string_view>
#include <vector>

#include <cohort/device/counts.hpp>

#include "description.hpp"

namespace cohort::detail::capi {

COHORT_STAND_IN(count_output);

template <class Iterator>
struct integer_operand : output_operand<Iterator> {
  [[nodiscard]] integer_output<Iterator> integers(const cohort_call& call) const {
    return {(*this)(call), {this->type.bytes, this->type.family == family::signed_integer}};
  }
};

template <class Iterator>
integer_operand<Iterator> take_integers(description& plan, std::string_view wanted) {
  const auto found = plan.take_output<Iterator>(wanted, type_of(COHORT_INT64));
  if (!found.type.is_integer()) fail(plan.name, "the type of ", wanted, " must be an integer");
  return {found};
}

// What follows the results in an output.
class padding {
 public:
  padding() = default;

  // Takes the flag "pads", without which this does nothing.
  explicit padding(description& plan);

  explicit operator bool() const { return pads_; }

  // Each byte after the results gets `byte`, unless `fill` is given: a number of the output's type.
  void add(description& plan, const operand& out, index columns = 1, unsigned char byte = 0,
           const scalar_operand& fill = {});

  // It follows the call's own kernels. The last item of `counter` is the number of results.
  void start(plan_launcher& launcher, const cohort_call& call, const output_operand<count_output>& counter) const;

 private:
  struct tail {
    operand out;
    index columns;
    unsigned char byte;
    scalar_operand fill;
  };

  bool pads_ = false;
  std::vector<tail> tails_;
};

}  // namespace cohort::detail::capi
