// A cell with the means to make its call.
#pragma once

#include <cohort/cohort.h>

#include <cstddef>
#include <cstdint>
#include <functional>
#include <vector>

#include "matrix/cells.hpp"

namespace matrix {

struct runner {
  matrix::cell cell;
  std::function<void(const cohort_arguments&, std::size_t columns)> run;
  bool takes_any_byte_as_true = false;
};

struct sample_choice {
  std::uint64_t seed;
  int size;
};

sample_choice chosen_sample();

// The program's sample.
inline std::vector<runner>& runners() {
  static std::vector<runner> all;
  return all;
}

}  // namespace matrix
