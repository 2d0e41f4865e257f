// The parts of the suite `kernels`.
#pragma once

#include "support/session.hpp"

namespace bench {

void run_row_scans(const session& run);
void run_selective_scans(const session& run);
void run_small_top_k(const session& run);

}  // namespace bench
