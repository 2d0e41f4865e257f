// A cell with the means to make its call.
#pragma once

#include <cohort/cohort.h>

#include <cstddef>
#include <cstdint>
#include <functional>
#include <vector>

#include "matrix/cells.hpp"

namespace matrix {

// A call that orders keys has them in `values`, and in `out` if it writes them.
struct arguments : cohort_arguments {
  std::size_t columns = 1;
  cohort_input other_keys{};                // a merge's second keys, or a search's needles
  cohort_input carried{}, other_carried{};  // the values that move with either keys
  cohort_output second_out{};               // those values, top-k's indices, runs' keys or groups' offsets
  std::int64_t k = 0, first_bit = 0, end_bit = 0;
  cohort_input keys{};  // of runs, or flags
  cohort_output count{};
  cohort_input indices{}, order{}, ids{};
  cohort_input weights{};  // or `a` of a dot product or a recurrence
  const void* if_empty = nullptr;
  double ddof = 0;
};

struct runner {
  matrix::cell cell;
  std::function<void(const arguments&)> run;
  bool takes_any_byte_as_true = false;
};

struct sample_choice {
  std::uint64_t seed;
  int size;
  bool has_only_gathers;
};

sample_choice chosen_sample();

// The program's sample.
inline std::vector<runner>& runners() {
  static std::vector<runner> all;
  return all;
}

}  // namespace matrix
