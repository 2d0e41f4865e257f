// What the cases of the `select` suite share.
#pragma once

#include <cstddef>

#include "device/case.hpp"

namespace bench {

// Where the output is at least half as large as the input, the floor is at a copy's speed.
inline double floor_for(std::size_t input_bytes, std::size_t output_bytes) {
  return (2 * output_bytes >= input_bytes ? copy_floor_us
                                          : read_floor_us)(static_cast<double>(input_bytes + output_bytes));
}

void add_selections(case_list& cases);
void add_runs(case_list& cases);

}  // namespace bench
